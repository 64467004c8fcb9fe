package physics_test

import (
	"testing"

	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/state"
)

var worlds = must(state.NewSchema[physics.World]())

func save(w *physics.World) *state.Snapshot {
	snapshot := new(state.Snapshot)
	worlds.Save(w, snapshot)
	return snapshot
}

func (r rig) reloaded() rig {
	loaded := rig{new(physics.World), r.ground}
	check(worlds.Unmarshal(must(worlds.Marshal(r.World)), loaded.World))
	return loaded
}

func penned() rig {
	r := onEarth()
	r.pen(at(0, 0))
	return r
}

func wantSame(t *testing.T, seed uint64, tick int, a, b rig) {
	t.Helper()
	if worlds.Checksum(a.World) != worlds.Checksum(b.World) {
		t.Fatalf("seed %d, tick %d:\n%v", seed, tick, worlds.Diff(a.World, b.World, 5))
	}
}

// A load rebuilds the trees, the pairs and the free lists, so this shows that their history reaches no result.
func TestLoadingAtAnyMomentChangesNothing(t *testing.T) {
	for seed := range uint64(6) {
		plain, loaded := penned(), penned()
		a, b := newChaos(seed, at(0, 0)), newChaos(seed, at(0, 0))
		for tick := range 800 {
			a.tick(plain, tick)
			b.tick(loaded, tick)
			if tick%2 == 0 {
				loaded = loaded.reloaded() // between an edit and its step
			}
			plain.run(1)
			loaded.run(1)
			wantSame(t, seed, tick, plain, loaded)
			if tick%3 == 0 {
				loaded = loaded.reloaded()
			}
		}
	}
}

func TestRollbackChangesNothing(t *testing.T) {
	for seed := range uint64(6) {
		plain, rolled := penned(), penned()
		bystander, _ := pyramid()
		bystander.run(1)
		a, b, mistaken := newChaos(seed, at(0, 0)), newChaos(seed, at(0, 0)), newChaos(seed+100, at(0, 0))
		for tick := range 500 {
			snapshot := save(rolled.World)
			mistaken.bodies, mistaken.joints = b.bodies, b.joints
			for range tick % 4 {
				mistaken.edit(rolled)
				rolled.run(1)
			}
			snapshot.Restore()
			if tick%50 == 0 {
				physics.SwapScratch(rolled.World, bystander.World)
			}
			a.tick(plain, tick)
			b.tick(rolled, tick)
			plain.run(1)
			rolled.run(1)
			wantSame(t, seed, tick, plain, rolled)
		}
	}
}

func TestZeroWorld(t *testing.T) {
	r := rig{World: new(physics.World)}
	wantSame(t, 0, 0, r, r.reloaded())
	r.run(1)
	wall := r.add(physics.BodyDef{}, ball(1), physics.ShapeDef{})
	id := r.add(moving(at(-3, 0), at(2, 0)), ball(1), physics.ShapeDef{})
	r.run(60)
	near(t, "the distance to a static ball", r.get(id).Position.Dist(r.get(wall).Position), 2, 0.005)
	if unseen := worlds.Audit(r.World); len(unseen) > 1 {
		t.Errorf("more than the scratch memory is unseen: %v", unseen)
	}
}
