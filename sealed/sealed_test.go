package sealed_test

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"math"
	"math/big"
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/sealed"
)

func inHook(seed uint64, tick int64, hook func()) {
	match := new(seal.Match)
	match.Seed(seed)
	defer match.Enter(seed, tick, 60, nil).Leave()
	hook()
}

func TestTheMatchFollowsTheSpecification(t *testing.T) {
	const seed = 1<<28 + 5
	key := sha256.Sum256([]byte("\x05\x00\x00\x10\x00\x00\x00\x00lockstep/sealed"))
	want := rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])))
	a, b := new(1), new(2)
	inHook(seed, 61, func() {
		if sealed.V2IntN(1000) != want.IntN(1000) || sealed.V1Int63() != int64(want.Uint64()>>1) || sealed.V2Uint() != uint(uint32(want.Uint64())) {
			t.Error("the draws are not those of the stream")
		}
		if got := sealed.Now(); got != time.Date(2020, 1, 1, 0, 0, 6, 16_666_666, time.UTC) {
			t.Error(got)
		}
		if got := []uintptr{sealed.Address(b), sealed.Address(a), sealed.Address(b), sealed.Address[int](nil)}; !slices.Equal(got, []uintptr{16, 32, 16, 0}) {
			t.Error(got)
		}
	})
}

func TestOnlyTheHookSeesTheMatch(t *testing.T) {
	ask, answer := make(chan bool), make(chan time.Time)
	answerOnce := func() { <-ask; answer <- sealed.Now() }
	go answerOnce()
	inHook(0, 0, func() {
		if ask <- true; (<-answer).Year() == 2020 {
			t.Error("another goroutine has the match's time")
		}
		go answerOnce()
	})
	if ask <- true; (<-answer).Year() == 2020 || sealed.Now().Year() == 2020 {
		t.Error("the match's time outlasts its hook")
	}
}

func TestConversionsAgreeWithExactArithmetic(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	values := []float64{0, -0.9, 0x1p63, -0x1p63, 0x1p64, math.Inf(1), math.Inf(-1)}
	for range 5000 {
		values = append(values, math.Ldexp(dice.Float64()*2-1, dice.IntN(70)))
	}
	clamped := func(x float64, most uint64) uint64 {
		n, _ := big.NewFloat(max(-0x1p63, min(x, 0x1p65))).Int(nil)
		if n.Cmp(new(big.Int).SetUint64(most)) > 0 {
			return most
		}
		return n.And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	}
	for _, x := range values {
		signed, unsigned := clamped(x, math.MaxInt64), clamped(x, math.MaxUint64)
		if sealed.Int[int64](x) != int64(signed) || sealed.Int[int16](x) != int16(signed) || sealed.Uint[uint64](x) != unsigned ||
			sealed.Uint[uint32](x) != uint32(unsigned) || sealed.Convert[uint8](x) != uint8(unsigned) || sealed.Convert[int32](x) != int32(signed) {
			t.Fatal(x)
		}
	}
	if sealed.Int[int32](math.NaN()) != 0 || sealed.Uint[uint64](float32(math.NaN())) != 0 || sealed.Convert[int8](300) != 44 {
		t.Error("a NaN, or an integer")
	}
}

// Package math is within one unit in the last place.
func TestFunctionsAreCloseToTheStandardOnes(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	xs := []float64{0, 1, -1, 2, math.Inf(1), math.Inf(-1), math.NaN(), 1e300, 5e-324, -800}
	for range 5000 {
		xs = append(xs, math.Ldexp(dice.Float64()*2-1, dice.IntN(50)-40), 1+math.Ldexp(dice.Float64(), dice.IntN(80)-40))
	}
	for name, pair := range map[string][2]func(float64) float64{
		"Log1p": {sealed.Log1p, math.Log1p}, "Expm1": {sealed.Expm1, math.Expm1},
		"Asinh": {sealed.Asinh, math.Asinh}, "Acosh": {sealed.Acosh, math.Acosh}, "Atanh": {sealed.Atanh, math.Atanh},
	} {
		for _, x := range xs {
			got, want := pair[0](x), pair[1](x)
			if apart := int64(math.Float64bits(got) - math.Float64bits(want)); max(apart, -apart) > 4 && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("%s(%g) = %g, want %g", name, x, got, want)
			}
		}
	}
	for range 2000 {
		z, power := complex(dice.NormFloat64(), dice.NormFloat64()), complex(dice.NormFloat64(), dice.NormFloat64())
		for i, pair := range [][2]complex128{
			{sealed.ComplexSqrt(z), cmplx.Sqrt(z)}, {sealed.ComplexExp(z), cmplx.Exp(z)}, {sealed.ComplexLog(z), cmplx.Log(z)},
			{sealed.ComplexPow(z, power), cmplx.Pow(z, power)}, {sealed.ComplexRect(sealed.ComplexPolar(z)), z},
		} {
			if !(cmplx.Abs(pair[0]-pair[1]) <= 1e-13*cmplx.Abs(pair[1])) {
				t.Errorf("function %d of %v: %v", i, z, pair)
			}
		}
	}
}

func TestALoopKeepsGosRules(t *testing.T) {
	m := map[float64]string{3: "c", 1: "a", 2: "b", math.NaN(): "n", 4: "d"}
	var seen string
	for k, v := range sealed.MapsAll("", m) {
		if seen += v; k == 1 {
			delete(m, 2)
			m[3], m[3.5] = "C", "new"
		}
	}
	if seen != "aCdn" {
		t.Error(seen)
	}
}

func TestKeysOfEveryKindHaveAnOrder(t *testing.T) {
	type pair struct {
		on bool
		at [2]int8
	}
	want := []any{nil, reflect.TypeFor[bool](), reflect.TypeFor[int](), 1 + 2i, 2 + 1i, -4, 3, pair{false, [2]int8{5, 1}}, pair{true, [2]int8{1, 1}}, pair{true, [2]int8{1, 2}}, "a", "b"}
	m := map[any]bool{}
	for _, k := range want {
		m[k] = true
	}
	inHook(0, 0, func() {
		if got := slices.Collect(sealed.MapsKeys("game.go:1", m)); !slices.Equal(got, want) {
			t.Error(got)
		}
	})
}

func TestKeysThatDifferOnlyInAnAddressStopAHook(t *testing.T) {
	m := map[any]int{new(1): 1, new(1): 2}
	if got := maps.Collect(sealed.MapsAll("game.go:7", m)); !maps.Equal(got, m) {
		t.Error("the front end gets", got)
	}
	defer func() {
		if said, _ := recover().(string); !strings.Contains(said, "game.go:7") {
			t.Errorf("it said %q", said)
		}
	}()
	inHook(0, 0, func() { sealed.Range("game.go:7", m) })
}
