package spy

import (
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"math/big"
	randv1 "math/rand"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"
)

// Func returns f, the standard function of this name, in a form that can be pinned.
func Func[F any](site int, name string, f F) F {
	if quick, ok := withoutReflection(site, name, f).(F); ok {
		return quick
	}
	if name == "time.Now" && config.Now != 0 { // a game may spin on it
		return any(func() time.Time { return now(site) }).(F)
	}
	original := reflect.ValueOf(f)
	call := original.Call
	if original.Type().IsVariadic() {
		call = original.CallSlice
	}
	return reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value {
		if hit(site) {
			return pinned(name, args, call, original)
		}
		if shift := clockShift(); config.Now != 0 && (name == "time.Since" || name == "time.Until") {
			args = results(args[0].Interface().(time.Time).Add(-shift))
		}
		return call(args)
	}).Interface().(F)
}

func results(values ...any) []reflect.Value {
	list := make([]reflect.Value, len(values))
	for i, v := range values {
		if list[i] = reflect.ValueOf(v); v == nil {
			list[i] = reflect.Zero(reflect.TypeFor[error]())
		}
	}
	return list
}

// pinned gives an answer that is the same in every run. A name that it does not know cannot be pinned.
func pinned(name string, args []reflect.Value, call func([]reflect.Value) []reflect.Value, original reflect.Value) []reflect.Value {
	dot := strings.LastIndex(name, ".")
	switch owner, function := name[:dot], name[dot+1:]; {
	case name == "time.Since":
		return results(pinnedNow().Sub(args[0].Interface().(time.Time)))
	case name == "time.Until":
		return results(args[0].Interface().(time.Time).Sub(pinnedNow()))
	case name == "time.Time.Local", owner == "time" && strings.HasPrefix(function, "Unix"):
		return results(call(args)[0].Interface().(time.Time).In(host.zone))
	case owner == "math/rand":
		return reflect.ValueOf(randv1.New(randv1.NewSource(pinnedDice(name).Int64()))).MethodByName(function).Call(args)
	case owner == "math/rand/v2":
		return reflect.ValueOf(pinnedDice(name)).MethodByName(function).Call(args)
	case owner == "crypto/rand":
		return pinnedCrypto(function, args)
	case owner == "os" || owner == "runtime":
		if answer := host.answer(function, args); answer != nil {
			return answer
		}
	case owner == "fmt":
		return pinnedPrint(function, args, call)
	case strings.HasPrefix(owner, "hash/maphash"):
		return pinnedHash(function, args)
	case owner == "time" || owner == "context":
		return pinnedTimer(function, args, call)
	case name == "reflect.Value.MapRange":
		return results(orderIteration(call(args)[0].Interface().(*reflect.MapIter)))
	case name == "reflect.Value.Pointer" || name == "reflect.Value.UnsafeAddr":
		return results(addressNumber(call(args)[0].Interface()))
	case name == "reflect.Value.MapKeys":
		keys := call(args)[0].Interface().([]reflect.Value)
		sortValues(keys)
		return results(keys)
	case name == "sync.Map.Range":
		rangeInOrder(original.Interface().(func(func(key, value any) bool)), args[0].Interface().(func(key, value any) bool))
		return nil
	case strings.HasPrefix(owner, "math"):
		return pinnedMath(name, args, call)
	}
	return call(args)
}

func now(site int) time.Time {
	if hit(site) {
		return pinnedNow()
	}
	return time.Now().Add(clockShift())
}

// The pinned clock advances with each reading, so that a loop which waits for it ends.
func pinnedNow() time.Time {
	tick, count := use("time")
	return time.Unix(0, config.Now).Add(time.Duration(tick)*time.Millisecond + time.Duration(count)*50*time.Microsecond).In(host.zone)
}

// clockShift puts each run at another time, so that a clock shows even if it is read in whole seconds or hours.
func clockShift() time.Duration {
	mu.Lock()
	defer mu.Unlock()
	run := call.Run % 2
	if host.inherited {
		run = 2
	}
	return time.Duration(run) * (25*time.Hour + 61*time.Second + 7*time.Millisecond)
}

func pinnedDice(name string) *rand.Rand {
	tick, count := use(name)
	return rand.New(rand.NewPCG(uint64(tick), uint64(count)))
}

func pinnedCrypto(function string, args []reflect.Value) []reflect.Value {
	dice := randv1.New(randv1.NewSource(pinnedDice("crypto").Int64()))
	switch function {
	case "Read":
		n, err := dice.Read(args[0].Bytes())
		return results(n, err)
	case "Int":
		return results(new(big.Int).Rand(dice, args[1].Interface().(*big.Int)), nil)
	}
	return results(strings.Repeat(string(rune('A'+dice.Intn(26))), 26))
}

// N stands for rand.N.
func N[T integer](site int, n T) T {
	if hit(site) {
		return T(pinnedDice("N").Uint64N(uint64(n)))
	}
	return rand.N(n)
}

// Zone stands for time.Local.
func Zone(site int, local *time.Location) *time.Location {
	if hit(site) {
		return host.zone
	}
	return local
}

// pinnedHash ignores the seed: package maphash mixes in a key that is new in each process.
func pinnedHash(function string, args []reflect.Value) []reflect.Value {
	if function == "Sum64" { // what was written to the Hash cannot be seen, and a constant is a hash too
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
