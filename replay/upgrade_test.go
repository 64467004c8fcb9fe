package replay_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

// deepMine is the mine after a patch that has moved, renamed, widened, added and removed fields.
type deepMine struct {
	depth   []int32
	history uint64
	ore     float64 `lockstep:"was=gold"`
}

func deepMineWith(fault func(*deepMine, int64)) lockstep.Game[deepMine, uint8] {
	return lockstep.Game[deepMine, uint8]{
		Name: "mine", Version: "2",
		New: func(s lockstep.Setup) (*deepMine, error) {
			return &deepMine{history: s.Seed + uint64(len(s.Level))}, nil
		},
		Step: func(d *deepMine, t *lockstep.Tick[uint8]) {
			m := mine{gold: int64(d.ore), history: d.history}
			plainMine.Step(&m, t)
			if d.ore, d.history, d.depth = float64(m.gold), m.history, []int32{int32(t.Number)}; fault != nil {
				fault(d, t.Number)
			}
		},
		Outcome: func(d *deepMine) (string, bool) { return fmt.Sprint(int64(d.ore), " gold"), d.ore >= 1000 },
	}
}

var (
	samePlay  = deepMineWith(nil)
	otherPlay = deepMineWith(func(d *deepMine, tick int64) {
		if tick == 130 {
			d.ore++
		}
	})
	everySecond = replay.Config{KeyframeEvery: time.Second}
)

func upgrade[S, I any](t *testing.T, game lockstep.Game[S, I], data []byte, config replay.UpgradeConfig) (*replay.Verdict, []byte, error) {
	t.Helper()
	var upgraded bytes.Buffer
	v, err := replay.Upgrade(t.Context(), game, must(parse(data)), &upgraded, config)
	if wrote := upgraded.Len() > 0; wrote != (err == nil && v.SamePlay()) {
		t.Errorf("%d bytes were written, with the error %v and the verdict %v", upgraded.Len(), err, v)
	}
	return v, upgraded.Bytes(), err
}

func TestVerifyTellsAChangedLayoutFromChangedPlay(t *testing.T) {
	for _, old := range []mineGame{plainMine, withCallback(plainMine)} {
		data := record(t, old, 300, everySecond)
		verify(t, samePlay, data, replay.LayoutChanged, "the play is the same to tick 300", "deepMine.ore was named gold", "deepMine.depth is new", "onTick is gone",
			"not checked: these fields, which are gone or have a type that cannot be compared with the old one: replay_test.deepMine.")
		v := verify(t, otherPlay, data, replay.Diverged, "the play has changed", "ore  ")
		if *v.Mismatch != (replay.Mismatch{Tick: 180, Agreed: 120}) || len(v.Diff.Differences) != 1 {
			t.Errorf("got %v", v)
		}
		boastful := samePlay
		boastful.Outcome = func(*deepMine) (string, bool) { return "all the gold", true }
		verify(t, boastful, data, replay.WrongOutcome)
	}
}

func TestANewNameAloneKeepsTheChecksums(t *testing.T) {
	type renamed struct {
		ore     int64 `lockstep:"was=gold"`
		history uint64
		flash   int32
		onTick  func()
	}
	game := lockstep.Game[renamed, uint8]{
		Name: "mine", Outcome: func(r *renamed) (string, bool) { return fmt.Sprint(r.ore, " gold"), false },
		New: func(s lockstep.Setup) (*renamed, error) { return &renamed{history: s.Seed + uint64(len(s.Level))}, nil },
		Step: func(r *renamed, t *lockstep.Tick[uint8]) {
			m := mine{gold: r.ore, history: r.history}
			plainMine.Step(&m, t)
			*r = renamed{m.gold, m.history, m.flash, nil}
		},
	}
	config := replay.Config{Checksums: replay.AllChecksums}
	if v := verify(t, game, record(t, plainMine, 100, config), replay.Verified); len(v.Unchecked) > 0 {
		t.Error(v)
	}
	verify(t, game, record(t, at(30, func(m *mine) { m.flash = 1 }), 100, config), replay.Diverged, "at tick 30")
}

func TestAHookDoesNotSpoilTheKeyframesOfAnEarlierVersion(t *testing.T) {
	game := plainMine
	game.Version, game.Migrate = "2", func(m *mine, _ *state.Old, _ lockstep.Setup) error {
		m.gold += 100
		return nil
	}
	if v := verify(t, game, record(t, plainMine, 130, everySecond), replay.Verified); len(v.Unchecked) > 0 {
		t.Error(v)
	}
}

