package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// commandWithoutTable builds the command with no row in the table of hazards.
func commandWithoutTable(t *testing.T) string {
	table, _ := filepath.Abs("../../internal/hazard/table.go")
	source, err := os.ReadFile(table)
	emptied := regexp.MustCompile(`(?m)^\tt\.add[A-Z]\w+\(\)\n`).ReplaceAllString(string(source), "")
	if err != nil || !strings.Contains(emptied, "t := rows{}\n\treturn t") {
		t.Fatalf("cannot empty the table: %v", err)
	}
	dir := t.TempDir()
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{table: filepath.Join(dir, "table.go")}})
	writeFiles(t, dir, map[string]string{"table.go": emptied, "overlay.json": string(overlay)})
	program := filepath.Join(dir, "lockstep.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "-overlay", filepath.Join(dir, "overlay.json"), ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

// These are the games whose faults show on one machine and have a row. A line to be blamed has a "want" comment.
func TestWhyNeedsNoTableToNameTheLine(t *testing.T) {
	needSlow(t)
	t.Parallel()
	program := commandWithoutTable(t)
	for _, game := range []string{"clock", "decoys", "globalrand", "gobmap", "reservation", "unsortedkeys"} {
		t.Run(game, func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), program, "why", "./"+game, "--json")
			cmd.Dir = games
			out, _ := cmd.Output() // it has findings
			var r report.Report
			if err := json.Unmarshal(out, &r); err != nil || len(r.Findings) == 0 {
				t.Fatalf("%v in:\n%s", err, out)
			}
			for _, f := range r.Findings {
				if !isWanted(t, f) || !*f.Confirmed {
					t.Errorf("want a marked line confirmed:\n%s", r.Text())
				}
			}
		})
	}
}

func isWanted(t *testing.T, f report.Finding) bool {
	source, err := os.ReadFile(filepath.Join(games, f.File))
	if err != nil {
		t.Error(err)
		return false
	}
	return strings.Contains(strings.Split(string(source), "\n")[f.Line-1], "// want")
}

func TestPinsThatBreakACorrectGameAreNotBlamed(t *testing.T) {
	for _, game := range []string{"addresspair", "reflectalloc"} {
		t.Run(game, func(t *testing.T) {
			needSlow(t)
			t.Parallel()
			if r := reportOf(t, games, 1, "why", "./"+game); len(r.Findings) > 1 || !isWanted(t, r.Findings[0]) || !*r.Findings[0].Confirmed {
				t.Errorf("want only the marked line, confirmed:\n%s", r.Text())
			}
		})
	}
}

func TestEachFieldGoesWithItsOwnFault(t *testing.T) {
	needSlow(t)
	t.Parallel()
	r := reportOf(t, games, 1, "why", "./twofaults")
	var got []string
	for _, f := range r.Findings {
		field, _, _ := strings.Cut(f.Path, "[")
		got = append(got, field, string(f.Cause))
	}
	if strings.Join(got, " ") != "order map-order loot global-rand" {
		t.Errorf("got:\n%s", r.Text())
	}
}

// Only every third fresh process differs here, and a map's order hides that at first.
func TestFurtherFaultsIncludeOneThatFewProcessesShow(t *testing.T) {
	needSlow(t)
	t.Parallel()
	dir := userModule(t, map[string]string{"game.go": gameWith(`"os"`, []mendable{
		{code: "for k := range prices {\nw.n = w.n*7 + k\n}", more: "var prices = map[int64]bool{1: true, 2: true, 3: true, 4: true, 5: true}"},
		{code: "if os.Getenv(\"USER\") == \"somebody-else\" && isThird {\nw.n++\n}", more: fmt.Sprintf(`var isThird bool
func init() {
if os.Getenv("USER") == "somebody-else" {
visits, _ := os.ReadFile(%q)
os.WriteFile(%[1]q, append(visits, 0), 0o600)
isThird = len(visits)%%3 == 2
}
}`, filepath.Join(t.TempDir(), "visits"))},
	})})
	r := reportOf(t, dir, 1, "why", ".", "--ticks", "20")
	if len(r.Findings) != 2 || r.Findings[1].Cause != hazard.Environment || !*r.Findings[1].Confirmed {
		t.Errorf("want the map and then the environment:\n%s", r.Text())
	}
}

