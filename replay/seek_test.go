package replay_test

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/paged"
	"github.com/lockstep/lockstep/replay"
)

var checksumLevels = map[string]replay.ChecksumLevel{"chained": replay.ChainedChecksums, "all": replay.AllChecksums, "none": replay.NoChecksums}

func playerOf(t *testing.T, game mineGame, ticks int64, config replay.Config) *replay.Player[mine, uint8] {
	return must(replay.NewPlayer(game, must(parse(record(t, game, ticks, config))), replay.PlayConfig{}))
}

// checksumsOf plays a game from the start.
func checksumsOf(t *testing.T, game mineGame, ticks int64) (sums []uint64) {
	sim := must(lockstep.NewSim(game, mineSetup))
	for tick := range ticks + 1 {
		sums = append(sums, sim.Checksum())
		play(t, sim, tick, tick+1)
	}
	return sums
}

func TestSteppingBackIsQuickWithACallback(t *testing.T) {
	const ticks = 20_000
	steps := 0
	game := withCallback(mineWith(func(*mine, *lockstep.Tick[uint8]) { steps++ }))
	want := checksumsOf(t, game, ticks)
	for name, level := range checksumLevels {
		player := playerOf(t, game, ticks, replay.Config{Checksums: level, KeyframeEvery: -1})
		seek := func(tick int64, most int) {
			t.Helper()
			steps = 0
			if check(t, player.SeekTo(tick)); steps > most || player.Sim().Checksum() != want[tick] || player.Mismatch() != nil {
				t.Fatalf("%s: a seek to %d took %d Steps, want at most %d; mismatch %v", name, tick, steps, most, player.Mismatch())
			}
		}
		seek(ticks-1000, ticks)
		seek(ticks-1001, 0)
		for range 1000 {
			check(t, player.Step())
		}
		total := 0
		for back := range int64(1000) {
			seek(ticks-2-back, 16+int(back)/4)
			total += steps
		}
		if total > 3000 {
			t.Errorf("%s: 1,000 steps back took %d Steps", name, total)
		}
		for r := dice(1); total < 20_000; total += steps + 100 {
			seek(r.Int64N(ticks), ticks/16)
		}
	}
}

func TestAPlayerWithNoMemoryNeverRestores(t *testing.T) {
	game := withCallback(plainMine)
	game.Restored = func(*mine) { t.Error("it restored") }
	player := must(replay.NewPlayer(game, must(parse(record(t, game, 100, replay.Config{}))), replay.PlayConfig{Memory: -1}))
	check(t, player.SeekTo(100))
	check(t, player.SeekTo(99))
}

func TestARewindGivesTheFrameAndEffectsAgain(t *testing.T) {
	player := playerOf(t, plainMine, 200, replay.Config{})
	frames := []lockstep.Frame[uint8]{{}}
	for range 200 {
		check(t, player.Step())
		frame := player.Frame()
		frame.Inputs = slices.Clone(frame.Inputs)
		frames = append(frames, frame)
		player.Sim().Effects(nil)
	}
	for tick := int64(199); tick > 0; tick-- {
		if check(t, player.SeekTo(tick)); !reflect.DeepEqual(player.Frame(), frames[tick]) {
			t.Fatalf("tick %d has the frame %v, want %v", tick, player.Frame(), frames[tick])
		}
		check(t, player.Step())
		if effects := player.Sim().Effects(nil); len(effects) != 1 || effects[0].Tick != tick+1 || !reflect.DeepEqual(player.Frame(), frames[tick+1]) {
			t.Fatalf("tick %d has the effects %v and the frame %v", tick+1, effects, player.Frame())
		}
	}
}

// capturing returns a game whose callback counts ticks in a variable that no restore brings back.
func capturing(use func(m *mine, count int64)) mineGame {
	game := mineWith(func(m *mine, _ *lockstep.Tick[uint8]) { m.onTick() })
	game.New = func(lockstep.Setup) (*mine, error) {
		m, count := &mine{}, int64(0)
		m.onTick = func() {
			count++
			use(m, count)
		}
		return m, nil
	}
	return game
}

func TestASeekIsRightWhereARestoreIsNot(t *testing.T) {
	const ticks = 700
	for name, use := range map[string]func(*mine, int64){
		"always": func(m *mine, count int64) { m.gold += count },
		"rarely": func(m *mine, count int64) { m.gold += count % 97 / 96 },
		"heals":  func(m *mine, count int64) { m.flash = int32(count % 97 / 96) },
		"panics": func(_ *mine, count int64) { _ = make([]bool, ticks+2)[count] },
	} {
		game := capturing(use)
		want := checksumsOf(t, game, ticks)
		for levelName, level := range checksumLevels {
			file := must(parse(record(t, game, ticks, replay.Config{Checksums: level})))
			for seed := range uint64(10) {
				player, r := must(replay.NewPlayer(game, file, replay.PlayConfig{})), dice(seed)
				for range 12 {
					tick := min(max(player.Sim().Tick()+r.Int64N(200)-70, 0), ticks)
					if check(t, player.SeekTo(tick)); player.Sim().Checksum() != want[tick] {
						t.Fatalf("%s, %s checksums, seed %d: the state at tick %d is wrong", name, levelName, seed, tick)
					}
					for range min(r.Int64N(40), ticks-tick) {
						check(t, player.Step())
						// Two bits a tick can miss a difference for a moment.
						if now := player.Sim().Tick(); player.Sim().Checksum() != want[now] && (level != replay.ChainedChecksums || now%60 == 0) {
							t.Fatalf("%s, %s checksums, seed %d: the state after the Step to %d is wrong", name, levelName, seed, now)
						}
					}
				}
				if player.Mismatch() != nil {
					t.Fatalf("%s, %s checksums, seed %d: a false mismatch %v", name, levelName, seed, player.Mismatch())
				}
			}
		}
	}
}

