package lockstep_test

import (
	"errors"
	"os"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/ordered"
	"github.com/lockstep/lockstep/physics"
)

type yard struct {
	names  ordered.Map[string, int32]
	crates ordered.Pool[physics.BodyID]
	world  physics.World
}

var yardGame = lockstep.Game[yard, bool]{
	Name: "yard",
	New: func(lockstep.Setup) (*yard, error) {
		y := &yard{}
		ground, _ := y.world.AddBody(physics.BodyDef{})
		_, err := y.world.AddShape(ground, physics.Box{HalfWidth: 9, HalfHeight: 1}, physics.ShapeDef{})
		return y, errors.Join(err, y.world.Configure(physics.Config{Gravity: physics.Vec2{Y: -10}}))
	},
	Step: func(y *yard, t *lockstep.Tick[bool]) {
		if t.Number%20 == 1 {
			crate, _ := y.world.AddBody(physics.BodyDef{Type: physics.Dynamic, Position: physics.Vec2{Y: 3}, Angle: 0.3})
			_, _ = y.world.AddShape(crate, physics.Box{HalfWidth: 0.5, HalfHeight: 0.5}, physics.ShapeDef{})
			if handle := y.crates.Add(crate); t.Number == 21 {
				y.crates.Remove(handle)
			}
			y.names.Set(string(rune('z'-t.Number/20)), int32(t.Number))
		}
		_ = y.world.Step(1.0 / 60)
	},
}

// The stored file is never rewritten: every release must read it.
func TestAVersion1SaveStillPlaysOn(t *testing.T) {
	data, readErr := os.ReadFile("testdata/save1.bin")
	played, playErr := lockstep.NewSim(yardGame, lockstep.Setup{})
	loaded, err := lockstep.NewSim(yardGame, lockstep.Setup{})
	if err = errors.Join(readErr, playErr, err); err == nil {
		err = loaded.Unmarshal(data)
	}
	if err != nil || loaded.Tick() != 70 {
		t.Fatal(err, loaded.Tick())
	}
	for _, sim := range []*lockstep.Sim[yard, bool]{played, loaded} {
		for err == nil && sim.Tick() < 120 {
			err = sim.Step()
		}
	}
	if diff := played.Capture().Diff(loaded.Capture(), 5); err != nil || !diff.Empty() || loaded.State().crates.Len() != 5 {
		t.Errorf("%v\n%v", err, diff)
	}
}
