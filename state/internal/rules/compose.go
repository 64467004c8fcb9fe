package rules

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// Go never frees a type made at run time, so stored data may only ask for a few layers of them,
// and for only so many lengths of array in the life of the process.
const (
	maxComposed = 3
	maxArrays   = 4096
)

// compose returns the types with a name, making pointers, slices and arrays of those that known returns.
func compose(name string, depth int, known func(name string) []reflect.Type) []reflect.Type {
	found := known(name)
	if len(found) > 0 || depth == maxComposed {
		return found
	}
	rest, wrap := outerLayer(name)
	if wrap == nil {
		return nil
	}
	for _, elem := range compose(rest, depth+1, known) {
		if t := wrap(elem); t != nil {
			found = append(found, t)
		}
	}
	return found
}

func outerLayer(name string) (rest string, wrap func(reflect.Type) reflect.Type) {
	if rest, found := strings.CutPrefix(name, "*"); found {
		return rest, reflect.PointerTo
	}
	length, rest, _ := strings.Cut(name, "]")
	if length == "[" {
		return rest, reflect.SliceOf
	}
	if n, err := strconv.ParseUint(strings.TrimPrefix(length, "["), 10, 31); err == nil && length[0] == '[' {
		return rest, func(elem reflect.Type) reflect.Type { return arrayOf(int(n), elem) }
	}
	return "", nil
}

type arrayKey struct {
	length int
	elem   reflect.Type
}

var arrays = struct {
	sync.Mutex
	made map[arrayKey]reflect.Type
}{made: map[arrayKey]reflect.Type{}}

// arrayOf returns nil if the type would be too large, or one too many.
func arrayOf(length int, elem reflect.Type) reflect.Type {
	arrays.Lock()
	defer arrays.Unlock()
	key := arrayKey{length, elem}
	if arrays.made[key] == nil && len(arrays.made) < maxArrays && uint64(length)*uint64(elem.Size()) <= math.MaxInt32 {
		arrays.made[key] = reflect.ArrayOf(length, elem)
	}
	return arrays.made[key]
}
