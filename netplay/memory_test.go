package netplay_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/paged"
)

type trooper struct {
	id, hp int
	x, y   float64
	name   string
	leader *trooper
	path   []int32
}

type realm struct {
	flat   []byte
	pages  *paged.Array[uint8]
	tiles  map[[2]int32]uint8
	troops []*trooper
	byID   map[int]*trooper
}

func (r *realm) enlist(i, id int) {
	r.troops[i] = &trooper{id: id, hp: 9, x: 1, y: 2, name: "scout", leader: r.troops[0], path: make([]int32, 8)}
	r.byID[id] = r.troops[i]
}

var realms = map[string]struct {
	most float64 // times the state
	fill func(*realm)
	step func(r *realm, n int)
}{
	"slice": {2.5, func(r *realm) { r.flat = make([]byte, 2<<20) }, func(r *realm, n int) { r.flat[n%len(r.flat)]++ }},
	"paged": {2.5, func(r *realm) { r.pages = paged.NewArray[uint8](2 << 20) }, func(r *realm, n int) { *r.pages.Edit(n % r.pages.Len())++ }},
	"map": {4, func(r *realm) {
		r.tiles = map[[2]int32]uint8{}
		for i := range int32(50_000) {
			r.tiles[[2]int32{i % 256, i / 256}] = 1
		}
	}, func(r *realm, n int) { r.tiles[[2]int32{int32(n % 256), int32(n % 100)}]++ }},
	// These objects are half the size of what is kept about each.
	"objects": {5.5, func(r *realm) {
		r.troops, r.byID = make([]*trooper, 6000), map[int]*trooper{}
		for i := range r.troops {
			r.enlist(i, i)
		}
	}, func(r *realm, n int) {
		old := r.troops[1+n%5999]
		delete(r.byID, old.id)
		r.enlist(1+n%5999, old.id+len(r.troops))
	}},
}

func heapSize() float64 {
	runtime.GC()
	runtime.GC() // which empties pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestASessionKeepsOneCopyOfItsStateAfterAHitch(t *testing.T) {
	for name, shape := range realms {
		game := lockstep.Game[realm, uint8]{
			New: func(lockstep.Setup) (*realm, error) {
				r := new(realm)
				shape.fill(r)
				return r, nil
			},
			Step: func(r *realm, t *lockstep.Tick[uint8]) {
				shape.step(r, int(t.Number)*7919+int(t.Inputs[0]+t.Inputs[1]))
			},
		}
		empty := heapSize()
		alone := must(game.New(lockstep.Setup{}))
		size := heapSize() - empty
		runtime.KeepAlive(alone)

		network, config := memnet.New(1), withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Deadline: 6 * frame})
		host, guest := must(netplay.Host(game, config, network)), must(netplay.Join(game, config, network.Link(far)))
		for i := range 150 {
			now, input := network.Advance(frame), func(int) uint8 { return uint8(i / 20) }
			err := host.Update(now, input)
			if hitch := i > 40 && i < 100; !hitch {
				err = errors.Join(err, guest.Update(now, input))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		ratio := (heapSize() - empty) / 2 / size
		t.Logf("%s: %.1f times %.1f MB", name, ratio, size/1e6)
		if ratio > shape.most || host.Sim().Tick() < 100 || guest.Sim().Tick() < 100 {
			t.Errorf("%s: each machine takes %.1f times the state, at ticks %d and %d", name, ratio, host.Sim().Tick(), guest.Sim().Tick())
		}
	}
}
