package spy

import (
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"io"
	"math/big"
	randv1 "math/rand"
	"math/rand/v2"
	"reflect"
	"strings"
	"unsafe"
)

func pinnedDice(name string) *rand.Rand {
	tick, count := use(name)
	return rand.New(rand.NewPCG(uint64(tick), uint64(count)))
}

func pinnedCrypto(function string, args []reflect.Value) []reflect.Value {
	dice := pinnedEntropy()
	switch function {
	case "Read":
		n, err := dice.Read(args[0].Bytes())
		return results(n, err)
	case "Int":
		return results(new(big.Int).Rand(dice, args[1].Interface().(*big.Int)), nil)
	}
	return results(strings.Repeat(string(rune('A'+dice.Intn(26))), 26))
}

// Entropy stands for crypto/rand.Reader. It is asked at each read, since a package may keep it from start-up.
func Entropy(site int, source io.Reader) io.Reader { return entropy{site, source} }

type entropy struct {
	site   int
	source io.Reader
}

func (e entropy) Read(p []byte) (int, error) {
	if hit(e.site) {
		return pinnedEntropy().Read(p)
	}
	return e.source.Read(p)
}

func pinnedEntropy() *randv1.Rand { return randv1.New(randv1.NewSource(pinnedDice("crypto").Int64())) }

// N stands for rand.N.
func N[T integer](site int, n T) T {
	if hit(site) {
		return T(pinnedDice("N").Uint64N(uint64(n)))
	}
	return rand.N(n)
}

// pinnedSeed is the same in every process. Package maphash has no way to make such a seed, and refuses the zero one.
var pinnedSeed = func() (seed maphash.Seed) {
	*(*byte)(unsafe.Pointer(&seed)) = 1
	return seed
}()

// pinnedHash ignores the seed: package maphash mixes in a key that is new in each process.
func pinnedHash(function string, args []reflect.Value) []reflect.Value {
	switch function {
	case "MakeSeed":
		return results(pinnedSeed)
	case "Sum64": // what was written to the Hash cannot be seen, and a constant is a hash too
		return results(uint64(1))
	}
	return results(fixedHash(args[1].Interface()))
}

func fixedHash(value any) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(numberAddresses(fmt.Append(nil, value))) // which cannot fail
	return hash.Sum64()
}

// Comparable stands for maphash.Comparable.
func Comparable[T comparable](site int, seed maphash.Seed, value T) uint64 {
	if hit(site) {
		return fixedHash([]T{value}) // in a slice, a pointer is not printed by its content
	}
	return maphash.Comparable(seed, value)
}
