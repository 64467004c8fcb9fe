package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

func TestAFileCutAtAnyByteOpensUpToItsLastChunk(t *testing.T) {
	data := record(t, plainMine, 200, replay.Config{})
	pieces := split(data)
	for size := 1; size < len(data); size++ {
		whole, ticks := 0, int64(0)
		for ; len(join(pieces[:whole+1])) <= size; whole++ {
			if pieces[whole].kind == 'T' {
				ticks = min(200, ticks+60)
			}
		}
		if _, err := parse(data[:size]); whole < 2 {
			refused(t, err, replay.ErrIncomplete, "before play begins")
		} else if v := verify(t, plainMine, data[:size], replay.Incomplete, "incomplete"); v.Tick != ticks {
			t.Fatalf("cut at %d: %v, want %d ticks", size, v, ticks)
		}
	}
	verify(t, plainMine, append(join(pieces[:3]), make([]byte, 5000)...), replay.Incomplete, "up to tick 60")
}

func TestEveryFlippedBitIsDamage(t *testing.T) {
	data := record(t, plainMine, 130, replay.Config{})
	for bit := range 8 * len(data) {
		data[bit/8] ^= 1 << (bit % 8)
		if _, err := parse(data); !errors.Is(err, replay.ErrDamaged) {
			t.Fatalf("bit %d of byte %d: %v", bit%8, bit/8, err)
		}
		data[bit/8] ^= 1 << (bit % 8)
	}
}

func TestEachBadFileHasItsOwnError(t *testing.T) {
	data := record(t, plainMine, 200, replay.Config{})
	pieces := split(data)
	end := func(n int) int { return len(join(pieces[:n])) }
	for name, c := range map[string]struct {
		data   []byte
		want   error
		phrase string
	}{
		"empty":          {nil, replay.ErrEmpty, "empty"},
		"a picture":      {[]byte("\x89PNG\r\n\x1a\n and so on"), replay.ErrNotReplay, "not a replay"},
		"newer":          {slices.Concat(data[:8], []byte{3, ^byte(3)}, data[10:]), replay.ErrNewerFormat, "update Lockstep"},
		"copied as text": {bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), replay.ErrDamaged, "as text"},
		"a chunk lost":   {slices.Concat(data[:end(3)], data[end(4):]), replay.ErrDamaged, "to play it up to tick 60"},
		"two files":      {slices.Concat(data, data), replay.ErrDamaged, "after its end"},
		"no header":      {join(pieces[1:]), replay.ErrDamaged, "out of order"},
		"a second lost":  {join(slices.Delete(slices.Clone(pieces), 3, 4)), replay.ErrDamaged, "follows tick 140"},
		"a strange kind": {join(slices.Insert(slices.Clone(pieces), 3, piece{'Q', nil})), replay.ErrDamaged, "does not belong"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := parse(c.data)
			refused(t, err, c.want, c.phrase)
		})
	}
	verify(t, plainMine, join(slices.Insert(pieces, 3, piece{'q', []byte("from a later release")})), replay.Verified)
	other := plainMine
	other.Name = "farm"
	_, err := replay.NewPlayer(other, must(parse(data)), replay.PlayConfig{})
	refused(t, err, replay.ErrOtherGame, `"mine"`, `"farm"`)
	_, err = replay.Open(t.TempDir())
	refused(t, err, replay.ErrNotReplay)
}

