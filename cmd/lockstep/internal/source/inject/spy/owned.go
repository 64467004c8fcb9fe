package spy

import (
	"fmt"
	randv1 "math/rand"
	"math/rand/v2"
	"reflect"
	"sync"
	"unsafe"

	"github.com/lockstep/lockstep/state"
)

// A pinned variable becomes part of the state. It is not compared, so that it can only end a divergence.
type unhashed[T any] struct {
	value T `lockstep:"unhashed"`
}

var (
	rules     []state.Rule
	variables = map[string]reflect.Value{}

	// captured points to the variables of pinned closures, so that snapshots reach them.
	captured unhashed[[]any]
)

// Rules returns the rules that the pinned sites need.
func Rules() []state.Rule {
	if !config.Closures {
		return rules
	}
	return append(rules, state.Global("(captured variables)", &captured))
}

// AddRule adds to those of the game.
func AddRule(rule state.Rule) { rules = append(rules, rule) }

// Global declares a package variable as a site.
func Global[T any](site int, name string, variable *T) {
	variables[name] = reflect.ValueOf(variable)
	if config.Pinned.Has(site) && unsafe.Sizeof(*variable) > 0 {
		rules = append(rules, state.Global(fmt.Sprintf("%s (%d)", name, site), (*unhashed[T])(unsafe.Pointer(variable))))
	}
}

const maxCaptured = 1 << 20

// Capture stands for a closure, and is given the addresses of the variables that it captures.
func Capture[F any](site int, closure F, variables ...any) F {
	if hit(site) {
		mu.Lock()
		defer mu.Unlock()
		if len(captured.value) < maxCaptured {
			captured.value = append(captured.value, variables...)
		}
	}
	return closure
}

// Emptied stands for a sync.Pool that something is taken from. Pinned, nothing was left in it.
func Emptied(site int, pool *sync.Pool) *sync.Pool {
	switch {
	case !hit(site):
		return pool
	case config.Scrub && pool.New != nil:
		return &sync.Pool{New: func() any { return scrubbed(pool.Get(), pool.New()) }}
	}
	return &sync.Pool{New: pool.New}
}

// Discarding stands for a sync.Pool that something is put in. Pinned, it is another one.
func Discarding(site int, pool *sync.Pool) *sync.Pool {
	if hit(site) {
		return new(sync.Pool)
	}
	return pool
}

// scrubbed returns a pool's object with the contents of a new one. Whoever still holds it sees that.
func scrubbed(used, fresh any) any {
	to, from := reflect.ValueOf(used), reflect.ValueOf(fresh)
	switch {
	case to.Type() != from.Type():
	case to.Kind() == reflect.Pointer && to.Elem().Kind() == reflect.Slice:
		to.Elem().Set(reflect.ValueOf(scrubbed(to.Elem().Interface(), from.Elem().Interface())))
		return used
	case to.Kind() == reflect.Pointer:
		to.Elem().Set(from.Elem())
		return used
	case to.Kind() == reflect.Slice && to.Cap() >= from.Len():
		to.Slice(0, to.Cap()).Clear()
		to = to.Slice(0, from.Len())
		reflect.Copy(to, from)
		return to.Interface()
	case to.Kind() == reflect.Map:
		to.Clear()
		return used
	}
	return fresh
}

// Spare stands for a generator that Draw, Outcome or Bot draws from. Pinned, it is another one.
func Spare[R *rand.Rand | *randv1.Rand](site int, generator R) R {
	if !Muted(site) {
		return generator
	}
	if spare, ok := any(rand.New(rand.NewPCG(1, 1))).(R); ok {
		return spare
	}
	return any(randv1.New(randv1.NewSource(1))).(R)
}

// Receiver stands for the pointer that a method value keeps.
func Receiver[P any](site int, pointer P) P { return Capture(site, pointer, pointer) }
