package state

import (
	"math/bits"
	"reflect"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/internal/search"
	"github.com/lockstep/lockstep/state/internal/find"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/numbers"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/walk"
)

// searchable is a Schema of any type.
type searchable interface {
	ruleSet() *rules.Set
	comparedAt(root any) (*view, mem.Ptr)
}

func init() {
	search.Find = func(schema, root any, wanted reflect.Type, match func(any) bool) (string, bool) {
		return find.In(schema.(searchable).ruleSet(), root, wanted, match)
	}
	search.Registered = func(schema any) []reflect.Type { return schema.(searchable).ruleSet().Registered() }
	search.NewNumberReader = func() search.NumberReader { return new(numberReader) }
}

func (s *Schema[T]) ruleSet() *rules.Set { return s.rules }

func (s *Schema[T]) comparedAt(root any) (*view, mem.Ptr) { return s.compared, address(root.(*T)) }

type numberReader struct {
	numbers.Reader
	view   *view
	walker *walker
	state  walk.Bare
}

func (r *numberReader) Walk(schema, root any) (digest uint64, size int) {
	v, at := schema.(searchable).comparedAt(root)
	if v != r.view {
		r.view, r.walker = v, nil
		r.UseSchema()
	}
	r.walker = v.aim(r.walker, at)
	r.state = r.walker.Bare(r.walker.roots, v.tables())
	return xxh3.Hash(r.state.Records) ^ bits.RotateLeft64(xxh3.Hash(r.state.Text), 1), len(r.state.Records) + len(r.state.Text)
}

func (r *numberReader) Read(all bool) []float64 { return r.Reader.Read(r.state, r.walker.roots, all) }
