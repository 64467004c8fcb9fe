package replay_test

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

var caveInLine int

// caveIn panics only on an input of the last tick, and only after it has spoilt the state.
func caveIn(m *mine, t *lockstep.Tick[uint8]) {
	if t.Number == 10_000 && t.Inputs[0] == 3 {
		m.gold = -1
		_, _, caveInLine, _ = runtime.Caller(0)
		_ = t.Inputs[t.Inputs[0]]
	}
}

func crash(t *testing.T, game mineGame, config replay.CrashConfig) (data []byte, sim *lockstep.Sim[mine, uint8]) {
	config.OnCrash = func(path string, err error) {
		check(t, err)
		data = must(os.ReadFile(path))
	}
	sim = must(lockstep.NewSim(game, mineSetup))
	recorder := must(replay.NewCrashRecorder(t.TempDir(), sim, config))
	if _, passedOn := panicOf(func() { play(t, recorder, 0, 10_000) }).(runtime.Error); !passedOn {
		t.Fatal("the panic was swallowed")
	}
	check(t, recorder.Close())
	v := verify(t, game, data, replay.Panicked, "the recorded panic happens again at tick 10000: runtime error: index out of range [3]")
	for _, p := range []*replay.Panic{v.Panic, v.RecordedPanic} {
		if top := p.Stack[0]; top.Line != caveInLine+1 || !strings.HasSuffix(top.File, "crash_test.go") || len(p.Stack) > 3 {
			t.Errorf("the stack is %v", p.Stack)
		}
	}
	return data, sim
}

func TestAPanicIsReproducedFromItsCrashFile(t *testing.T) {
	data, sim := crash(t, mineWith(caveIn), replay.CrashConfig{Keep: 10 * time.Second})
	file := must(parse(data))
	if kept := file.LastTick - file.FirstTick; file.LastTick != 9999 || kept < 600 || kept > 900 || sim.State().gold < 0 {
		t.Errorf("the file has ticks %d to %d, and the game %d gold", file.FirstTick, file.LastTick, sim.State().gold)
	}
	unsteppable := mineWith(func(*mine, *lockstep.Tick[uint8]) { panic("stepped") })
	player := must(replay.NewPlayer(unsteppable, file, replay.PlayConfig{}))
	if check(t, player.SeekTo(9999)); player.Sim().Checksum() != sim.Checksum() {
		t.Error("the last good state is not in the file")
	}
	if panicOf(func() { _ = player.Step() }) != "stepped" {
		t.Error("the player did not go on to the tick that panicked")
	}
	refused(t, player.Step(), nil, "SeekTo")
	verify(t, plainMine, data, replay.Excerpt, "tick 10000 panicked when it was recorded, and does not now")
	if v := verify(t, at(9990, func(*mine) { panic("other") }), data, replay.Panicked); v.Reproduced() {
		t.Error(v)
	}
}

func TestAStateThatCannotBeEncodedIsStreamedAndDumped(t *testing.T) {
	lateCallback := mineWith(func(m *mine, t *lockstep.Tick[uint8]) {
		if caveIn(m, t); t.Number == 5000 {
			m.onTick = func() {}
		}
	})
	for game, latestStart := range map[*mineGame]int64{new(withCallback(mineWith(caveIn))): 0, &lateCallback: 4999} {
		data, sim := crash(t, *game, replay.CrashConfig{})
		file := must(parse(data))
		if dump := must(file.Dump(9999)); file.FirstTick > latestStart || dump == nil || !dump.Diff(sim.Capture(), 1).Empty() {
			t.Errorf("the file starts at tick %d, with the dump %v", file.FirstTick, dump)
		}
	}
}

func TestACrashRecorderKeepsToItsMemory(t *testing.T) {
	data, _ := crash(t, mineWith(caveIn), replay.CrashConfig{MaxMemory: 3000})
	if file := must(parse(data)); file.LastTick-file.FirstTick >= 1800 {
		t.Error("it kept from tick", file.FirstTick)
	}
	if data, _ = crash(t, mineWith(caveIn), replay.CrashConfig{MaxMemory: 100}); must(parse(data)).FirstTick != 0 {
		t.Error("it did not stream what it could not hold")
	}
}

func TestNoPanicLeavesNoFile(t *testing.T) {
	for _, game := range []mineGame{plainMine, withCallback(plainMine)} {
		dir := t.TempDir()
		recorder := must(replay.NewCrashRecorder(dir, must(lockstep.NewSim(game, mineSetup)), replay.CrashConfig{}))
		play(t, recorder, 0, 100)
		if check(t, recorder.Close()); len(must(os.ReadDir(dir))) > 0 {
			t.Error("a file was left")
		}
	}
}

func TestACrashFileThatCannotBeWrittenIsReported(t *testing.T) {
	var reported error
	dir := t.TempDir() + "/crashes"
	sim := must(lockstep.NewSim(at(3, func(*mine) { panic("boom") }), mineSetup))
	recorder := must(replay.NewCrashRecorder(dir, sim, replay.CrashConfig{OnCrash: func(_ string, err error) { reported = err }}))
	check(t, os.Remove(dir))
	if panicOf(func() { play(t, recorder, 0, 3) }) != "boom" {
		t.Error("the panic was lost")
	}
	refused(t, reported, os.ErrNotExist)
}