func TestBombsAreRefusedInLittleMemory(t *testing.T) {
	start := split(relay(t, replay.NoChecksums, 0, nil, nil))[:2]
	var packed bytes.Buffer
	z := must(zstd.NewWriter(&packed))
	for range 64 {
		must(z.Write(make([]byte, 1<<20)))
	}
	check(t, z.Close())
	ticks := func(count, size uint64, body []byte) []byte {
		return join(append(start[:2:2], piece{'T', append(binary.AppendUvarint(binary.AppendUvarint(nil, count), size), body...)}))
	}
	var fast bytes.Buffer
	must(replay.NewWriter(&fast, replay.Header{Game: "mine", Setup: lockstep.Setup{Players: 1, TickRate: 10_000}, Checksums: replay.NoChecksums}, replay.Start{}))
	endless := append(split(fast.Bytes()), slices.Repeat([]piece{{'T', append(binary.AppendUvarint(nil, 10_000), 0)}}, 10_001)...)
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"a large block":     {ticks(1, 64<<20, packed.Bytes()), replay.ErrLimit},
		"a high ratio":      {ticks(1, 8<<20, packed.Bytes()), replay.ErrLimit},
		"a false size":      {ticks(1, 1000, packed.Bytes()), replay.ErrDamaged},
		"ticks in a chunk":  {ticks(1<<40, 0, nil), replay.ErrLimit},
		"ticks in the file": {join(endless), replay.ErrLimit},
		"a large input":     {ticks(1, 0, binary.AppendUvarint([]byte{1}, 1<<40+1)), replay.ErrLimit},
		"a large chunk":     {append(join(start), 'T', 0, 0, 0, 0x7f, ^byte('T'^0x7f)), replay.ErrLimit},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		file, err := parse(c.data)
		if err == nil {
			_, err = replay.Verify(t.Context(), plainMine, file, replay.VerifyConfig{})
		}
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, c.want) || used > 4<<20 {
			t.Errorf("%s: %v, after %d bytes", name, err, used)
		}
	}
}

func TestAnEmptyWorldIsNoBomb(t *testing.T) {
	type world [4 << 20]byte
	game := lockstep.Game[world, bool]{New: func(lockstep.Setup) (*world, error) { return new(world), nil }, Step: func(*world, *lockstep.Tick[bool]) {}}
	var data bytes.Buffer
	check(t, must(replay.NewRecorder(&data, must(lockstep.NewSim(game, lockstep.Setup{})), replay.Config{})).Close())
	if v := verify(t, game, data.Bytes(), replay.Verified); data.Len() > 2*len(world{})/chunk.MaxRatio || len(v.Unchecked) > 0 {
		t.Error(data.Len(), "bytes:", v)
	}
}

func exercise(t *testing.T, game mineGame, data []byte) {
	file, err := parse(data)
	if err != nil || file.LastTick-file.FirstTick > 2000 {
		return
	}
	for frame, err := range file.Frames() {
		if err == nil && len(frame.Inputs) != file.Setup.Players {
			t.Fatalf("a frame has %d inputs", len(frame.Inputs))
		}
	}
	_, _ = file.Dump(file.LastTick)
	if v, err := replay.Verify(t.Context(), game, file, replay.VerifyConfig{}); err == nil && v.Panic != nil {
		t.Fatal(v) // the game has no panic of its own
	} else if err == nil {
		_ = v.String()
	}
	if player, err := replay.NewPlayer(game, file, replay.PlayConfig{}); err == nil {
		_, _, _ = player.SeekTo(file.LastTick), player.Step(), player.SeekTo(file.FirstTick)
	}
}

func FuzzFile(f *testing.F) {
	f.Add(record(f, plainMine, 70, replay.Config{}))
	f.Fuzz(func(t *testing.T, data []byte) { exercise(t, plainMine, data) })
}

// fuzzChunks changes one chunk and mends the CRCs, which a fuzzer could never get past by itself.
func fuzzChunks(f *testing.F, game mineGame, files ...[]byte) {
	for i, data := range files {
		for j, p := range split(data) {
			f.Add(uint8(i), uint8(j), byte(p.kind), p.payload)
		}
	}
	f.Fuzz(func(t *testing.T, file, place, kind byte, payload []byte) {
		data := files[int(file)%len(files)]
		pieces := split(data)
		pieces[int(place)%len(pieces)] = piece{chunk.Kind(kind), payload}
		exercise(t, game, joinAs(data[versionAt], pieces))
	})
}

func FuzzChunks(f *testing.F) {
	var crashed bytes.Buffer
	sim := must(lockstep.NewSim(at(45, func(*mine) { panic("boom") }), mineSetup))
	play(f, sim, 0, 15)
	panicOf(func() {
		play(f, must(replay.NewRecorder(&crashed, sim, replay.Config{Checksums: replay.AllChecksums})), 15, 45)
	})
	fuzzChunks(f, plainMine, record(f, plainMine, 70, replay.Config{}), record(f, withCallback(plainMine), 5, replay.Config{}), crashed.Bytes())
}
