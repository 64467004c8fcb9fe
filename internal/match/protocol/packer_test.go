package protocol

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep"
)

func logOf(ticks ...[]string) *Log {
	log := NewLog(len(ticks[0]), 0)
	for _, inputs := range ticks {
		var frame lockstep.Frame[[]byte]
		for _, input := range inputs {
			frame.Inputs = append(frame.Inputs, unhex(input))
		}
		log.Add(&frame)
	}
	return log
}

// randomLog has joins, leaves and misses, and inputs that stay, drift, jump and change their size.
func randomLog(r *rand.Rand, players, ticks, maxSize int) *Log {
	log := NewLog(players, 0)
	for range ticks {
		frame := lockstep.Frame[[]byte]{Inputs: log.Tail.Clone().Inputs}
		for slot, input := range frame.Inputs {
			switch roll, present := r.IntN(20), log.Tail.Present.Has(slot); {
			case !present && roll < 10:
			case present && roll == 0:
				frame.Left |= 1 << slot
			case present && roll == 1:
				frame.Missed |= 1 << slot
			case !present || roll < 4 || len(input) == 0:
				frame.Joined |= lockstep.Slots(bit(!present)) << slot
				frame.Inputs[slot] = noise(r, r.IntN(maxSize+1))
			case roll < 6:
				frame.Inputs[slot] = noise(r, len(input))
			case roll < 16:
				input[0] += byte(slot + r.IntN(3))
				input[r.IntN(len(input))] -= byte(r.IntN(2))
			}
		}
		log.Add(&frame)
	}
	return log
}

func noise(r *rand.Rand, size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func allFrames(log *Log) []byte {
	frames, _ := log.After(Cursor{}, MaxLogSize)
	return frames
}

// The example of docs/protocol.md.
var packedExample = [][]string{{"fe00", "05"}, {"ff00", "05"}, {"0101", "04"}, {"0101", "44"}}

func TestPackedFramesKeepTheirBytes(t *testing.T) {
	log, copied := logOf(packedExample...), NewLog(2, 0)
	packer, unpacker := NewPacker(log, 0), NewPacker(copied, 0)
	for i, want := range []string{
		"04 0002fe00 010105 00", // both have new sizes
		"00 90c0",               // 10 0, 1 000 011, 0
		"00 e868",               // 11 10, 1 000 011 010, 0
		"00 5f00",               // 0 10, 1 111 10000000
	} {
		if got := packer.Pack(nil, int64(i+1)); !bytes.Equal(got, unhex(want)) {
			t.Errorf("tick %d is %x, want %s", i+1, got, want)
		}
		frame, err := unpacker.Unpack(unhex(want))
		if err == nil {
			_, err = copied.Merge(int64(i+1), frame)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(allFrames(copied), allFrames(log)) {
		t.Errorf("they unpack to %x, want %x", allFrames(copied), allFrames(log))
	}
}

func TestFramesSurvivePackingAmongPlainOnes(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		players := []int{1, 2, 7, 33, lockstep.MaxPlayers}[seed%5]
		log, copied := randomLog(r, players, 80, 1+r.IntN(24)), NewLog(players, 0)
		packer, unpacker := NewPacker(log, 0), NewPacker(copied, 0)
		for at := (Cursor{}); at.Tick < log.Last(); {
			var plain []byte
			plain, at = log.After(at, 0)
			if r.IntN(4) > 0 {
				if got, err := unpacker.Unpack(packer.Pack([]byte{9}, at.Tick)[1:]); err != nil || !bytes.Equal(got, plain) {
					t.Fatalf("seed %d, tick %d: %x comes back as %x, %v", seed, at.Tick, plain, got, err)
				}
			}
			if _, err := copied.Merge(at.Tick, plain); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestSmoothAnalogInputsPackToAThird(t *testing.T) {
	const players, ticks = 32, 50
	log, r, packed := NewLog(players, 0), rand.New(rand.NewPCG(1, 0)), 0
	packer := NewPacker(log, 0)
	for tick := 1; tick <= ticks; tick++ {
		var frame lockstep.Frame[[]byte]
		for slot := range players {
			x, y := uint16(tick*(300+slot)+r.IntN(3)), uint16(-tick*(70+slot))
			frame.Inputs = append(frame.Inputs, binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(nil, x), y))
		}
		log.Add(&frame)
		packed += len(packer.Pack(nil, log.Last()))
	}
	if plain := len(allFrames(log)); packed > plain/3 {
		t.Errorf("%d bytes pack to %d", plain, packed)
	}
}

func TestBrokenPackedFramesAreRefused(t *testing.T) {
	for name, packed := range map[string]string{
		"empty": "", "no bits": "00", "cut short": "00 5f", "an input given twice": "02 000107 80",
		"a join of a taken slot": "01 010000 00", "an input of a missed slot": "03 000001 000107 00", "no such slot": "02 050107 00",
	} {
		if frame, err := NewPacker(logOf(packedExample...), 0).Unpack(unhex(packed)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gives %x, %v", name, frame, err)
		}
	}
}

// Whatever unpacks must go on the log, and survive being packed again.
func FuzzUnpack(f *testing.F) {
	for _, packed := range []string{"00 90c0", "00 e868", "00 5f00", "04 0002fe00 010105 00", "01 000200 90c0"} {
		f.Add(unhex(packed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		log, twin := logOf(packedExample...), logOf(packedExample...)
		frame, err := NewPacker(log, 0).Unpack(data)
		if err != nil {
			return
		}
		next := log.Last() + 1
		if last, err := log.Merge(next, frame); err != nil || last != next {
			t.Fatalf("%x reaches tick %d: %v", frame, last, err)
		}
		if frame, err = NewPacker(twin, 0).Unpack(NewPacker(log, 0).Pack(nil, next)); err == nil {
			_, err = twin.Merge(next, frame)
		}
		for slot, input := range log.Tail.Inputs {
			if err != nil || !bytes.Equal(twin.Tail.Inputs[slot], input) || twin.Tail.Present != log.Tail.Present {
				t.Fatalf("%+v comes back as %+v, %v", log.Tail, twin.Tail, err)
			}
		}
	})
}
