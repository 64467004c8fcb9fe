package replay_test

import (
	"bytes"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

func TestSeekingGoesBothWays(t *testing.T) {
	const ticks = 5000
	sim := must(lockstep.NewSim(plainMine, mineSetup))
	var want []mine
	for tick := range int64(ticks + 1) {
		want = append(want, *sim.State())
		play(t, sim, tick, tick+1)
	}
	var steps int64
	counted := mineWith(func(*mine, *lockstep.Tick[uint8]) { steps++ })
	for name, c := range map[string]struct {
		game      mineGame
		every     time.Duration
		mostSteps int64
	}{
		"keyframes":                    {counted, 0, 599},
		"more than the index can hold": {counted, time.Millisecond, 0},
		"no keyframes":                 {counted, -1, ticks},
		"callbacks":                    {withCallback(counted), 0, ticks},
	} {
		player := must(replay.NewPlayer(c.game, must(parse(record(t, c.game, ticks, replay.Config{KeyframeEvery: c.every}))), replay.PlayConfig{}))
		r := dice(1)
		for _, tick := range []int64{ticks, 0, 600, 599, 601, 601, r.Int64N(ticks), r.Int64N(ticks), r.Int64N(ticks), ticks - 1} {
			steps = 0
			check(t, player.SeekTo(tick))
			got := player.Sim()
			if got.Tick() != tick || got.State().history != want[tick].history || steps > c.mostSteps || len(got.Effects(nil)) > 0 || player.Mismatch() != nil {
				t.Fatalf("%s: a seek to %d took %d steps, to tick %d; mismatch %v", name, tick, steps, got.Tick(), player.Mismatch())
			}
		}
		if check(t, player.Step()); len(player.Sim().Effects(nil)) != 1 {
			t.Errorf("%s: the tick after a seek had no effect", name)
		}
		refused(t, player.Step(), io.EOF)
		refused(t, player.SeekTo(ticks+1), nil, "from tick 0 to 5000")
	}
}

func TestPlayGoesOnAfterAMismatch(t *testing.T) {
	file := must(parse(record(t, plainMine, 100, replay.Config{Checksums: replay.AllChecksums})))
	player := must(replay.NewPlayer(at(30, func(m *mine) { m.gold++ }), file, replay.PlayConfig{}))
	if check(t, player.SeekTo(99)); player.Mismatch().Tick != 30 {
		t.Error(player.Mismatch())
	}
}

func TestListsOfCommandsComeBackAsTheyWere(t *testing.T) {
	type (
		march struct{ units []int }
		army  struct{ orders int }
	)
	game := lockstep.Game[army, []any]{
		Rules: []state.Rule{state.Register[march]("march")},
		New:   func(lockstep.Setup) (*army, error) { return &army{}, nil },
		Step:  func(a *army, t *lockstep.Tick[[]any]) { a.orders += len(t.Inputs[0]) + len(t.Inputs[63]) },
	}
	var data bytes.Buffer
	recorder := must(replay.NewRecorder(&data, must(lockstep.NewSim(game, lockstep.Setup{Players: 64})), replay.Config{}))
	var played [][][]any
	for r := dice(2); len(played) < 200; {
		inputs := make([][]any, 64)
		for range 8 {
			inputs[r.IntN(64)] = []any{march{make([]int, r.IntN(100))}, "hold"}[:1+r.IntN(2)]
		}
		played = append(played, inputs)
		check(t, recorder.Step(inputs...))
	}
	check(t, recorder.Close())
	player := must(replay.NewPlayer(game, must(parse(data.Bytes())), replay.PlayConfig{}))
	for tick, want := range played {
		if check(t, player.Step()); !reflect.DeepEqual(player.Frame().Inputs, want) {
			t.Fatalf("tick %d has the inputs %v, want %v", tick+1, player.Frame().Inputs, want)
		}
	}
}