// The loop itself is correct. Its chunks sleep, so that they overlap on a busy machine too.
func TestAPinThatGoroutinesShareDoesNotGetThemBlamed(t *testing.T) {
	const inChunks = "parallel.For(parallel.Loop{Items: 16, ChunkSize: 1, Workers: 4}, func(c parallel.Chunk) {\ntime.Sleep(time.Microsecond)\n%s\n})"
	for cause, code := range map[hazard.Cause]string{
		hazard.GlobalRand: fmt.Sprintf(inChunks, "w.parts[c.Index] = rand.Int64()"),
		hazard.Clock:      fmt.Sprintf(inChunks, "w.parts[c.Index] = time.Now().UnixNano()"),
		hazard.Select: fmt.Sprintf(inChunks, "a, b := make(chan bool, 1), make(chan bool, 1)\n"+
			"slow := func() chan bool { time.Sleep(time.Microsecond); return b }\nselect {\ncase a <- true:\nw.parts[c.Index]++\ncase slow() <- true:\n}"),
		hazard.GlobalVar: fmt.Sprintf(inChunks, "w.parts[c.Index] = serial.Add(1)"),
		// Here the loop is at fault, and the draw is harmless.
		hazard.Goroutine: "var done atomic.Int64\n" + fmt.Sprintf(inChunks, "time.Sleep(time.Duration(rand.IntN(9000)))\nw.parts[c.Index] = done.Add(1)"),
	} {
		t.Run(string(cause), func(t *testing.T) {
			needSlow(t)
			t.Parallel()
			fault := mendable{field: "parts [16]int64", code: code, more: "var serial atomic.Int64\nvar _ = rand.Int"}
			source := gameWith(`"math/rand/v2"; "sync/atomic"; "time"; "`+report.Module+`/parallel"`, []mendable{fault})
			r := reportOf(t, userModule(t, map[string]string{"game.go": source}), 1, "why", ".", "--ticks", "20")
			if f := r.Findings[0]; len(r.Findings) > 1 || f.Cause != cause || !*f.Confirmed || strings.Contains(f.Explanation, "together") {
				t.Errorf("want only %s, confirmed:\n%s", cause, r.Text())
			}
		})
	}
}

func TestWhyNamesAWriteToMemoryThatALibraryHandsToEveryMatch(t *testing.T) {
	needSlow(t)
	t.Parallel()
	// As in an ECS: a default value comes from where no pin reaches, and each world has a number that differs on purpose.
	dir := userModule(t, map[string]string{"game.go": `package game
import ("sync"; "github.com/lockstep/lockstep")
type health struct{ timer *int }
type world struct { id int ` + "`lockstep:\"-\"`" + `; health health }
var standard, worlds, seen = sync.OnceValue(func() health { return health{new(int)} }), 0, map[int]bool{}
var Game = lockstep.Game[world, bool]{
	New: func(lockstep.Setup) (*world, error) {
		worlds++
		w := &world{id: worlds}
		w.health = standard()
		return w, nil
	},
	Step: func(w *world, t *lockstep.Tick[bool]) {
		if seen[w.id] = true; seen[w.id] && t.Number > 5 {
			*w.health.timer++
		}
	},
}
`})
	r := reportOf(t, dir, 1, "why", ".", "--ticks", "20")
	if f := r.Findings[0]; len(r.Findings) > 1 || f.Line != 15 || f.Cause != hazard.GlobalVar || !strings.Contains(f.Advice, "a copy of its own") {
		t.Error(r.Text())
	}
}
