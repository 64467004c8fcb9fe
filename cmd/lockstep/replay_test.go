package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/replay"
)

const motesPackage = "../../examples/motes"

// shipAndPlay builds the game "recorded" as its author would, and returns what runs it with a planted fault.
func shipAndPlay(t *testing.T, flags ...string) func(fault, to string) string {
	program := filepath.Join(t.TempDir(), "game.exe")
	build := exec.CommandContext(t.Context(), "go", append(append([]string{"build", "-o", program}, flags...), "./recorded")...)
	build.Dir = games
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return func(fault, to string) string {
		play := exec.CommandContext(t.Context(), program, to)
		play.Env = append(os.Environ(), "LOCKSTEP_TEST_FAULT="+fault)
		if out, err := play.CombinedOutput(); (err != nil) != (fault == "panic") {
			t.Fatalf("%v: %s", err, out)
		}
		return to
	}
}

// withFault runs the command on the game "recorded", and returns all that it printed.
func withFault(t *testing.T, fault string, status int, name string, args ...string) string {
	t.Helper()
	cmd := command(t, games, append([]string{name, "./recorded"}, args...)...)
	cmd.Env = append(cmd.Env, "LOCKSTEP_TEST_FAULT="+fault)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%s with the fault %q: %v, want status %d:\n%s", name, fault, err, status, out)
	}
	return string(out)
}

func lineOf(t *testing.T, text string) string {
	before, _, found := strings.Cut(readFiles(t, games+"/recorded")["main.go"], text)
	if !found {
		t.Fatalf("no %q in the game", text)
	}
	return fmt.Sprint("recorded/main.go:", strings.Count(before, "\n")+1)
}

func TestReplaysVerifyOnOtherCPUs(t *testing.T) {
	needOtherCPUs(t, "qemu-aarch64")
	t.Parallel()
	bots := filepath.Join(t.TempDir(), "bots.replay")
	output(t, games, 0, "record", motesPackage, "-o", bots, "--ticks", "700")
	for game, file := range map[string]string{motesPackage: bots, "./recorded": shipAndPlay(t)("", filepath.Join(t.TempDir(), "shipped.replay"))} {
		stdout, _ := output(t, games, 0, "verify", game, file, "--on", "arm64,386,wasm", "--no-skip")
		contains(t, stdout, "on arm64: verified to tick 700", "on 386: verified to tick 700", "on wasm: verified to tick 700", `"wasm" now`, "4 of 4 passed")
	}
	output(t, games, 0, "record", "./fma", "-o", bots, "--on", "arm64", "--ticks", "1")
	stdout, _ := output(t, games, 1, "verify", "./fma", bots)
	contains(t, stdout, "differs from the recording", `CPU: "arm64 GOARM64=v8.0" when recorded`, "recorded != now")
}

func TestAShippedGamesReplaysAreDebugged(t *testing.T) {
	t.Parallel()
	play, dir := shipAndPlay(t, "-tags=lockstep_probe"), t.TempDir()
	good, rich := play("", filepath.Join(dir, "good")), play("gold", filepath.Join(dir, "rich"))
	for name, c := range map[string]struct {
		fault   string
		status  int
		command []string
		want    []string
	}{
		"verbose": {"", 0, []string{"verify", good, "-v"}, []string{`tick 700: probe "effort" = 1.5, at ` + lineOf(t, "probe.Value"), "700 probes"}},
		"probe":   {"probe", 1, []string{"verify", good}, []string{"differs in tick 77, at " + lineOf(t, "probe.Value"), "recorded: 1.5", "now:      2.5"}},
		"field":   {"gold", 1, []string{"verify", good, rich, "--json"}, []string{`"tick": 77`, `"path": "gold"`, `"status": "verified"`}},
		"exit":    {"exit", 1, []string{"verify", good}, []string{"Step ended the process at tick 77"}},
		"dump":    {"", 0, []string{"dump", good, "--tick", "10"}, []string{"gold = 15\n", "members[1].skill = 3\n"}},
		"diff":    {"", 1, []string{"diff", good, rich}, []string{"rich recorded differ from this build's at tick 77", "gold"}},
		"check":   {"global", 1, []string{"check", "--replay", good}, []string{"twin: two runs with the same inputs differ at tick 77", "--replay " + good}},
		"bots":    {"global", 0, []string{"check", "--ticks", "100"}, nil},
		"changed": {"gold", 0, []string{"check", "--replay", good}, []string{"700 ticks", "warning: this build differs from the recording at tick 77"}},
		"no time": {"gold", 1, []string{"bench", good}, []string{"at tick 77", "There are no timings"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out := withFault(t, c.fault, c.status, c.command[0], c.command[1:]...)
			if contains(t, out, c.want...); strings.Contains(out, "ns/op") {
				t.Error(out)
			}
		})
	}
}

