package lockstep_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/state"
)

// A tally adds up its inputs, and emits each one that is not zero.
type tally struct {
	dice    *rand.Rand
	sum     int
	rolls   int
	doubled int `lockstep:"-"`
}

var tallyGame = lockstep.Game[tally, int]{
	Name: "tally",
	New:  func(s lockstep.Setup) (*tally, error) { return &tally{dice: s.Rand("dice")}, nil },
	Step: func(w *tally, t *lockstep.Tick[int]) {
		w.rolls += w.dice.IntN(1000)
		for _, in := range t.Inputs {
			if w.sum += in; in != 0 {
				t.Emit(in)
			}
		}
	},
	Loaded: func(w *tally, _ lockstep.Setup) error {
		if w.doubled = 2 * w.sum; w.sum < 0 {
			return errors.New("negative sum")
		}
		return nil
	},
}

func start[S, I any](t testing.TB, game lockstep.Game[S, I], setup lockstep.Setup) *lockstep.Sim[S, I] {
	t.Helper()
	sim, err := lockstep.NewSim(game, setup)
	if err != nil {
		t.Fatal(err)
	}
	return sim
}

func step[S, I any](t testing.TB, sim *lockstep.Sim[S, I], inputs ...I) {
	t.Helper()
	if err := sim.Step(inputs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestRestoreAndResetGoBack(t *testing.T) {
	sim := start(t, tallyGame, lockstep.Setup{Seed: 3, Players: 2})
	first := sim.Checksum()
	step(t, sim, 1, 2)
	var snapshot lockstep.Snapshot
	sim.Save(&snapshot)
	step(t, sim, 3, 4)
	want := sim.Checksum()
	if err := sim.Reset(); err != nil || sim.Checksum() != first || sim.Tick() != 0 {
		t.Errorf("Reset: %v, at tick %d", err, sim.Tick())
	}
	sim.Restore(&snapshot)
	if step(t, sim, 3, 4); sim.Checksum() != want || sim.Tick() != 2 || sim.State().sum != 10 {
		t.Errorf("the re-run ends at tick %d with %+v", sim.Tick(), sim.State())
	}
	defer func() { wantError(t, fmt.Errorf("%v", recover()), "this Sim has saved") }()
	start(t, tallyGame, lockstep.Setup{}).Restore(&snapshot)
}

func newError[I any](setup lockstep.Setup, change func(*lockstep.Game[int, I])) error {
	game := lockstep.Game[int, I]{New: func(lockstep.Setup) (*int, error) { return new(0), nil }, Step: func(*int, *lockstep.Tick[I]) {}}
	if change != nil {
		change(&game)
	}
	_, err := lockstep.NewSim(game, setup)
	return err
}

func TestMistakesInAGameAreExplained(t *testing.T) {
	type game = lockstep.Game[int, int]
	var none lockstep.Setup
	wantError(t, newError(none, func(g *game) { g.New = nil }), "its New is nil")
	wantError(t, newError(none, func(g *game) { g.Step = nil }), "its Step is nil")
	wantError(t, newError(none, func(g *game) { g.TickRate = -1 }), "TickRate is -1")
	wantError(t, newError(none, func(g *game) { g.New = func(lockstep.Setup) (*int, error) { return nil, nil } }), "no state and no error")
	wantError(t, newError(none, func(g *game) { g.Rules = []state.Rule{state.SkipNamed("a.b")} }), `"a.b"`)
	wantError(t, newError[int](lockstep.Setup{Players: 65}, nil), "65 players")
	wantError(t, newError[int](lockstep.Setup{Players: 2, Vacant: lockstep.SlotsOf(2)}, nil), "vacant slot")
	wantError(t, newError[[]struct{ do func() }](none, nil), "[0].do is a callback")
	if err := newError[int](lockstep.Setup{Players: 64}, nil); err != nil {
		t.Error(err)
	}
}

func TestJoinsLeavesAndMissedInputs(t *testing.T) {
	var seen []string
	game := tallyGame
	game.Step = func(_ *tally, t *lockstep.Tick[int]) {
		seen = append(seen, fmt.Sprint(t.Number, t.Rate, t.Inputs, t.Present, t.Joined, t.Left, t.Missed))
	}
	sim, slots, inputs := start(t, game, lockstep.Setup{Players: 3, Vacant: lockstep.SlotsOf(2)}), lockstep.SlotsOf, []int{1, 2, 3}
	for want, frame := range map[string]lockstep.Frame[int]{
		"cannot join": {Joined: slots(1)}, "[5] cannot join": {Joined: slots(5)}, "cannot leave": {Left: slots(2)},
		"cannot miss": {Missed: slots(2)}, "4 inputs": {Inputs: make([]int, 4)},
	} {
		wantError(t, sim.StepFrame(frame), want)
	}
	for _, frame := range []lockstep.Frame[int]{{}, {Joined: slots(2), Left: slots(0)}, {Missed: slots(1)}} {
		frame.Inputs = inputs
		if err := sim.StepFrame(frame); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{"1 60 [1 2 0] [0 1] [] [] []", "2 60 [0 2 3] [1 2] [2] [0] []", "3 60 [0 0 3] [1 2] [] [] [1]"}
	if !slices.Equal(seen, want) {
		t.Errorf("Step saw %q", seen)
	}
}

func TestStepOwnsItsInputs(t *testing.T) {
	type kept struct{ ticks [][][]string }
	sim := start(t, lockstep.Game[kept, []string]{
		New: func(lockstep.Setup) (*kept, error) { return &kept{}, nil },
		Step: func(w *kept, t *lockstep.Tick[[]string]) {
			t.Inputs[0][0] += "!"
			w.ticks = append(w.ticks, t.Inputs)
		},
	}, lockstep.Setup{})
	commands := []string{"build"}
	step(t, sim, commands)
	step(t, sim, []string{"sell"})
	if commands[0] != "build" || fmt.Sprint(sim.State().ticks) != "[[[build!]] [[sell!]]]" {
		t.Errorf("the caller has %q and the state %q", commands, sim.State().ticks)
	}
}

func TestEffectsArriveOnceAndAreWithdrawnOnce(t *testing.T) {
	sim := start(t, tallyGame, lockstep.Setup{Players: 3})
	var before lockstep.Snapshot
	sim.Save(&before)
	rerun := func(inputs ...int) { sim.Restore(&before); step(t, sim, inputs...) }
	expect := func(want ...lockstep.Effect) {
		t.Helper()
		if got := sim.Effects(nil); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	rerun(7, 7, 8)
	expect(lockstep.Effect{Tick: 1, Value: 7}, lockstep.Effect{Tick: 1, Value: 7, Occurrence: 1}, lockstep.Effect{Tick: 1, Value: 8})
	expect()
	rerun(8, 9, 7)
	expect(lockstep.Effect{Tick: 1, Value: 7, Occurrence: 1, Withdrawn: true}, lockstep.Effect{Tick: 1, Value: 9})
	rerun(5, 0, 0) // never collected, so never seen
	rerun(8, 9, 7)
	expect()
	for range 3000 {
		step(t, sim, 1)
	}
	if got := sim.Effects(nil); len(got) != 1024 || got[1023].Tick != 3001 {
		t.Errorf("%d uncollected effects were kept", len(got))
	}
}

func TestRunTwiceNamesTheTickAndField(t *testing.T) {
	outside, game := 0, tallyGame
	game.Step = func(w *tally, t *lockstep.Tick[int]) {
		if tallyGame.Step(w, t); t.Number == 2 {
			outside++
			w.sum += outside
		}
	}
	sim := start(t, game, lockstep.Setup{})
	sim.SetRunTwice(true)
	step(t, sim, 10)
	var divergence *lockstep.Divergence
	if err := sim.Step(0); !errors.As(err, &divergence) || divergence.Tick != 2 || divergence.Diff.String() != "sum  11 != 12\n" {
		t.Errorf("got %v", err)
	}
	if step(t, sim, 0); sim.Tick() != 3 || len(sim.Effects(nil)) != 1 {
		t.Error("running twice counted ticks or effects twice")
	}
}

func TestSavedMatchPlaysOnInAnotherSim(t *testing.T) {
	a, b := start(t, tallyGame, lockstep.Setup{Seed: 9, Players: 2, Level: []byte("x")}), start(t, tallyGame, lockstep.Setup{})
	if err := a.StepFrame(lockstep.Frame[int]{Inputs: []int{4}, Left: lockstep.SlotsOf(1)}); err != nil {
		t.Fatal(err)
	}
	data, err := a.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	for cut := range data {
		if b.Unmarshal(data[:cut]) == nil || b.Tick() != 0 {
			t.Fatalf("a save cut at byte %d loads", cut)
		}
	}
	if err := b.Unmarshal(data); err != nil {
		t.Fatal(err)
	}
	step(t, a, 1, 1)
	step(t, b, 1, 1)
	if a.Checksum() != b.Checksum() || b.Tick() != 2 || b.State().doubled != 8 || !reflect.DeepEqual(a.Setup(), b.Setup()) {
		t.Errorf("loaded %+v at tick %d", b.State(), b.Tick())
	}

	other := tallyGame
	other.Name = "other"
	wantError(t, start(t, other, lockstep.Setup{}).Unmarshal(data), `of the game "tally"`)
	step(t, a, -100)
	data, _ = a.Marshal()
	if wantError(t, b.Unmarshal(data), "negative sum"); b.State().sum != 5 || b.Tick() != 2 {
		t.Error("a failed load changed the match")
	}
}

func FuzzUnmarshal(f *testing.F) {
	data, _ := start(f, tallyGame, lockstep.Setup{Players: 2}).Marshal()
	f.Add(data)
	data, _ = start(f, tallyGame, namedSetup()).Marshal()
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		sim := start(t, tallyGame, lockstep.Setup{})
		if before := sim.Checksum(); sim.Unmarshal(data) != nil && sim.Checksum() != before {
			t.Error("a failed load changed the match")
		}
	})
}

func TestEachSimOwnsItsGlobals(t *testing.T) {
	nextID, game := 100, tallyGame
	game.Rules = []state.Rule{state.Global("nextID", &nextID)}
	game.Step = func(w *tally, _ *lockstep.Tick[int]) { nextID++; w.sum = nextID }
	a := start(t, game, lockstep.Setup{})
	step(t, a)
	var snapshot lockstep.Snapshot
	a.Save(&snapshot)
	b := start(t, game, lockstep.Setup{})
	for range 3 {
		step(t, a)
		step(t, b)
	}
	a.Restore(&snapshot)
	step(t, b)
	if step(t, a); a.State().sum != 102 || b.State().sum != 104 {
		t.Errorf("the Sims are at %d and %d, want 102 and 104", a.State().sum, b.State().sum)
	}
}

func TestNamedStreamsAreIndependentAndFixed(t *testing.T) {
	draw := func(seed uint64, name string) uint64 { return lockstep.Setup{Seed: seed}.Rand(name).Uint64() }
	if draw(1, "loot") == draw(1, "sparks") || draw(1, "loot") == draw(2, "loot") {
		t.Error("two streams are the same")
	}
	// The first 16 bytes of SHA-256 over the seed's eight bytes and "loot", worked out by another program.
	if want := rand.NewPCG(0xba5c9942526d1edf, 0x7ea18325bdac2372).Uint64(); draw(1, "loot") != want {
		t.Error("the derivation has changed")
	}
}

func TestRandomInputsReachEveryField(t *testing.T) {
	type command struct {
		fire  bool
		aim   float32
		units []int8
		tag   *string
	}
	sim := start(t, lockstep.Game[int, command]{
		New: func(lockstep.Setup) (*int, error) { return new(0), nil }, Step: func(*int, *lockstep.Tick[command]) {},
	}, lockstep.Setup{})
	r, seen := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for range 200 {
		in := sim.Bot(0, r)
		seen[fmt.Sprint("fire", in.fire)], seen[fmt.Sprint("aim", in.aim < 0)], seen[fmt.Sprint("tag", in.tag == nil)] = true, true, true
		seen[fmt.Sprint("units", slices.ContainsFunc(in.units, func(n int8) bool { return n < -100 }))] = true
	}
	if len(seen) != 8 {
		t.Errorf("only saw %v", seen)
	}
}

func TestAStepAllocatesAlmostNothing(t *testing.T) {
	sim := start(t, tallyGame, lockstep.Setup{Players: 2})
	if allocations := testing.AllocsPerRun(500, func() { _ = sim.Step(0, 0); sim.Checksum() }); allocations != 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}
