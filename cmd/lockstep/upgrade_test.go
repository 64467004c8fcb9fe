package main

import (
	"fmt"
	"maps"
	"os/exec"
	"strings"
	"testing"
)

// patchedCounter is counterGame with another layout.
func patchedCounter(gain int) map[string]string {
	return map[string]string{"game.go": strings.NewReplacer(
		"struct{ gold int32 }", "struct {\n\tticks []int64\n\tcoins int64 `lockstep:\"was=gold\"`\n}",
		"&world{int32(len(s.Level))}", "&world{coins: int64(len(s.Level))}",
		"w.gold", "w.ticks = []int64{t.Number}\n\t\t\tw.coins",
		"\tNew:", "\tVersion: \"2\",\n\tNew:",
	).Replace(fmt.Sprintf(counterGame, gain))}
}

func TestAChangedLayoutIsToldFromChangedPlay(t *testing.T) {
	t.Parallel()
	need(t, "git")
	dir := userModule(t, map[string]string{"game.go": fmt.Sprintf(counterGame, 1)})
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm shipped"} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	output(t, dir, 0, "record", ".", "-o", "old.replay", "--ticks", "100", "--keyframes", "1s")

	writeFiles(t, dir, patchedCounter(2))
	before := readFiles(t, dir)
	if f := reportOf(t, dir, 1, "upgrade", ".", "old.replay").Findings[0]; f.Tick != 60 || f.Path != "coins" || f.A != "20" || f.B != "40" {
		t.Errorf("got %+v", f)
	}
	if f := reportOf(t, dir, 1, "check", ".", "--against", "HEAD").Findings[0]; f.Tick != 41 || f.Path != "coins" || f.A != "2" || f.B != "1" {
		t.Errorf("got %+v", f)
	}
	if !maps.Equal(before, readFiles(t, dir)) {
		t.Error("a file was written")
	}

	writeFiles(t, dir, patchedCounter(1))
	stdout, _ := output(t, dir, 0, "check", ".", "--against", "HEAD")
	contains(t, stdout, "same play, other layout", "rules.world.coins was named gold")
	stdout, _ = output(t, dir, 0, "upgrade", ".", "old.replay")
	contains(t, stdout, "wrote old.upgraded.replay")
	stdout, _ = output(t, dir, 1, "verify", ".", "old.replay", "old.upgraded.replay")
	contains(t, stdout, "OLD old.replay: the layout of the state has changed, and the play is the same", "lockstep upgrade", "ok old.upgraded.replay")

	before = readFiles(t, dir)
	for _, flags := range [][]string{nil, {"-o", "old.replay"}, {"-o", "."}} {
		contains(t, reportOf(t, dir, 2, append([]string{"upgrade", ".", "old.replay"}, flags...)...).Error, "never writes over a file")
	}
	if !maps.Equal(before, readFiles(t, dir)) {
		t.Error("a file was changed")
	}
}
