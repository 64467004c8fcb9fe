package spy

import (
	"iter"
	randv1 "math/rand"
	"reflect"
	"slices"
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
	case name == "reflect.Value.Seq":
		keys := slices.SortedFunc(call(args)[0].Interface().(iter.Seq[reflect.Value]), newOrder())
		return results(slices.Values(keys))
	case name == "reflect.Value.Seq2":
		return results(inOrder(call(args)[0].Interface().(iter.Seq2[reflect.Value, reflect.Value]), sortReflected))
	case name == "sync.Map.Range":
		inOrder[any](original.Interface().(func(func(key, value any) bool)), sortEntries)(args[0].Interface().(func(key, value any) bool))
		return nil
	case strings.HasPrefix(owner, "math"):
		return pinnedMath(name, args, call)
	}
	return call(args)
}
