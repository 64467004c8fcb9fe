package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

var errDiskFull = errors.New("the disk is full")

type smallDisk struct {
	bytes.Buffer
	room int
}

func (d *smallDisk) Write(p []byte) (int, error) {
	n, _ := d.Buffer.Write(p[:min(len(p), d.room-d.Len())])
	if n < len(p) {
		return n, errDiskFull
	}
	return n, nil
}

func TestAFailedWriteNeverStopsTheGame(t *testing.T) {
	for _, room := range []int{0, 900} {
		disk, sim := &smallDisk{room: room}, must(lockstep.NewSim(plainMine, mineSetup))
		recorder := must(replay.NewRecorder(disk, sim, replay.Config{}))
		if play(t, recorder, 0, 2000); sim.Tick() != 2000 {
			t.Error("the game stopped at tick", sim.Tick())
		}
		refused(t, recorder.Err(), errDiskFull, "incomplete")
		refused(t, recorder.Close(), errDiskFull)
		if room > 0 {
			verify(t, plainMine, disk.Bytes(), replay.Incomplete)
		}
	}
}

func TestAKilledGameLosesLessThanASecond(t *testing.T) {
	var data bytes.Buffer
	recorder := must(replay.NewRecorder(&data, must(lockstep.NewSim(plainMine, mineSetup)), replay.Config{}))
	for tick := range int64(700) {
		if file := must(parse(data.Bytes())); tick-file.LastTick >= 60 || file.Complete {
			t.Fatalf("at tick %d the file has %d", tick, file.LastTick)
		}
		play(t, recorder, tick, tick+1)
	}
}

func TestWhatCannotBeRecordedEndsTheRecordingOnly(t *testing.T) {
	var data bytes.Buffer
	sim := must(lockstep.NewSim(plainMine, mineSetup))
	recorder := must(replay.NewRecorder(&data, sim, replay.Config{}))
	play(t, recorder, 0, 10)
	refused(t, recorder.StepFrame(lockstep.Frame[uint8]{Left: lockstep.SlotsOf(2)}), nil, "cannot leave")
	check(t, recorder.Err())
	check(t, sim.Step())
	play(t, recorder, 11, 15)
	refused(t, recorder.Close(), nil, "without the Recorder")
	verify(t, plainMine, data.Bytes(), replay.Incomplete, "up to tick 10")

	chat := lockstep.Game[int, string]{New: func(lockstep.Setup) (*int, error) { return new(0), nil }, Step: func(*int, *lockstep.Tick[string]) {}}
	talk := must(replay.NewRecorder(io.Discard, must(lockstep.NewSim(chat, lockstep.Setup{})), replay.Config{}))
	check(t, talk.Step(string(make([]byte, replay.MaxInputSize))))
	refused(t, talk.Err(), replay.ErrLimit, "slot 0")

	unsaved := must(lockstep.NewSim(withCallback(plainMine), mineSetup))
	play(t, unsaved, 0, 1)
	_, err := replay.NewRecorder(io.Discard, unsaved, replay.Config{})
	refused(t, err, nil, "record from tick 0")
	_, err = replay.NewWriter(io.Discard, replay.Header{Setup: lockstep.Setup{Players: 65, TickRate: 60}}, replay.Start{})
	refused(t, err, replay.ErrLimit, "65 players")
}

func TestAnHourOfTwoPlayersFitsIn300KB(t *testing.T) {
	r := dice(3)
	var values [16][]byte
	for i := range values {
		values[i] = binary.LittleEndian.AppendUint32(nil, r.Uint32())
	}
	var data bytes.Buffer
	w := must(replay.NewWriter(&data, replay.Header{Setup: lockstep.Setup{Players: 2, TickRate: 60}}, replay.Start{}))
	var held [2]int
	for range 3600 * 60 {
		for slot := range held {
			if r.IntN(10) == 0 {
				held[slot] = (held[slot] + 1 + r.IntN(15)) % 16
			}
		}
		check(t, w.WriteTick(lockstep.Frame[[]byte]{Inputs: [][]byte{values[held[0]], values[held[1]]}}, r.Uint64()))
	}
	if check(t, w.Finish(nil)); data.Len() > 300_000 {
		t.Fail()
	}
	t.Log(data.Len(), "bytes")
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// staysFlat calls run twice, and fails if the second, longer, stretch leaves more memory in use.
func staysFlat(t *testing.T, what string, run func(from, to int64)) {
	t.Helper()
	run(0, 5000)
	before := liveHeap()
	run(5000, 100_000)
	if grown := liveHeap() - before; grown > 32<<10 {
		t.Errorf("%s grew by %d bytes", what, grown)
	}
	runtime.KeepAlive(run)
}

func flatFromEndToEnd(t *testing.T, game mineGame, config replay.Config) {
	out := must(os.Create(filepath.Join(t.TempDir(), "long")))
	recorder := must(replay.NewRecorder(out, must(lockstep.NewSim(game, mineSetup)), config))
	staysFlat(t, "recording", func(from, to int64) { play(t, recorder, from, to) })
	check(t, errors.Join(recorder.Close(), out.Close()))
	file := must(replay.Open(out.Name()))
	var heap []int64
	v := must(replay.Verify(t.Context(), game, file, replay.VerifyConfig{OnTick: func(tick int64) {
		if tick == 5000 || tick == 100_000 {
			heap = append(heap, liveHeap())
		}
	}}))
	if check(t, file.Close()); !v.OK() || heap[1]-heap[0] > 32<<10 {
		t.Errorf("verifying grew by %d bytes: %v", heap[1]-heap[0], v)
	}
}

func TestMemoryIsFlat(t *testing.T) {
	flatFromEndToEnd(t, plainMine, replay.Config{Checksums: replay.AllChecksums})
	for _, game := range []mineGame{plainMine, withCallback(plainMine)} {
		recorder := must(replay.NewCrashRecorder(t.TempDir(), must(lockstep.NewSim(game, mineSetup)), replay.CrashConfig{Keep: 10 * time.Second}))
		staysFlat(t, "a crash recorder", func(from, to int64) { play(t, recorder, from, to) })
		check(t, recorder.Close())
	}
}

func TestRecordingATickAllocatesNothing(t *testing.T) {
	quiet := plainMine
	quiet.Step = func(m *mine, t *lockstep.Tick[uint8]) { m.gold += int64(t.Inputs[0]) }
	recorder := must(replay.NewRecorder(io.Discard, must(lockstep.NewSim(quiet, mineSetup)), replay.Config{KeyframeEvery: -1}))
	dug := uint8(0)
	if n := testing.AllocsPerRun(1000, func() { dug++; _ = recorder.Step(dug/16, 1) }); n > 0 {
		t.Error(n, "allocations a tick")
	}
}
