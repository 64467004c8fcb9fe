package state

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/lockstep/lockstep/state/internal/inspect"
)

// Difference is one value that differs between two states.
type Difference struct {
	Path string `json:"path"` // the shortest way to it, as Go would write it
	// A and B are the two values. One is empty where that state has no such entry or element.
	A      string `json:"a"`
	B      string `json:"b"`
	Detail string `json:"detail,omitempty"` // for floats, their bits and distance in ulp
}

// Diff lists what differs between two states, nearest to the root first, except that the private fields
// of libraries come last. It is empty if their checksums are equal.
type Diff struct {
	Differences []Difference `json:"differences"`
	More        int          `json:"more,omitempty"` // how many were left out of the list
}

// Diff compares a with b, and lists at most limit differences.
func (s *Schema[T]) Diff(a, b *T, limit int) Diff { return s.Capture(a).Diff(s.Capture(b), limit) }

// Diff compares c with other, and lists at most limit differences. They may come from different builds.
func (c *Capture) Diff(other *Capture, limit int) Diff {
	a, errA := c.image()
	b, errB := other.image()
	if errA != nil || errB != nil {
		return Diff{Differences: []Difference{{Path: "(root)", A: "?", B: "?", Detail: errTooLarge.Error()}}}
	}
	found, more := inspect.Diff(a, b, limit)
	diff := Diff{More: more}
	for _, d := range found {
		diff.Differences = append(diff.Differences, Difference(d))
	}
	return diff
}

// SharedChanges lists how the shared tables differ from when they were hashed. They never should.
func (s *Schema[T]) SharedChanges(limit int) Diff {
	tables := s.compared.tables()
	if tables == nil {
		return Diff{}
	}
	w := s.compared.takeEncoder(nil)
	defer s.compared.putEncoder(w)
	now, _, _ := w.Encode(s.compared.tableRoots, nil)
	return (&Capture{image: tables.Image}).Diff(newCapture(now), limit)
}

// Empty reports whether the states are equal.
func (d Diff) Empty() bool { return len(d.Differences) == 0 && d.More == 0 }

// Paths longer than this are not lined up with the rest.
const maxAlignedPath = 48

// String returns a line for each difference.
func (d Diff) String() string {
	width := 0
	for _, difference := range d.Differences {
		if n := utf8.RuneCountInString(difference.Path); n <= maxAlignedPath {
			width = max(width, n)
		}
	}
	var text strings.Builder
	for _, difference := range d.Differences {
		fmt.Fprintf(&text, "%-*s  %s != %s", width, difference.Path, orAbsent(difference.A), orAbsent(difference.B))
		if difference.Detail != "" {
			fmt.Fprintf(&text, "  (%s)", difference.Detail)
		}
		text.WriteByte('\n')
	}
	if d.More > 0 {
		fmt.Fprintf(&text, "and %d more\n", d.More)
	}
	return text.String()
}

func orAbsent(value string) string {
	if value == "" {
		return "(absent)"
	}
	return value
}