func TestAShippedGamesPanicIsReproduced(t *testing.T) {
	t.Parallel()
	t.Run("plain", func(t *testing.T) { reproducePanic(t) })
	t.Run("trimpath", func(t *testing.T) {
		needSlow(t) // the flag compiles the standard library again
		reproducePanic(t, "-trimpath")
	})
}

func reproducePanic(t *testing.T, flags ...string) {
	files, _ := filepath.Glob(filepath.Join(shipAndPlay(t, flags...)("panic", t.TempDir()), "crash-*.replay"))
	if len(files) != 1 {
		t.Fatal("the crash files are", files)
	}
	contains(t, withFault(t, "panic", 1, "verify", files[0]), "the recorded panic happens again at tick 77", lineOf(t, "w.workers[2]"))
	contains(t, withFault(t, "", 0, "verify", files[0]), "does not now")
	contains(t, withFault(t, "panic", 0, "dump", files[0]), "gold = 411\n")
}

func TestBotMatchesAreRecordedComparedAndTimed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a match.replay"), filepath.Join(dir, "b.replay")
	recorded := reportOf(t, games, 0, "record", motesPackage, "-o", a, "--ticks", "130")
	if same := reportOf(t, games, 0, "diff", motesPackage, a, a); same.Checksum != recorded.Checksum {
		t.Errorf("the checksums are %s and %s", recorded.Checksum, same.Checksum)
	}
	reportOf(t, games, 0, "record", motesPackage, "-o", b, "--ticks", "130", "--seed", "2", "--keyframes", "0")
	stdout, _ := output(t, games, 1, "diff", motesPackage, a, b)
	contains(t, stdout, "Seed  1 != 2", "the states first differ at tick 0")
	stdout, _ = output(t, games, 0, "bench", motesPackage, a, "--count", "2")
	if !regexp.MustCompile(`\n(BenchmarkReplay/a_match\t130(\t[\d.]+ (p\d\d-|max-)?ns/op){5}\n){2}Slowest.*\n(  tick \d+\t.*\n){5}$`).MatchString(stdout) {
		t.Error(stdout)
	}
}

func TestVerifyJudgesEveryFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	output(t, games, 0, "record", motesPackage, "-o", filepath.Join(dir, "whole"), "--ticks", "130", "--keyframes", "0")
	whole := readFiles(t, dir)["whole"]
	solution, _ := replay.NewSolution(motes.Game, lockstep.Setup{Level: []byte(`{"seconds": 1}`)}, 100)
	honest, _ := solution.MarshalText()
	solution.Claim.Result = "player 0 wins with 999 points"
	forged, _ := solution.MarshalText()
	solution.Game = "sand"
	other, _ := solution.MarshalText()
	writeFiles(t, dir, map[string]string{"cut": whole[:len(whole)-20], "flipped": whole[:200] + string([]byte{whole[200] ^ 4}) + whole[201:],
		"empty": "", "pasted": "try " + string(honest), "forged": string(forged), "other": string(other)})
	args := []string{"verify", motesPackage, string(honest)}
	for _, name := range strings.Fields("whole cut flipped empty pasted forged other missing") {
		args = append(args, filepath.Join(dir, name))
	}
	stdout, _ := output(t, games, 1, args...)
	contains(t, stdout, "whole: verified to tick 130", "cut: it is incomplete: it agrees up to tick 120", "flipped: the replay is damaged", "empty: the file is empty",
		"pasted: verified to tick 60", `forged: it claims the outcome "player 0 wins with 999 points"`, "other: the replay is of another game", "3 of 9 passed")

	for args, want := range map[string]string{
		"verify . empty":                  "the file is empty",
		"dump . whole --tick 131":         "--tick must be from 0 to 130",
		"check . --replay whole --seed 3": "--seed cannot be used with a replay",
		"record .":                        "-o FILE",
		"record . -o x --probes most":     "off, light, normal or full",
		"bench . pasted":                  "not a replay",
	} {
		contains(t, reportOf(t, dir, 2, strings.Fields(args)...).Error, want)
	}
}
