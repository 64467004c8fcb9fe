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

// DrawV1 draws from a generator that depends only on the tick and the number of draws in it.
func DrawV1(c Invocation) []reflect.Value {
	return reflect.ValueOf(randv1.New(randv1.NewSource(pinnedDice("v1." + c.name).Int64()))).MethodByName(c.name).Call(c.args)
}

// DrawV2 is DrawV1 for math/rand/v2.
func DrawV2(c Invocation) []reflect.Value {
	return reflect.ValueOf(pinnedDice(c.name)).MethodByName(c.name).Call(c.args)
}

// EntropyRead answers for crypto/rand.Read.
func EntropyRead(c Invocation) []reflect.Value {
	return results(pinnedEntropy().Read(c.args[0].Bytes()))
}

// EntropyInt answers for crypto/rand.Int.
func EntropyInt(c Invocation) []reflect.Value {
	return results(new(big.Int).Rand(pinnedEntropy(), c.args[1].Interface().(*big.Int)), nil)
}

// EntropyText answers for crypto/rand.Text.
func EntropyText(Invocation) []reflect.Value {
	return results(strings.Repeat(string(rune('A'+pinnedEntropy().Intn(26))), 26))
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

// FixedSeed answers for maphash.MakeSeed.
func FixedSeed(Invocation) []reflect.Value {
	return results(pinnedSeed)
}

// FixedHash ignores the seed: package maphash mixes in a key that is new in each process.
func FixedHash(c Invocation) []reflect.Value {
	return results(fixedHash(c.args[1].Interface()))
}

// FixedSum64 is a constant, which is a hash too: what was written to the Hash cannot be seen.
func FixedSum64(Invocation) []reflect.Value {
	return results(uint64(1))
}

// FixedSum is FixedSum64 as bytes.
func FixedSum(c Invocation) []reflect.Value {
	return results(append(c.args[0].Bytes(), 1, 0, 0, 0, 0, 0, 0, 0))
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
