package contraptions

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockstep/lockstep"
)

// Level is a puzzle, and what the player has placed in it.
type Level struct {
	// Base names one of [Levels], which then gives all but Placed. That keeps a shared solution short.
	Base      string         `json:"base,omitempty"`
	Name      string         `json:"name,omitempty"`
	Hint      string         `json:"hint,omitempty"`
	Seconds   int32          `json:"seconds,omitempty"` // the time limit: up to 600, and 0 for 20
	Goal      Goal           `json:"goal,omitzero"`
	Parts     []Part         `json:"parts,omitempty"`
	Inventory map[Kind]int32 `json:"inventory,omitempty"` // how many of each the player may place
	Placed    []Part         `json:"placed,omitempty"`
}

// MaxParts is the most parts that a level may have, with the player's.
const MaxParts = 300

//go:embed levels/*.json
var levelFiles embed.FS

// Levels returns the levels that come with the game. The last is free-form.
func Levels() (levels []Level) {
	files, _ := fs.Glob(levelFiles, "levels/*.json") // embedded files cannot fail, and a test reads them all
	for _, file := range files {
		data, _ := levelFiles.ReadFile(file)
		level, _, err := decodeLevel(data)
		must(err)
		_, level.Base, _ = strings.Cut(strings.TrimSuffix(path.Base(file), ".json"), "-")
		levels = append(levels, level)
	}
	return levels
}

// LevelError is a mistake in a level.
type LevelError struct {
	Line    int    // 0 if the level was not read from text
	Field   string // as in "parts[2].kind"
	Problem string
}

func (e *LevelError) Error() string {
	where := "contraptions: "
	if e.Line > 0 {
		where += fmt.Sprintf("line %d: ", e.Line)
	}
	if e.Field != "" {
		where += e.Field + ": "
	}
	return where + e.Problem
}

// Setup returns the setup of a match of this level.
func (l Level) Setup() lockstep.Setup {
	if l.Base != "" {
		l = Level{Base: l.Base, Placed: l.Placed}
	}
	data, _ := json.Marshal(l) // it is plain data
	return lockstep.Setup{Level: data}
}

// Left returns how many more parts of a kind the player may place.
func (l Level) Left(kind Kind) int32 {
	left := l.Inventory[kind]
	for _, p := range l.Placed {
		if p.Kind == kind {
			left--
		}
	}
	return left
}

// Check returns the first reason why the level cannot be played, as a [*LevelError].
func (l Level) Check() error {
	if err := l.checkFields(); err != nil {
		return err
	}
	_, err := l.build()
	return err
}

func (l Level) fieldOf(part int) string {
	if part < len(l.Parts) {
		return fmt.Sprintf("parts[%d]", part)
	}
	return fmt.Sprintf("placed[%d]", part-len(l.Parts))
}

// mistakes keeps the first of some checks to fail.
type mistakes struct{ first *LevelError }

func (m *mistakes) unless(ok bool, field, format string, args ...any) {
	if !ok && m.first == nil {
		m.first = &LevelError{Field: field, Problem: fmt.Sprintf(format, args...)}
	}
}

func (m *mistakes) outside(value, least, most int32, field string) {
	m.unless(value >= least && value <= most, field, "it is %d; use %d to %d", value, least, most)
}

func (m *mistakes) unknown(kind Kind, field string) {
	m.unless(slices.Contains(Kinds, kind), field, "there is no part %.40q; use one of %v", kind, Kinds)
}

func (l Level) checkFields() *LevelError {
	var m mistakes
	m.outside(l.Seconds, 1, 600, "seconds")
	m.unless(len(l.Parts)+len(l.Placed) <= MaxParts, l.fieldOf(MaxParts), "a level has at most %d parts; remove some", MaxParts)
	for _, kind := range slices.Sorted(maps.Keys(l.Inventory)) {
		m.unknown(kind, "inventory."+string(kind))
		m.outside(l.Inventory[kind], 0, MaxParts, "inventory."+string(kind))
	}
	stars := 0
	for i, p := range slices.Concat(l.Parts, l.Placed)[:min(len(l.Parts)+len(l.Placed), MaxParts)] {
		field, least, most := l.fieldOf(i), int32(20), int32(Width)
		m.unknown(p.Kind, field+".kind")
		m.outside(p.X, 0, Width, field+".x")
		m.outside(p.Y, 0, Height, field+".y")
		if m.outside(p.Angle, -360, 360, field+".angle"); i >= len(l.Parts) {
			_, least, most = p.Kind.Sizes()
			m.unless(l.Left(p.Kind) >= 0, field, "the inventory has only %d of the kind %s; remove one", l.Inventory[p.Kind], p.Kind)
			m.unless(!p.Star, field+".star", "only the level's own parts have stars; remove it")
		}
		if p.Size != 0 {
			m.outside(p.Size, least, most, field+".size")
		}
		if p.Star {
			stars++
			m.unless(l.Goal.Kind != Pop || p.Kind == Balloon, field+".star", "only a balloon can pop; move the star to one")
		}
	}
	g := l.Goal
	m.unless(slices.Contains([]GoalKind{"", Reach, Pop, Topple}, g.Kind), "goal.kind", "there is no goal %.40q; use reach, pop or topple", g.Kind)
	m.unless(g.Kind == "" || stars > 0, "goal", `it is about the parts that have "star": true, and none has; add that to one`)
	if g.Kind == Reach {
		m.outside(g.X, 0, Width, "goal.x")
		m.outside(g.Y, 0, Height, "goal.y")
		m.outside(g.Width, 1, Width, "goal.width")
		m.outside(g.Height, 1, Height, "goal.height")
	}
	return m.first
}
