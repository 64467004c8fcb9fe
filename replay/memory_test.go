package replay_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// A quarry cannot be compressed. Its log is stored first, so it shifts the rock as it grows.
type quarry struct {
	log    []int64
	rock   []byte
	dice   rand.PCG
	onTick func()
}

type quarryGame = lockstep.Game[quarry, bool]

// quarryOf returns a game that changes a byte in so many places a tick, and panics on the input true.
func quarryOf(size, changes int, callback func()) quarryGame {
	return quarryGame{
		Name: "quarry",
		New: func(lockstep.Setup) (*quarry, error) {
			q := &quarry{rock: make([]byte, size), onTick: callback}
			_, err := rand.NewChaCha8([32]byte{}).Read(q.rock)
			return q, err
		},
		Step: func(q *quarry, t *lockstep.Tick[bool]) {
			q.log = append(q.log, t.Number)
			for range changes {
				q.rock[q.dice.Uint64()%uint64(size)]++
			}
			if q.onTick != nil {
				q.onTick()
			}
			if t.Inputs[0] {
				panic("cave-in")
			}
		},
	}
}

func heapSize() int {
	runtime.GC()
	runtime.GC() // the first only moves what pools hold
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it hashes gigabytes")
	}
}

func TestACrashRecorderHoldsOneKeyframeAndItsChanges(t *testing.T) {
	skipIfShort(t)
	const size, ticks = 5_000_000, 200
	// With too little memory for one keyframe it streams, and must keep no buffer of that size.
	for maxMemory, firstTick := range map[int]int64{size * 3 / 2: 120, size / 2: 0} {
		before, game, path := heapSize(), quarryOf(size, 200, nil), ""
		recorder := must(replay.NewCrashRecorder(t.TempDir(), must(lockstep.NewSim(game, lockstep.Setup{})), replay.CrashConfig{
			Keep: time.Second, MaxMemory: maxMemory,
			OnCrash: func(written string, err error) {
				check(t, err)
				path = written
			},
		}))
		for range ticks {
			check(t, recorder.Step(false))
		}
		if used := heapSize() - before; used > 4*size {
			t.Errorf("with MaxMemory %d the heap is %.1f times the state", maxMemory, float64(used)/size)
		}
		panicOf(func() { _ = recorder.Step(true) })
		data := must(os.ReadFile(path))
		v := verify(t, game, data, replay.Panicked, "the recorded panic happens again")
		if file := must(parse(data)); file.FirstTick != firstTick || len(v.Unchecked) > 0 {
			t.Errorf("the file starts at tick %d, want %d; unchecked: %v", file.FirstTick, firstTick, v.Unchecked)
		}
	}
}

func recordQuarry(t *testing.T, game quarryGame, ticks int, config replay.Config) *replay.File {
	out := must(os.Create(filepath.Join(t.TempDir(), "quarry")))
	recorder := must(replay.NewRecorder(out, must(lockstep.NewSim(game, lockstep.Setup{})), config))
	for range ticks {
		check(t, recorder.Step(false))
	}
	check(t, recorder.Close())
	check(t, out.Close())
	file := must(replay.Open(out.Name()))
	t.Cleanup(func() { check(t, file.Close()) })
	return file
}

func TestAPlayerStaysWithinFourTimesAQuietState(t *testing.T) {
	skipIfShort(t)
	const size, ticks = 2_000_000, 2000
	for name, callback := range map[string]func(){"keyframes": nil, "a callback": func() {}} {
		game := quarryOf(size, 60, callback)
		file := recordQuarry(t, game, ticks, replay.Config{KeyframeEvery: 10 * time.Second})
		before := heapSize()
		player := must(replay.NewPlayer(game, file, replay.PlayConfig{}))
		for _, tick := range []int64{600, 550, 1800, 1799, 1190, 10} {
			check(t, player.SeekTo(tick))
			for range 100 {
				check(t, player.Step())
			}
			if used := heapSize() - before; used > 4*size || player.Mismatch() != nil {
				t.Errorf("%s: after tick %d the heap is %.1f times the state; mismatch %v", name, tick, float64(used)/size, player.Mismatch())
			}
		}
	}
}

func TestABusyStateStepsBackQuicklyWithinItsBudget(t *testing.T) {
	skipIfShort(t)
	const size, ticks, budget = 50_000, 1500, 600_000
	steps := 0
	game := quarryOf(size, 1500, func() { steps++ })
	file := recordQuarry(t, game, ticks, replay.Config{KeyframeEvery: -1})
	for memory, mostSteps := range map[int]int{0: 300, budget: 2400} {
		before := heapSize()
		player := must(replay.NewPlayer(game, file, replay.PlayConfig{Memory: memory}))
		check(t, player.SeekTo(ticks))
		steps = 0
		for back := range int64(200) {
			check(t, player.SeekTo(ticks-1-back))
		}
		if steps > mostSteps {
			t.Errorf("with Memory %d, 200 steps back took %d Steps", memory, steps)
		}
		if used := heapSize() - before; memory > 0 && used > memory+2*size+400_000 {
			t.Errorf("with Memory %d the heap has %d bytes", memory, used)
		}
		runtime.KeepAlive(player)
	}
}
