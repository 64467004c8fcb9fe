package state

import (
	"reflect"

	"github.com/lockstep/lockstep/internal/search"
	"github.com/lockstep/lockstep/state/internal/find"
	"github.com/lockstep/lockstep/state/internal/rules"
)

func init() {
	search.Find = func(schema, root any, wanted reflect.Type, match func(any) bool) (string, bool) {
		return find.In(schema.(interface{ ruleSet() *rules.Set }).ruleSet(), root, wanted, match)
	}
}

func (s *Schema[T]) ruleSet() *rules.Set { return s.rules }
