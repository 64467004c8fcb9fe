package rig

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Report is part of the command's JSON. It is declared again here, so that a renamed key is noticed.
type Report struct {
	Checksum string    `json:"checksum"`
	Passed   []string  `json:"passed"`
	Findings []Finding `json:"findings"`
}

// Finding is one of a Report's.
type Finding struct {
	Tick      int64  `json:"tick"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Cause     string `json:"cause"`
	Confirmed bool   `json:"confirmed"`
	Stack     []struct {
		Function string `json:"function"`
		Line     int    `json:"line"`
	} `json:"stack"`
}

// Functions returns the names in the stack, innermost first.
func (f Finding) Functions() (names []string) {
	for _, frame := range f.Stack {
		names = append(names, strings.TrimPrefix(frame.Function, "example.com/game."))
	}
	return names
}

// Report runs the lockstep command, which must exit with the status.
func (p Program) Report(t *testing.T, status int, args ...string) (r Report) {
	t.Helper()
	text := p.With(args...).Start(t, "--json").Exits(status)
	if err := json.Unmarshal([]byte(text), &r); err != nil || (len(r.Findings) > 0) != (status == 1) {
		t.Fatalf("exit status %d, and %v, with:\n%s", status, err, text)
	}
	return r
}

// Faulty is the directory of the games with planted faults.
const Faulty = "guard/testdata/faulty"

// FaultyLine returns the number of the line there that ends in a comment.
func FaultyLine(comment string) int {
	before, _, _ := strings.Cut(Read(filepath.Join(Tree, Faulty, "game.go")), "// "+comment+"\n")
	return strings.Count(before, "\n") + 1
}

// WhyNamesTheFaults runs why in a copy of Faulty, on a game that drifts and one that panics.
func WhyNamesTheFaults(t *testing.T, lockstep Program) {
	t.Helper()
	var got, want []string
	for _, cause := range []string{"map-order", "global-rand"} {
		want = append(want, fmt.Sprintf("game.go:%d %s true [drift]", FaultyLine(cause), cause))
	}
	want = append(want, fmt.Sprintf("game.go:%d tick 9 [fill overrun]", FaultyLine("panic")))
	for _, f := range lockstep.Report(t, 1, "why", ".", "--game", "Drifts", "--ticks", "30").Findings {
		got = append(got, fmt.Sprintf("%s:%d %s %t %v", f.File, f.Line, f.Cause, f.Confirmed, f.Functions()))
	}
	for _, f := range lockstep.Report(t, 1, "why", ".", "--game", "Panics", "--ticks", "30").Findings {
		got = append(got, fmt.Sprintf("%s:%d tick %d %v", f.File, f.Line, f.Tick, f.Functions()))
	}
	if !slices.Equal(got, want) {
		t.Errorf("why finds\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
