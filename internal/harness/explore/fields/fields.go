// Package fields works out which numbers of a state tell one moment of a game from another.
//
// A field is slow until it shows otherwise. The slow fields together are the situation: the level, the keys, the open doors.
// Of the fast fields, those that the inputs steer make up views, such as a player's position. The rest is noise.
package fields

import (
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/internal/toolbox"
)

// A field is fast once it has changed maxChanges times in a window of ticks, or has had too many values.
const (
	window      = 2048
	maxChanges  = window / 64
	maxIntegers = 128
	maxFloats   = 16
)

type field struct {
	toolbox.Field
	name     uint64 // the same in every process
	baseline float64
	isFast   bool
	// isSelfDriven is set if it kept changing while nobody did anything.
	isSelfDriven bool
	isIgnored    bool

	values      []float64 // the first few
	low, high   float64
	rose, fell  bool
	moves       int
	unitMoves   int // by 1 in each tick
	magnitudes  int // the sum of each move's binary exponent
	recent      int // changes in this window
	runs        int // in which it changed
	run, inRun  int // the last run in which it changed, and how often
	experiments experiments
}

// Atom is a slow field with a value that it did not start with.
type Atom struct {
	Field int32
	Hash  uint64
}

// Model follows a game's states.
type Model struct {
	reader toolbox.NumberReader
	fields []field
	last   []float64
	unread []int32 // fields that have been ignored until now
	runs   int
	ticks  int // in this window

	// Situation is the sum of the atoms of the last state, and Fresh lists those that the state before lacked.
	Situation uint64
	Fresh     []Atom
	// Idle is set while a long run has no inputs.
	Idle bool
	// Demotions counts the fields that have turned out to be fast, each of which changes what situations are.
	Demotions int
	fastIn    map[string]int // by class
	plan
}

// New returns a Model of the states that the reader is given.
func New(reader toolbox.NumberReader) *Model {
	return &Model{reader: reader, fastIn: map[string]int{}}
}

