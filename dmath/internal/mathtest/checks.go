package mathtest

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"runtime"
	"testing"
)

// DigestSize is the number of random arguments in a digest.
const DigestSize = 1 << 17

// Digest hashes the bits of the first DigestSize values of next.
func Digest[F Float](next func() F) uint64 {
	values := make([]F, DigestSize)
	for i := range values {
		values[i] = next()
	}
	return hash(values)
}

func hash[F Float](values []F) uint64 {
	var stream []byte
	for _, v := range values {
		stream = binary.LittleEndian.AppendUint64(stream, Bits(v))
	}
	h := fnv.New64a()
	h.Write(stream)
	return h.Sum64()
}

// Versions holds one package's functions by name.
type Versions[F Float] map[string]func(x, y F) F

// ForEach runs test for each of Functions.
func (v Versions[F]) ForEach(t *testing.T, test func(t *testing.T, f Function, version func(x, y F) F)) {
	for _, f := range Functions {
		t.Run(f.Name, func(t *testing.T) { test(t, f, v[f.Name]) })
	}
}

// CheckDigests compares the bits of every result, those of NaNs too, with want.
func (v Versions[F]) CheckDigests(t *testing.T, want map[string]uint64) {
	v.ForEach(t, func(t *testing.T, f Function, version func(x, y F) F) {
		var results []F
		for _, a := range append(Edges[F](f), Random[F](f, DigestSize)...) {
			results = append(results, version(a.X, a.Y))
		}
		if got := hash(results); got != want[f.Name] {
			t.Errorf("%s has the digest %#016x, want %#016x", f.Name, got, want[f.Name])
		}
	})
}

// CheckSpecials compares with package math wherever an argument or the result
// is a zero, an infinity or NaN. Every NaN must have the bits nan.
func (v Versions[F]) CheckSpecials(t *testing.T, nan uint64) {
	if runtime.GOARCH == "s390x" {
		t.Skip("package math's assembly gets Log10(-NaN) and Sinh(-1e30) wrong here; the digests cover these arguments")
	}
	v.ForEach(t, func(t *testing.T, f Function, version func(x, y F) F) {
		for _, x := range Specials {
			for _, y := range Specials {
				result := f.Math(x, y)
				if isOrdinary(x) && (isOrdinary(y) || !f.binary) && isOrdinary(result) {
					continue
				}
				want := Bits(F(result))
				if math.IsNaN(result) {
					want = nan
				}
				if got := version(F(x), F(y)); Bits(got) != want {
					t.Fatalf("%s(%v, %v) = %v (%#x), want %v (%#x)", f.Name, x, y, got, Bits(got), result, want)
				}
			}
		}
	})
}

// CheckSincos compares sincos with Sin and Cos on the arguments of their digests.
func (v Versions[F]) CheckSincos(t *testing.T, sincos func(F) (F, F)) {
	angles := Functions[0]
	for _, a := range append(Edges[F](angles), Random[F](angles, DigestSize)...) {
		s, c := sincos(a.X)
		if wantS, wantC := v["Sin"](a.X, 0), v["Cos"](a.X, 0); Bits(s) != Bits(wantS) || Bits(c) != Bits(wantC) {
			t.Fatalf("Sincos(%x) = %x, %x, want %x, %x", a.X, s, c, wantS, wantC)
		}
	}
}

// Sample returns as many of f's arguments as there is time to find true values for.
func Sample[F Float](f Function) []Pair[F] {
	count, edgeCount := 640, 400
	if testing.Short() {
		count, edgeCount = 32, 16
	}
	pairs, all := Random[F](f, count), Edges[F](f)
	for i := 0; i < len(all); i += len(all)/edgeCount + 1 {
		pairs = append(pairs, all[i])
	}
	return pairs
}