func TestUpgradeWritesWhatThisBuildWouldRecord(t *testing.T) {
	var want bytes.Buffer
	config := replay.Config{Checksums: replay.AllChecksums, KeyframeEvery: time.Second}
	recorder := must(replay.NewRecorder(&want, must(lockstep.NewSim(samePlay, mineSetup)), config))
	play(t, recorder, 0, 310)
	check(t, recorder.Close())
	old := record(t, plainMine, 310, config)
	if _, got, err := upgrade(t, samePlay, old, replay.UpgradeConfig{}); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("it is another file: %v", err)
	}
	if v, _, err := upgrade(t, otherPlay, old, replay.UpgradeConfig{}); err != nil || v.Diff.Differences[0].Path != "ore" {
		t.Errorf("got %v, %v", v, err)
	}
	v, cut, err := upgrade(t, samePlay, join(split(old)[:7]), replay.UpgradeConfig{})
	check(t, err)
	contains(t, v.String(), "not checked: the ticks after 120")
	verify(t, samePlay, cut, replay.Incomplete, "up to tick 180")
}

func TestUpgradeGoesByTheOutcomeAloneOnlyWhenAsked(t *testing.T) {
	old := record(t, plainMine, 200, replay.Config{KeyframeEvery: -1})
	_, _, err := upgrade(t, samePlay, old, replay.UpgradeConfig{})
	refused(t, err, replay.ErrNoKeyframes)
	v, upgraded, err := upgrade(t, samePlay, old, replay.UpgradeConfig{OutcomeOnly: true})
	check(t, err)
	contains(t, v.String(), "not checked: the states along the way")
	verify(t, samePlay, upgraded, replay.Verified)
	if v, _, err := upgrade(t, otherPlay, old, replay.UpgradeConfig{OutcomeOnly: true}); err != nil || v.Status != replay.WrongOutcome {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestAnExcerptUpgradesThroughTheHookAndKeepsItsPanic(t *testing.T) {
	var old bytes.Buffer
	sim := must(lockstep.NewSim(at(150, func(*mine) { panic("cave-in") }), mineSetup))
	play(t, sim, 0, 50)
	func() {
		defer func() { _ = recover() }()
		play(t, must(replay.NewRecorder(&old, sim, everySecond)), 50, 150)
	}()
	game := deepMineWith(func(_ *deepMine, tick int64) {
		if tick == 150 {
			panic("cave-in")
		}
	})
	_, _, err := upgrade(t, game, old.Bytes(), replay.UpgradeConfig{})
	refused(t, err, nil, "set Game.Migrate")
	game.Migrate = func(d *deepMine, old *state.Old, _ lockstep.Setup) error {
		d.ore = state.Take[float64](old, "gold")
		old.Drop("onTick", "flash")
		return nil
	}
	_, upgraded, err := upgrade(t, game, old.Bytes(), replay.UpgradeConfig{})
	check(t, err)
	verify(t, game, upgraded, replay.Panicked, "the recorded panic happens again at tick 150")
}

func TestOldInputsReadAnotherInputType(t *testing.T) {
	type order struct {
		Tool string
		Dig  int32
	}
	game := lockstep.Game[mine, order]{
		Name: "mine", Version: "2", New: plainMine.New, Outcome: plainMine.Outcome,
		Step: func(m *mine, t *lockstep.Tick[order]) {
			m.history = m.history*31 + uint64(t.Present+3*t.Joined+5*t.Left+7*t.Missed)
			for _, in := range t.Inputs {
				m.gold, m.history = m.gold+int64(in.Dig), m.history*31+uint64(in.Dig)
			}
		},
	}
	old := record(t, plainMine, 100, everySecond)
	_, _, err := upgrade(t, game, old, replay.UpgradeConfig{})
	refused(t, err, nil, `give the game OldInputs["1"]`)
	game.OldInputs = map[string]lockstep.OldInput[order]{"1": lockstep.InputFrom(func(dig uint8) order { return order{"pick", int32(dig)} })}
	_, upgraded, err := upgrade(t, game, old, replay.UpgradeConfig{})
	check(t, err)
	verify(t, game, old, replay.Verified)
	game.OldInputs, game.Version = nil, "3"
	verify(t, game, upgraded, replay.Verified)
	game.OldInputs = map[string]lockstep.OldInput[order]{"3": {}}
	_, err = lockstep.NewSim(game, mineSetup)
	refused(t, err, nil, "needs a new Version")
}
