package probe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/state"
)

type unit struct {
	hp     int
	target *unit
	sprite int
}

type heard struct {
	hash  uint64
	value string
}

func listen(t *testing.T, step func(*probe.Sink)) (all []heard) {
	sim, err := lockstep.NewSim(lockstep.Game[unit, bool]{
		Rules: []state.Rule{state.Skip[unit]("sprite")},
		New:   func(lockstep.Setup) (*unit, error) { return &unit{}, nil },
		Step:  func(_ *unit, t *lockstep.Tick[bool]) { step(t.Probes) },
	}, lockstep.Setup{})
	if err != nil {
		t.Fatal(err)
	}
	sim.SetProbes(func(hit *probe.Hit) { all = append(all, heard{hit.Hash, hit.Value()}) })
	if err := sim.Step(); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestProbesAreHeardOnlyWithTheTag(t *testing.T) {
	all := listen(t, func(sink *probe.Sink) {
		probe.Value(sink, "a", &unit{hp: 1, target: &unit{hp: 2}})
		probe.Value(sink, "b", &unit{hp: 1, target: &unit{hp: 2}, sprite: 9})
		probe.Value(sink, "c", &unit{hp: 1, target: &unit{hp: 3}})
		probe.Bytes(sink, "d", make([]byte, 1<<20))
		probe.Printf(sink, "e", "%d%%", 5)
		probe.Value(nil, "nobody listens", 1)
	})
	switch {
	case !probe.Enabled && len(all) == 0:
	case !probe.Enabled || len(all) != 5:
		t.Errorf("%d probes were heard", len(all))
	case all[0] != all[1] || all[0].hash == all[2].hash || !strings.Contains(all[2].value, "target.hp = 3"):
		t.Errorf("a value is not followed under the game's rules: %v", all[:3])
	case len(all[3].value) > 4100 || all[4].value != "5%":
		t.Errorf("the texts are %.100s and %s", all[3].value, all[4].value)
	}
}

func TestProbesAllocateNothingWithoutTheTag(t *testing.T) {
	if probe.Enabled {
		t.Skip("this build has the tag lockstep_probe")
	}
	listen(t, func(sink *probe.Sink) {
		hp := 1000
		if n := testing.AllocsPerRun(10, func() {
			hp++
			probe.Value(sink, "unit", &unit{hp: hp})
			probe.Bytes(sink, "block", []byte{byte(hp)})
			probe.Printf(sink, "note", "%d %v", hp, unit{hp: hp})
		}); n > 0 {
			t.Error(n, "allocations")
		}
	})
}

func ExampleValue() {
	type world struct{ heights []float32 }
	game := lockstep.Game[world, bool]{
		New: func(lockstep.Setup) (*world, error) { return &world{[]float32{8, 4}}, nil },
		Step: func(w *world, t *lockstep.Tick[bool]) {
			for i := range w.heights {
				w.heights[i]--
				probe.Value(t.Probes, "height", w.heights[i])
			}
			if probe.Enabled { // because Go would evaluate the argument anyway
				probe.Printf(t.Probes, "lowest", "%.1f m", slices.Min(w.heights))
			}
		},
	}
	sim, _ := lockstep.NewSim(game, lockstep.Setup{})
	fmt.Println(sim.Step(), sim.State().heights)
	// Output: <nil> [7 3]
}
