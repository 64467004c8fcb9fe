package delta_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/replay/internal/delta"
)

func noise(r *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func roundTrip(t *testing.T, base, target []byte) (size int) {
	t.Helper()
	d := delta.Make(base, target)
	if got, err := delta.Apply(base, d, len(target)); err != nil || !bytes.Equal(got, target) {
		t.Fatalf("%d bytes came back as %d others: %v", len(target), len(got), err)
	}
	return len(d)
}

func TestADeltaIsAsLargeAsTheEdits(t *testing.T) {
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 0))
		base := noise(r, 100_000)
		target, allowed := slices.Clone(base), 16
		for range r.IntN(40) {
			at, n := r.IntN(len(target)-500), r.IntN(500)
			switch r.IntN(4) {
			case 0:
				target[at]++
			case 1:
				target, allowed = slices.Insert(target, at, noise(r, n)...), allowed+n
			case 2:
				target = slices.Delete(target, at, at+n)
			case 3:
				target = slices.Concat(target[at:], target[:at])
			}
			allowed += 32
		}
		if size := roundTrip(t, base, target); size > allowed {
			t.Errorf("seed %d: the delta has %d bytes, want at most %d", seed, size, allowed)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	text := noise(rand.New(rand.NewPCG(1, 0)), 400)
	f.Add(text, slices.Concat(text[200:], text[:150]))
	f.Add(text[:10], text)
	f.Add([]byte{}, make([]byte, 100))
	f.Add(text, []byte{})
	f.Fuzz(func(t *testing.T, base, target []byte) { roundTrip(t, base, target) })
}

func FuzzApply(f *testing.F) {
	base := []byte("the same words, with a few of them changed")
	f.Add(delta.Make(base, bytes.ToUpper(base[:4])), uint16(4))
	f.Add(delta.Make(base, base), uint16(len(base)))
	f.Add([]byte{0, 9, 99}, uint16(9))
	f.Fuzz(func(t *testing.T, d []byte, size uint16) {
		if got, err := delta.Apply(base, d, int(size)); err == nil && len(got) != int(size) {
			t.Errorf("got %d bytes, want %d", len(got), size)
		}
	})
}

func BenchmarkMake(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 0))
	base := noise(r, 10<<20)
	edited := slices.Concat(noise(r, 1000), base)
	for range 10_000 {
		edited[r.IntN(len(edited))]++
	}
	for name, target := range map[string][]byte{"edited": edited, "unrelated": noise(r, len(base))} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(target)))
			for b.Loop() {
				delta.Make(base, target)
			}
		})
	}
}
