package protocol

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
)

func emptyReassembly(players int) (*Log, *Reassembly) {
	log := NewLog(players, 0)
	a := NewReassembly(NewPacker(log, 0))
	return log, &a
}

func TestPartsSurviveLossDoublesAndReordering(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		log := randomLog(r, 5, 3*PartWindow, 12)
		packer, parts := NewPacker(log, 0), make([][]Part, log.Last()+1)
		for tick := int64(1); tick <= log.Last(); tick++ {
			frame, count := packer.Pack(nil, tick), 1+r.IntN(2)*r.IntN(MaxParts)
			for i := range count {
				parts[tick] = append(parts[tick], Part{tick, i, count, frame[i*len(frame)/count : (i+1)*len(frame)/count]})
			}
		}
		copied, a := emptyReassembly(5)
		for round := 0; copied.Last() < log.Last(); round++ {
			after := max(0, copied.Last()+r.Int64N(20)-10)
			datagram, previous := []byte(nil), after
			for tick := after + 1; tick <= min(after+PartWindow, log.Last()); tick++ {
				for _, part := range parts[tick] {
					if r.IntN(3) == 0 {
						datagram, previous = part.Append(datagram, previous), tick
					}
				}
			}
			last, err := a.Add(after, datagram)
			clear(datagram) // a transport reuses its buffer
			if err = errors.Join(err, a.Drain()); err != nil || last != previous || round > 1000 {
				t.Fatalf("seed %d, round %d: parts up to tick %d are read up to %d: %v", seed, round, previous, last, err)
			}
		}
		if !bytes.Equal(allFrames(copied), allFrames(log)) || a.Ahead() != 0 {
			t.Fatalf("seed %d: the copy differs, or has frames %b ahead", seed, a.Ahead())
		}
	}
}

func TestAheadHasOnlyWholeFramesWithinTheWindow(t *testing.T) {
	log, a := emptyReassembly(1)
	quiet := []byte{0, 0}
	for _, step := range []struct {
		part  Part
		last  int64
		ahead uint64
	}{
		{Part{3, 0, 1, quiet}, 0, 0b100},
		{Part{2, 1, 2, quiet[1:]}, 0, 0b100},
		{Part{PartWindow + 3, 0, 1, quiet}, 0, 0b100}, // it would take the place of tick 3
		{Part{PartWindow, 0, 1, quiet}, 0, 1<<63 | 0b100},
		{Part{1, 0, 1, quiet}, 1, 1<<62 | 0b10},
		{Part{2, 0, 2, quiet[:1]}, 3, 1 << 60},
	} {
		_, err := a.Add(step.part.Tick-1, step.part.Append(nil, step.part.Tick-1))
		if err = errors.Join(err, a.Drain()); err != nil || log.Last() != step.last || a.Ahead() != step.ahead {
			t.Fatalf("after %+v: tick %d, with %b ahead: %v", step.part, log.Last(), a.Ahead(), err)
		}
	}
}

func TestBrokenPartsAreRefused(t *testing.T) {
	for name, parts := range map[string]string{
		"cut short": "04 00", "outside its frame": "03 01 11 00", "too far on": "03 41 00 00", "two counts": "03 01 01 00 03 00 0a 00",
		"too large": "ca10" + zeros(PartSize+1), "no packed frame": "02 00",
	} {
		_, a := emptyReassembly(1)
		_, err := a.Add(0, unhex(parts))
		if err == nil {
			err = a.Drain()
		}
		if !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func FuzzParts(f *testing.F) {
	f.Add(uint8(0), unhex("12 040002fe0001010500"), unhex("06 0090c0"))
	f.Add(uint8(1), unhex("04 0000 03 03 0a 07"), unhex("03 01 01 00 03 00 09 00"))
	f.Fuzz(func(t *testing.T, after uint8, first, second []byte) {
		log, a := emptyReassembly(2)
		for i, parts := range [][]byte{first, second} {
			before := log.Last()
			_, err := a.Add(int64(after)*int64(1-i), parts)
			if err != nil || a.Drain() != nil {
				return
			}
			if log.Last() > before+PartWindow || a.Ahead()&1 != 0 {
				t.Fatalf("from tick %d to %d, with %b ahead", before, log.Last(), a.Ahead())
			}
		}
		if last, err := NewLog(2, 0).Merge(1, allFrames(log)); err != nil || last != log.Last() {
			t.Fatalf("a log of %d ticks is read up to %d: %v", log.Last(), last, err)
		}
	})
}
