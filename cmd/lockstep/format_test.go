package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestHelpShowsASwitchByItsNameAlone(t *testing.T) {
	help, _ := output(t, ".", 0, "check", "--help")
	if strings.Contains(help, "[=") || strings.Contains(help, "default false") || !regexp.MustCompile(`--json +write`).MatchString(help) {
		t.Errorf("the help is:\n%s", help)
	}
	stdout, _ := output(t, ".", 2, "check", "--json=true", "--ticks=0", ".")
	contains(t, stdout, `"error"`)
}

func TestFormatIsChecked(t *testing.T) {
	_, stderr := output(t, ".", 2, "vet", "--format", "xml")
	contains(t, stderr, "text, json or github")
	_, stderr = output(t, ".", 2, "vet", "--format", "github", "--json")
	contains(t, stderr, "leave one out")
	stdout, _ := output(t, ".", 2, "check", "--format", "json", "--ticks=0", ".")
	contains(t, stdout, `"error"`)
	stdout, _ = output(t, ".", 2, "check", "--format", "github", "--ticks=0", ".")
	contains(t, stdout, "::error title=lockstep could not finish::--ticks must")
}

func TestGitHubFormatMarksTheLineAndObeysNoGame(t *testing.T) {
	dir := userModule(t, map[string]string{"game.go": `package game

import (
	"fmt"
	"time"

	"github.com/lockstep/lockstep"
)

type world struct{ at int64 }

var Game = lockstep.Game[world, bool]{
	Name: "loud",
	New:  func(lockstep.Setup) (*world, error) { return &world{}, nil },
	Step: func(w *world, _ *lockstep.Tick[bool]) {
		w.at = time.Now().Unix()
		fmt.Println("::notice::printed ##[error]printed")
		panic("stop\n::notice::panicked")
	},
}
`})
	writeFiles(t, dir, map[string]string{"go.sum": librarySums(t)})
	goIn(t, dir, true, "list", "-mod=mod", "-deps")
	t.Setenv("GITHUB_WORKSPACE", filepath.Dir(dir))
	stdout, _ := output(t, dir, 1, "vet", "--format", "github")
	contains(t, stdout, "::error title=lockstep vet clock,file=my game/game.go,line=16,col=10::", "FAIL")

	stdout, stderr := output(t, dir, 1, "check", ".", "--format", "github")
	contains(t, stdout, ",file=my game/game.go,line=18::", "panicked")
	for line := range strings.Lines(stdout + stderr) {
		isOurs := regexp.MustCompile(`^::(error|warning) title=lockstep`).MatchString(line)
		if !isOurs && (strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[")) {
			t.Errorf("the game wrote a command: %s", line)
		}
	}
}
