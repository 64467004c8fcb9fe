// Package careless has one of each fault that a sealed build mends.
package careless

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"math/cmplx"
	oldrand "math/rand"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"
	"time"
	"unsafe"

	"github.com/lockstep/lockstep"
)

type place struct{ x, y int16 }

type unit struct {
	id, rank int32
	x        float64
	kind     *kind
	fate     error
}

type kind struct{ speed float64 }

var (
	slow, fast = &kind{1}, &kind{2}
	errLost    = errors.New("lost")
	spare      = sync.Pool{New: func() any { return new(unit) }}
)

type world struct {
	units    map[place]*unit
	names    sync.Map
	dice     *oldrand.Rand
	began    time.Time
	spin     complex128
	onSpawn  func()
	Checksum uint64
}

var (
	spawned  int32
	loot     = oldrand.New(oldrand.NewSource(time.Now().UnixNano()))
	launched time.Time
	record   float64 // only the simulation writes it, and only the front end reads it
	shown    int     // both write it, and the rules never read it
)

var Game = lockstep.Game[world, bool]{Name: "careless", New: newWorld, Step: step, Draw: draw}

func init() { launched = time.Now() }

func newWorld(lockstep.Setup) (*world, error) {
	w := &world{units: map[place]*unit{}, dice: oldrand.New(oldrand.NewSource(time.Now().UnixNano())), began: time.Now(), spin: 1}
	streak := uint64(0)
	w.onSpawn = func() { streak++; w.mix(streak) }
	return w, nil
}

func (w *world) mix(n uint64) { w.Checksum = w.Checksum*31 + n }

func jitter() float64 { return rand.NormFloat64() + oldrand.Float64() }

func step(w *world, t *lockstep.Tick[bool]) {
	if shown++; t.Inputs[0] {
		spawned++
		u := spare.Get().(*unit)
		u.id, u.rank, u.kind = spawned, rand.N[int32](3), []*kind{slow, fast}[spawned%2]
		u.x += jitter() + w.dice.ExpFloat64()
		w.units[place{int16(rand.IntN(6)), int16(oldrand.Intn(6))}] = u
		w.names.Store(fmt.Sprint(u.id%9), u.id)
		w.mix(uint64(uintptr(unsafe.Pointer(u))) + uint64(w.dice.Int()+loot.Intn(100)) + uint64(time.Since(launched)))
		w.onSpawn()
	}
	for at, u := range w.units {
		u.x = u.x*0.99 + math.Sin(u.x)*math.Log1p(float64(at.x))
		w.mix(uint64(uint32(-u.x*1e9)) + uint64(int32(u.x*1e30)) + uint64(math.Float32bits(float32(w.Checksum))))
		record = max(record, u.x)
		if u.fate == errLost {
			delete(w.units, at)
			spare.Put(u)
		} else if u.kind == fast && u.x > u.kind.speed {
			u.fate = errLost
		}
	}
	ranked := slices.Collect(maps.Values(w.units))
	sort.Slice(ranked, func(i, j int) bool { return ranked[i].rank < ranked[j].rank })
	for _, u := range ranked {
		w.mix(uint64(u.id))
	}
	for _, id := range w.names.Range {
		w.mix(uint64(id.(int32)))
	}
	w.spin *= cmplx.Rect(1, time.Since(w.began).Seconds())
}

func draw(*world) image.Image {
	shown = 0
	return image.NewGray(image.Rect(0, 0, 1+int(math.Abs(record+jitter()))%8, 1))
}
