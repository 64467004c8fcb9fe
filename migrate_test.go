package lockstep_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/ordered"
	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/state"
)

type patchedYard struct {
	world physics.World
	born  ordered.Map[string, int64] `lockstep:"was=names"`
	boxes []physics.BodyID
	seed  uint64
}

func startYard[S any](t *testing.T, version string, migrate func(*S, *state.Old, lockstep.Setup) error) *lockstep.Sim[S, bool] {
	t.Helper()
	sim, err := lockstep.NewSim(lockstep.Game[S, bool]{
		Name: "yard", Version: version, Migrate: migrate,
		New: func(lockstep.Setup) (*S, error) { return new(S), nil }, Step: func(*S, *lockstep.Tick[bool]) {},
	}, lockstep.Setup{Seed: 5})
	if err != nil {
		t.Fatal(err)
	}
	return sim
}

func TestASaveOfTheFirstReleaseLoadsAfterAPatch(t *testing.T) {
	data, err := os.ReadFile("testdata/save1.bin")
	if err != nil {
		t.Fatal(err)
	}
	if err := startYard[patchedYard](t, "2", nil).Unmarshal(data); err == nil || !strings.Contains(err.Error(), "set Game.Migrate") {
		t.Errorf("without the hook: %v", err)
	}
	sim := startYard(t, "2", func(y *patchedYard, old *state.Old, setup lockstep.Setup) error {
		for _, crate := range old.Elements("crates") {
			y.boxes = append(y.boxes, state.Take[physics.BodyID](crate, ""))
		}
		y.seed = setup.Seed + 1 + uint64(len(old.Version))
		return nil
	})
	plain := startYard[yard](t, "1", nil)
	if err := errors.Join(sim.Unmarshal(data), plain.Unmarshal(data)); err != nil {
		t.Fatal(err)
	}
	y, want := sim.State(), plain.State()
	if born, _ := y.born.Get("y"); sim.Tick() != 70 || born != 21 || len(y.boxes) != want.crates.Len() || y.seed != 1 {
		t.Errorf("at tick %d: %+v", sim.Tick(), y)
	}
	worlds, err := state.NewSchema[physics.World]()
	if err := errors.Join(err, y.world.Step(0.1), want.world.Step(0.1)); err != nil || worlds.Checksum(&y.world) != worlds.Checksum(&want.world) {
		t.Errorf("the physics goes another way: %v", err)
	}
}

func TestTheHookHearsOfEveryOtherVersion(t *testing.T) {
	var heard []string
	hook := func(_ *int, old *state.Old, _ lockstep.Setup) error {
		heard = append(heard, old.Version)
		return nil
	}
	for _, from := range []*lockstep.Sim[int, bool]{
		startYard[int](t, "", nil), startYard[int](t, "1", nil), startYard(t, "2 é\n", hook), startYard(t, "3", hook),
	} {
		data, err := from.Marshal()
		if err := errors.Join(err, startYard(t, "3", hook).Unmarshal(data), startYard[int](t, "1", nil).Unmarshal(data)); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(heard, []string{"", "1", "2 é\n"}) {
		t.Errorf("heard %q", heard)
	}
}
