// Package report holds what a check found, and writes it for people and as JSON.
package report

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/state"
)

// Report is the result of a command. Its JSON is the command's --json output.
type Report struct {
	OK       bool           `json:"ok"`
	Game     string         `json:"game,omitempty"`
	Checksum string         `json:"checksum,omitempty"` // after the last tick of the first seed
	Ticks    int64          `json:"ticks,omitempty"`
	Seeds    int            `json:"seeds,omitempty"`
	Runs     int            `json:"runs,omitempty"`   // matches played, counting repeats of a seed
	Desync   *Finding       `json:"desync,omitempty"` // what a desync file says, beside the findings that explain it
	Findings []Finding      `json:"findings"`
	Unseen   []state.Unseen `json:"unseen"`
	Skipped  []Skip         `json:"skipped"`
	Warnings []string       `json:"warnings,omitempty"`
	Notes    []string       `json:"notes,omitempty"` // what else the command did
	Passed   []Check        `json:"passed,omitempty"`
	Targets  []Target       `json:"targets,omitempty"`
	Coverage *Coverage      `json:"coverage,omitempty"`
	Search   *Search        `json:"search,omitempty"`
	Corpus   int            `json:"corpus,omitempty"` // how many of its replays were checked
	Writes   []Write        `json:"writes,omitempty"` // to a watched field
	Summary  string         `json:"-"`                // replaces the last line of the text
	Error    string         `json:"error,omitempty"`  // why the command could not run
}

// Finding is one way in which a game is not deterministic, or stops.
type Finding struct {
	Check   Check  `json:"check"`
	Seed    uint64 `json:"seed"`
	Tick    int64  `json:"tick"`
	Message string `json:"message"`
	// Culprit is a hook that changed a state which it may only read, Step for a write round a paged array, or Headless.
	Culprit Hook `json:"culprit,omitempty"`

	// Shared is the path of a value in one run that changed while only the other was stepped.
	Shared string `json:"shared,omitempty"`

	// The first of Differences.
	Path string `json:"path,omitempty"`
	A    string `json:"a,omitempty"`
	B    string `json:"b,omitempty"`

	state.Diff
	Outcome *Outcomes `json:"outcome,omitempty"`

	File      string  `json:"file,omitempty"`
	Line      int     `json:"line,omitempty"`
	Stack     []Frame `json:"stack,omitempty"`
	Advice    string  `json:"advice,omitempty"`
	Replay    string  `json:"replay,omitempty"` // the path of a file that shows it
	Reproduce string  `json:"reproduce,omitempty"`
	Next      string  `json:"next,omitempty"` // the command that finds the line

	// What why adds.
	Cause       hazard.Cause `json:"cause,omitempty"`
	Confirmed   *bool        `json:"confirmed,omitempty"` // by experiment; else inferred
	Explanation string       `json:"explanation,omitempty"`
	Excerpt     []SourceLine `json:"excerpt,omitempty"`
	Chain       []Link       `json:"chain,omitempty"` // from the line to the field
	Writes      []Write      `json:"writes,omitempty"`

	Illustration *Illustration `json:"illustration,omitempty"` // only on its way to a page
}

// SourceLine is a numbered line of a file.
type SourceLine struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Link is a line that a difference passes through.
type Link struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Subject is an expression on the line, and A and B are its values in the two runs.
	Subject string `json:"subject,omitempty"`
	A       string `json:"a,omitempty"`
	B       string `json:"b,omitempty"`
}

// Write is a change to a field.
type Write struct {
	Tick  int64   `json:"tick"`
	Hook  Hook    `json:"hook"`
	Old   string  `json:"old"`
	New   string  `json:"new"`
	File  string  `json:"file,omitempty"`
	Line  int     `json:"line,omitempty"`
	Stack []Frame `json:"stack,omitempty"`
}

// Illustration shows two runs at the tick where they part, and afterwards.
type Illustration struct {
	First, Last [2][]byte // PNG pictures of both runs, if the game draws
	Growth      []int     // how many values differ at that tick and at each following one
	Diff        state.Diff
}

// SetDiff records what differs.
func (f *Finding) SetDiff(diff state.Diff) {
	if f.Diff = diff; len(diff.Differences) > 0 {
		f.Path, f.A, f.B = diff.Differences[0].Path, diff.Differences[0].A, diff.Differences[0].B
	}
}

// Outcomes is what the game's Outcome said at the end of two runs that had diverged.
type Outcomes struct {
	Differs bool   `json:"differs"`
	A       string `json:"a"`
	B       string `json:"b"`
}

// Skip is a check that did not run, or not in full.
type Skip struct {
	Check Check  `json:"check"`
	Why   string `json:"why"`
	// Inapplicable is set where the game has nothing to check, so that no change to it or to the flags could help.
	Inapplicable bool `json:"inapplicable,omitempty"`
}

// Target is another CPU, toolchain or commit that the host was compared with.
type Target struct {
	Name     Check  `json:"name"`
	How      string `json:"how,omitempty"` // natively, or under which emulator
	Result   string `json:"result"`
	Checksum string `json:"checksum,omitempty"`
}

// Coverage tells which of the simulation's statements a run never reached.
type Coverage struct {
	Statements int         `json:"statements"`
	Reached    int         `json:"reached"`
	Missed     []Unreached `json:"missed"`
}

// Unreached is a stretch of code that never ran.
type Unreached struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	EndLine  int    `json:"end_line"`
	Function string `json:"function"`
}

// Skip notes that a check did not run. Only the first reason for each is kept.
func (r *Report) Skip(check Check, why string) {
	if !r.WasSkipped(check) {
		r.Skipped = append(r.Skipped, Skip{Check: check, Why: why})
	}
}

// WasSkipped reports whether any part of a check was left out.
func (r *Report) WasSkipped(check Check) bool {
	return slices.ContainsFunc(r.Skipped, func(s Skip) bool { return s.Check == check })
}

// Failed reports whether a check has a finding.
func (r *Report) Failed(check Check) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Check == check })
}

// Warn adds a warning, once.
func (r *Report) Warn(warning string) {
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// Finish puts the earliest finding first, and makes the lists that JSON always holds empty and not null.
func (r *Report) Finish() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(a.Tick, b.Tick) })
	r.OK = len(r.Findings) == 0 && r.Error == ""
	r.Findings, r.Unseen, r.Skipped = orEmpty(r.Findings), orEmpty(r.Unseen), orEmpty(r.Skipped)
	r.Passed = slices.DeleteFunc(r.Passed, func(check Check) bool { return r.Failed(check) || r.WasSkipped(check) })
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// IgnoresInputs starts the warning for a match that the players had no part in. The released harness gives only this text.
const IgnoresInputs = "the match is the same with no inputs at all"