// Mix combines two hashes.
func Mix(a, b uint64) uint64 {
	h := (a ^ b*0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	return (h ^ h>>29) * 0x94d049bb133111eb >> 1
}

func (f *field) atom(value float64) uint64 {
	if value == f.baseline {
		return 0
	}
	bits := math.Float64bits(value)
	return Mix(f.name, bits^bits>>32)
}

// read returns the numbers of the state that the reader has walked.
func (m *Model) read(all bool) []float64 {
	values, isFirst := m.reader.Read(all), len(m.fields) == 0
	for i := len(m.fields); i < len(values); i++ {
		f := field{Field: m.reader.Fields()[i], low: values[i], high: values[i]}
		f.name = xxh3.HashString(f.Path)
		if isFirst {
			f.baseline = values[i]
		}
		m.fields, m.last = append(m.fields, f), append(m.last, f.baseline)
		if m.fastIn[f.Class] >= crowd {
			m.makeFast(int32(i))
		}
	}
	return values
}

// Observe takes in the state that the reader has walked. It comes so many ticks after the last one, or with 0 from elsewhere.
// It reports whether a field has changed that a view may hold.
func (m *Model) Observe(ticks int) (moved bool) {
	values := m.read(false)
	if m.Fresh = m.Fresh[:0]; ticks == 0 {
		m.runs++
	}
	for _, i := range m.unread {
		m.last[i], moved = values[i], true
	}
	m.unread = m.unread[:0]
	for _, i := range m.reader.Changed() {
		f, was, is := &m.fields[i], m.last[i], values[i]
		if f.isIgnored || was == is {
			continue
		}
		m.last[i] = is
		if !f.isFast {
			atom := f.atom(is)
			if m.Situation += atom - f.atom(was); atom != 0 {
				m.Fresh = append(m.Fresh, Atom{i, atom})
			}
		}
		if ticks > 0 {
			m.noteMove(i, was, is, ticks)
		}
		moved = moved || f.isFast
	}
	if m.ticks += ticks; m.ticks >= window {
		m.ticks = 0
		for i := range m.fields {
			m.fields[i].recent = 0
		}
	}
	return moved
}

func (m *Model) noteMove(i int32, was, is float64, ticks int) {
	f := &m.fields[i]
	f.noteMove(was, is, ticks)
	if f.isFast {
		return
	}
	// A search plays many runs across one rare event, so the first changes in each run show nothing.
	if f.run != m.runs {
		f.run, f.inRun, f.runs = m.runs, 0, f.runs+1
	}
	if f.inRun++; f.inRun > 2 {
		f.recent += min(ticks, 4) // between two observations it may have changed more than once
	}
	if f.isSelfDriven = m.Idle && f.inRun > 2; f.isSelfDriven || f.recent > maxChanges || f.hasManyValues() {
		m.demote(i)
	}
}

func (f *field) noteMove(was, is float64, ticks int) {
	const exponentBias = 1023
	if f.moves++; math.Abs(is-was) == float64(ticks) {
		f.unitMoves++
	}
	f.magnitudes += int(math.Float64bits(math.Abs(is-was)/float64(ticks))>>52) - exponentBias
	f.rose, f.fell = f.rose || is > was, f.fell || is < was
	if is < f.low {
		f.low = is
	} else if is > f.high {
		f.high = is
	}
	if (!f.isFast || f.Label) && !f.hasManyValues() && !slices.Contains(f.values, is) {
		f.values = append(f.values, is)
	}
}

func (f *field) hasManyValues() bool {
	return len(f.values) >= maxIntegers || f.Float && len(f.values) >= maxFloats
}

// crowd is how many fast fields of one class make all of it fast.
const crowd = 6

func (m *Model) demote(i int32) {
	m.makeFast(i)
	f := &m.fields[i]
	if !f.Float && f.high-f.low <= 2 {
		return // a list of flags has some that flicker beside some that matter
	}
	class := f.Class
	if m.fastIn[class]++; m.fastIn[class] != crowd {
		return
	}
	for j := range m.fields {
		if m.fields[j].Class == class && !m.fields[j].isFast {
			m.makeFast(int32(j))
		}
	}
}

func (m *Model) makeFast(i int32) {
	f := &m.fields[i]
	f.isFast, m.Situation = true, m.Situation-f.atom(m.last[i])
	m.Demotions++
}

// IsSlow reports whether an atom's field still counts.
func (m *Model) IsSlow(a Atom) bool { return !m.fields[a.Field].isFast }

// IsLandmark reports whether a fresh atom is one of its field's first few values, or beyond all the others.
// A level or a score is, each time. Something that is set at random soon stops being so.
func (m *Model) IsLandmark(a Atom) bool {
	f, value := &m.fields[a.Field], m.last[a.Field]
	return !f.isFast && (len(f.values) <= 4 || f.Label && len(f.values) <= smallRange || value >= f.high || value <= f.low)
}

// Rarity goes from 0, for a field that changes in one run of 16, to 1, for one of 1,024. What is hard to change is likely to be progress.
func (m *Model) Rarity(a Atom) float64 {
	if f := &m.fields[a.Field]; !f.isFast {
		return min(1, max(0, (math.Log2(float64(m.runs+256)/float64(max(1, f.runs)))-4)/6))
	}
	return 0
}

// IsDeliberate reports whether an atom's field has only been seen to change by what a player did, as a pushed crate does.
func (m *Model) IsDeliberate(a Atom) bool {
	f := &m.fields[a.Field]
	return !f.isFast && f.experiments.changed >= 1 && f.experiments.restless == 0 && f.experiments.steered >= 0.8*f.experiments.changed
}

// Atoms lists those of the last state.
func (m *Model) Atoms() (atoms []Atom) {
	for i := range m.fields {
		if f := &m.fields[i]; !f.isFast && m.last[i] != f.baseline {
			atoms = append(atoms, Atom{int32(i), f.atom(m.last[i])})
		}
	}
	return atoms
}
