package probe

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/lockstep/lockstep/state"
)

// Sink is where one simulation's probes go. A nil Sink ignores them.
// A state that keeps one must tag the field `lockstep:"-"`.
type Sink struct {
	rules   *state.Schema[any]
	schemas sync.Map // from a reflect.Type to its *state.Schema

	// Probes from several goroutines have no order to compare, but they must not corrupt a recording.
	mu     sync.Mutex
	listen func(*Hit)
	hit    Hit
}

// NewSink returns a Sink that hashes values under the rules of a schema, and hands each probe to listen.
// A game has no need of it: its Sim makes the Sink.
func NewSink(rules *state.Schema[any], listen func(*Hit)) *Sink {
	return &Sink{rules: rules, listen: listen, hit: Hit{stacks: map[stackKey][]Call{}}}
}

func (s *Sink) hear(name string, hash uint64, text func() string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hit.Name, s.hit.Hash, s.hit.text = name, hash, text
	s.listen(&s.hit)
}

func schemaFor[T any](sink *Sink, name string) *state.Schema[T] {
	if known, ok := sink.schemas.Load(reflect.TypeFor[T]()); ok {
		return known.(*state.Schema[T])
	}
	schema, err := state.NewSchemaLike[T](sink.rules)
	if err != nil {
		panic(fmt.Sprintf("probe: the value of %q cannot be probed: %v", name, err))
	}
	sink.schemas.Store(reflect.TypeFor[T](), schema)
	return schema
}
