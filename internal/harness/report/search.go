package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

// Search is how far lockstep explore got.
type Search struct {
	Seconds float64 `json:"seconds"`
	Workers int     `json:"workers"`
	Ticks   int64   `json:"ticks"` // all that were played, which is the amount of work
	Places  int     `json:"places"`
	Corpus  int     `json:"corpus"` // matches in it
	// Steered are the fields that the search took the inputs to steer.
	Steered []string       `json:"steered,omitempty"`
	Hints   map[string]int `json:"hints,omitempty"` // the highest value of each
	Time    TimeShares     `json:"time"`
}

// TimeShares is where a search's time went.
type TimeShares struct {
	Step      float64 `json:"step"`
	Snapshots float64 `json:"snapshots"`
	Checks    float64 `json:"checks"`
	Search    float64 `json:"search"`
}

// Add adds other to t, after multiplying it.
func (t *TimeShares) Add(other TimeShares, factor float64) {
	t.Step, t.Snapshots = t.Step+factor*other.Step, t.Snapshots+factor*other.Snapshots
	t.Checks, t.Search = t.Checks+factor*other.Checks, t.Search+factor*other.Search
}

// Sum adds up the four.
func (t TimeShares) Sum() float64 { return t.Step + t.Snapshots + t.Checks + t.Search }

const shownSteered = 8

func (s *Search) write(w io.Writer) {
	if s == nil {
		return
	}
	fmt.Fprintf(w, "search: %s in %.0f s on %s (%.0f a second), %s\n",
		Count(s.Ticks, "tick"), s.Seconds, Count(s.Workers, "worker"), float64(s.Ticks)/max(s.Seconds, 1e-3), Count(s.Places, "place"))
	if len(s.Steered) > 0 {
		fmt.Fprintf(w, "  the inputs steer: %s\n", Join(s.Steered[:min(len(s.Steered), shownSteered)]))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Hints)) {
		fmt.Fprintf(w, "  furthest %s: %d\n", name, s.Hints[name])
	}
}
