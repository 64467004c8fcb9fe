// Package statebench times package state beside its peers. Compare figures only within one run.
package statebench

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/mitchellh/hashstructure/v2"
	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state"
)

type floats struct {
	X, Y, VX, VY float32
	Mass         float64
	ID, Flags    uint32
}

type integers struct {
	X, Y, VX, VY int32
	Mass         int64
	ID, Flags    uint32
}

type padded struct {
	Alive bool
	X, Y  float32
	Kind  uint16
	Mass  float64
	HP    int32
}

func schemaOf[T any](b *testing.B) *state.Schema[T] {
	s, err := state.NewSchema[T]()
	if err != nil {
		b.Fatal(err)
	}
	return s
}

func atEachScale(b *testing.B, run func(b *testing.B, scale int)) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("x%d", scale), func(b *testing.B) { run(b, scale) })
	}
}

// timed also reports the quickest call, which other work on the machine disturbs least.
func timed(b *testing.B, name string, work func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for range 12 {
			work()
		}
		best := time.Hour
		for b.Loop() {
			began := time.Now()
			work()
			best = min(best, time.Since(began))
		}
		b.ReportMetric(float64(best), "best-ns/op")
	})
}

// megabytes returns that many of values, and the same memory as bytes.
func megabytes[T any](n int, value func(i int) T) ([]T, []byte) {
	size := int(unsafe.Sizeof(value(0)))
	values := make([]T, n<<20/size)
	for i := range values {
		values[i] = value(i)
	}
	return values, unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*size)
}

func someFloats(i int) floats {
	return floats{X: float32(i), VY: 0.5, Mass: float64(i) / 3, ID: uint32(i)}
}

var sink uint64

func checksumFlat[T any](b *testing.B, name string, value func(i int) T) {
	b.Run(name, func(b *testing.B) {
		atEachScale(b, func(b *testing.B, scale int) {
			values, raw := megabytes(scale, value)
			s := schemaOf[[]T](b)
			timed(b, "lockstep", func() { sink = s.Checksum(&values) })
			timed(b, "xxh3", func() { sink = xxh3.Hash(raw) })
		})
	})
}

func BenchmarkChecksumFlat(b *testing.B) {
	checksumFlat(b, "floats", someFloats)
	checksumFlat(b, "integers", func(i int) integers { return integers{X: int32(i), Mass: int64(i)} })
	checksumFlat(b, "padded", func(i int) padded { return padded{Alive: true, X: float32(i), Mass: float64(i) / 3} })
}

func BenchmarkSaveFlat(b *testing.B) {
	atEachScale(b, func(b *testing.B, scale int) {
		values, _ := megabytes(scale, someFloats)
		s, kept := schemaOf[[]floats](b), slices.Clone(values)
		var snapshot state.Snapshot
		timed(b, "lockstep", func() { s.Save(&values, &snapshot) })
		timed(b, "copy", func() { copy(kept, values) })
	})
}

// Restore writes only from the first change onwards, so the first value is changed each time.
func BenchmarkRestoreFlat(b *testing.B) {
	atEachScale(b, func(b *testing.B, scale int) {
		values, _ := megabytes(scale, someFloats)
		kept := slices.Clone(values)
		var snapshot state.Snapshot
		schemaOf[[]floats](b).Save(&values, &snapshot)
		timed(b, "lockstep", func() { values[0].X++; snapshot.Restore() })
		timed(b, "copy", func() { values[0].X++; copy(values, kept) })
	})
}

// The links form no cycle and the fields are exported, or the peers could not take part.
type unit struct {
	ID       int
	X, Y     float64
	VX, VY   float64
	HP, Team int32
	Name     string
	Leader   *unit
	Path     []int32
}

type army struct {
	Units []*unit
	ByID  map[int]*unit
}

func newArmy(scale int) *army {
	r, a := rand.New(rand.NewPCG(1, 2)), &army{ByID: map[int]*unit{}}
	for i := range 5000 * scale {
		u := &unit{ID: i, X: r.Float64(), Y: r.Float64(), HP: 100, Name: "scout", Path: make([]int32, 4+r.IntN(9))}
		for j := range u.Path {
			u.Path[j] = r.Int32N(1000)
		}
		if i%10 != 0 {
			u.Leader = a.Units[i-i%10]
		}
		a.Units, a.ByID[i] = append(a.Units, u), u
	}
	return a
}

// clone is what a careful author writes: it relinks through the ids, and so needs no map of old pointers.
func (a *army) clone() *army {
	c := &army{Units: make([]*unit, len(a.Units)), ByID: make(map[int]*unit, len(a.ByID))}
	for i, u := range a.Units {
		copied := *u
		copied.Path = slices.Clone(u.Path)
		c.Units[i], c.ByID[u.ID] = &copied, &copied
	}
	for _, u := range c.Units {
		if u.Leader != nil {
			u.Leader = c.ByID[u.Leader.ID]
		}
	}
	return c
}

func BenchmarkSaveGraph(b *testing.B) {
	atEachScale(b, func(b *testing.B, scale int) {
		a, s := newArmy(scale), schemaOf[army](b)
		var snapshot state.Snapshot
		timed(b, "lockstep", func() { s.Save(a, &snapshot) })
		timed(b, "clone", func() { sink = uint64(len(a.clone().Units)) })
		timed(b, "restore", snapshot.Restore)
	})
}

func BenchmarkChecksumGraph(b *testing.B) {
	atEachScale(b, func(b *testing.B, scale int) {
		a, s := newArmy(scale), schemaOf[army](b)
		timed(b, "lockstep", func() { sink = s.Checksum(a) })
		timed(b, "hashstructure", func() {
			if _, err := hashstructure.Hash(a, hashstructure.FormatV2, nil); err != nil {
				b.Fatal(err)
			}
		})
	})
}

func BenchmarkMarshalGraph(b *testing.B) {
	atEachScale(b, func(b *testing.B, scale int) {
		a, s := newArmy(scale), schemaOf[army](b)
		timed(b, "lockstep", func() {
			if _, err := s.Marshal(a); err != nil {
				b.Fatal(err)
			}
		})
		var buffer bytes.Buffer
		timed(b, "gob", func() {
			buffer.Reset()
			if err := gob.NewEncoder(&buffer).Encode(a); err != nil {
				b.Fatal(err)
			}
		})
	})
}
