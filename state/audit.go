package state

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/state/internal/inspect"
	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Unseen is a part of a state that a schema cannot fully handle.
type Unseen struct {
	Path  string `json:"path"` // of the first one
	Why   string `json:"why"`
	Rule  string `json:"rule,omitempty"`  // Go source to paste into the rules, if a rule can help
	Count int    `json:"count,omitempty"` // how many the state holds
	// Untyped is set for an unsafe.Pointer to memory that nothing else reaches. That is most likely the game's own
	// data, so no checksum of this state can be trusted until a [Pointees] rule tells its type.
	Untyped bool `json:"untyped,omitempty" lockstep:"added"`
}

// Audit lists what the schema cannot see in v: callbacks, channels, unsafe pointers to memory that nothing else
// reaches, handles that are in no table, and map keys that nothing tells apart.
// Each field is listed once. Marshal refuses a state that has any.
// Mistakes in rules and tags that only a value could reveal are listed too.
func (s *Schema[T]) Audit(v *T) []Unseen {
	var list []Unseen
	if data, notes, _ := s.saved.encode(address(v)); !notes.Clean() {
		list = s.unseen(data, notes)
	}
	if err := s.saved.compiler.Problem(); err != nil {
		list = append(list, Unseen{Path: "(rules)", Why: err.Error()})
	}
	for _, name := range s.rules.Unmatched(slices.Concat(s.saved.compiler.Met(), s.compared.compiler.Met())) {
		list = append(list, Unseen{Path: "(rules)", Why: fmt.Sprintf("the rule for %q has matched no type so far; check its spelling", name)})
	}
	return list
}

func (s *Schema[T]) unseen(data []byte, notes walk.Notes) []Unseen {
	image, err := wire.Parse(data)
	if err != nil || notes.TooLong {
		return []Unseen{{Path: "(root)", Why: "the state, or a slice in it, is longer than the limit of 2 GiB"}}
	}
	var list []Unseen
	for _, spot := range inspect.FindBlindSpots(image, notes, s.saved.compiler) {
		unseen := Unseen{Path: spot.Path, Why: spot.Why, Count: spot.Count, Untyped: spot.Untyped}
		if !spot.Untyped {
			unseen.Rule = s.skipRule(spot.Owner, spot.Field)
		}
		list = append(list, unseen)
	}
	return list
}

func (s *Schema[T]) skipRule(owner reflect.Type, field string) string {
	if owner == nil {
		return ""
	}
	if s.isOwn(owner) {
		return fmt.Sprintf("state.Skip[%s](%q)", owner.Name(), field)
	}
	name, _, _ := strings.Cut(owner.String(), "[")
	rule := fmt.Sprintf("state.SkipNamed(%q, %q)", name, field)
	if !s.rules.IsVisible(owner) {
		rule += ".BehindInterface()"
	}
	return rule
}