func TestATrueMismatchIsFoundAfterARestore(t *testing.T) {
	steps := 0
	patched := withCallback(mineWith(func(m *mine, t *lockstep.Tick[uint8]) {
		if steps++; t.Number == 500 {
			m.gold++
		}
	}))
	player := must(replay.NewPlayer(patched, must(parse(record(t, withCallback(plainMine), 1000, replay.Config{Checksums: replay.AllChecksums}))), replay.PlayConfig{}))
	for _, tick := range []int64{400, 399, 900, 899} {
		steps = 0
		check(t, player.SeekTo(tick))
	}
	if got := player.Mismatch(); got == nil || *got != (replay.Mismatch{Tick: 500, Agreed: 499}) || steps > 0 {
		t.Errorf("the mismatch is %v, and a step back took %d Steps", got, steps)
	}
}

func TestARecordedPanicComesAgainAfterARewind(t *testing.T) {
	data, _ := crash(t, mineWith(caveIn), replay.CrashConfig{})
	player := must(replay.NewPlayer(mineWith(caveIn), must(parse(data)), replay.PlayConfig{}))
	for _, tick := range []int64{9990, 9989, 9999} {
		check(t, player.SeekTo(tick))
	}
	if panicOf(func() { _ = player.Step() }) == nil {
		t.Error("the tick did not panic")
	}
	if check(t, player.SeekTo(9999)); player.Sim().State().gold < 0 {
		t.Error("the spoilt state stayed")
	}
}

func TestAPagedArrayIsRightAfterSeeksAndACrash(t *testing.T) {
	type field struct{ cells *paged.Array[int64] }
	const size, ticks = 50_000, 300
	game := lockstep.Game[field, bool]{
		New: func(lockstep.Setup) (*field, error) { return &field{paged.NewArray[int64](size)}, nil },
		Step: func(f *field, t *lockstep.Tick[bool]) {
			*f.cells.Edit(int(t.Number * 7919 % size)) += t.Number
			if t.Inputs[0] {
				panic("blight")
			}
		},
	}
	var file *replay.File
	sim := must(lockstep.NewSim(game, lockstep.Setup{}))
	recorder := must(replay.NewCrashRecorder(t.TempDir(), sim, replay.CrashConfig{
		Keep: 4 * time.Second, OnCrash: func(path string, err error) { file = must(parse(must(os.ReadFile(must(path, err))))) },
	}))
	want := []uint64{sim.Checksum()}
	for range ticks {
		check(t, recorder.Step(false))
		want = append(want, sim.Checksum())
	}
	if panicOf(func() { _ = recorder.Step(true) }); sim.Checksum() != want[ticks] {
		t.Error("the write of the tick that panicked stayed")
	}
	player, r := must(replay.NewPlayer(game, file, replay.PlayConfig{})), dice(3)
	for range 100 {
		tick := min(max(player.Sim().Tick()+r.Int64N(100)-40, 0), ticks)
		if check(t, player.SeekTo(tick)); player.Sim().Checksum() != want[tick] || player.Mismatch() != nil {
			t.Fatalf("the state at tick %d is wrong; mismatch %v", tick, player.Mismatch())
		}
	}
}

func TestSteppingBackRebuildsACacheThatOnlyLoadedKnows(t *testing.T) {
	type world struct {
		n     int
		shown int `lockstep:"-"`
	}
	game := lockstep.Game[world, bool]{
		New:    func(lockstep.Setup) (*world, error) { return new(world), nil },
		Step:   func(w *world, _ *lockstep.Tick[bool]) { w.n, w.shown = w.n+1, w.shown+1 },
		Loaded: func(w *world, _ lockstep.Setup) error { w.shown = w.n; return nil },
	}
	var file bytes.Buffer
	r := must(replay.NewRecorder(&file, must(lockstep.NewSim(game, lockstep.Setup{})), replay.Config{}))
	for range 1000 {
		_ = r.Step()
	}
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	p := must(replay.NewPlayer(game, must(replay.NewFile(bytes.NewReader(file.Bytes()), int64(file.Len()))), replay.PlayConfig{}))
	if err := errors.Join(p.SeekTo(900), p.SeekTo(899)); err != nil || p.Sim().State().shown != 899 {
		t.Errorf("%v: the cache holds %d", err, p.Sim().State().shown)
	}
}
