package state_test

import (
	"container/ring"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/lockstep/lockstep/state"
)

type sprite struct{ frame int }

type tagged struct {
	hp     int
	cache  *int `lockstep:"-"`
	spent  int  `lockstep:"unhashed"`
	shake  int
	clock  int
	sprite *sprite
}

var taggedRules = []state.Rule{state.Skip[tagged]("shake"), state.UnhashedNamed("state_test.tagged", "clock"), state.Skip[sprite]()}

func TestSkippedAndUnhashedFields(t *testing.T) {
	type world struct {
		root tagged
		list []tagged
		long [40]tagged
		byID map[int]tagged
	}
	build := func(hp, rest int) *world {
		v := tagged{hp, &rest, rest, rest, rest, &sprite{rest}}
		w := &world{root: v, list: []tagged{v}, byID: map[int]tagged{1: v}}
		w.long[39] = v
		return w
	}
	everywhere := func(w *world) []tagged { return []tagged{w.root, w.list[0], w.long[39], w.byID[1]} }
	s, w := schemaOf[world](t, taggedRules...), build(1, 1)
	if s.Checksum(w) != s.Checksum(build(1, 2)) || s.Checksum(w) == s.Checksum(build(2, 1)) {
		t.Error("the checksum covers the wrong fields")
	}

	snapshot, later := saved(t, w, taggedRules...), build(2, 2).root
	w.root, w.list[0], w.long[39], w.byID[1] = later, later, later, later
	snapshot.Restore()
	for i, got := range everywhere(w) {
		if want := (tagged{1, later.cache, 1, 2, 1, later.sprite}); got != want {
			t.Errorf("place %d restored to %+v, want %+v", i, got, want)
		}
	}

	into := build(3, 3)
	kept := into.root
	if err := s.Unmarshal(marshal(t, s, w), into); err != nil {
		t.Fatal(err)
	}
	inRoot, elsewhere := tagged{1, kept.cache, 1, 3, 1, kept.sprite}, tagged{hp: 1, spent: 1, clock: 1}
	if got := everywhere(into); !reflect.DeepEqual(got, []tagged{inRoot, elsewhere, inRoot, elsewhere}) {
		t.Errorf("loaded %+v", got)
	}
}

func errorOf[T any](rules ...state.Rule) error {
	_, err := state.NewSchema[T](rules...)
	return err
}

func TestMistakesInRulesAreExplained(t *testing.T) {
	type badTag struct {
		N int `lockstep:"skip"`
	}
	var counter int
	for want, err := range map[string]error{
		`"hpp", but state_test.tagged has only hp, cache`: errorOf[tagged](state.Skip[tagged]("hpp")),
		"not a struct":                      errorOf[tagged](state.Skip[*tagged]("hp")),
		`no type named "ring.Rings"`:        errorOf[ring.Ring](state.SkipNamed("ring.Rings")),
		`badTag.N has the tag`:              errorOf[map[int][]badTag](),
		"zero Rule":                         errorOf[int](state.Rule{}),
		"declare each variable once":        errorOf[int](state.Global("a", &counter), state.Shared("b", &counter)),
		"needs a name and its address":      errorOf[int](state.Global[int]("a", nil)),
		"give each type one name":           errorOf[int](state.Register[sprite]("x"), state.Register[tagged]("x")),
		"nothing can be seen of a chan int": errorOf[chan int](),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if err := errorOf[ring.Ring](state.SkipNamed("container/ring.Ring", "prev")); err != nil {
		t.Error(err)
	}
}

func TestRuleForATypeBehindAnInterface(t *testing.T) {
	s := schemaOf[any](t, state.UnhashedNamed("state_test.sprite", "frame").BehindInterface())
	var a, b any
	if unseen := s.Audit(&a); len(unseen) != 1 || !strings.Contains(unseen[0].Why, "matched no type") {
		t.Errorf("audit before a match: %v", unseen)
	}
	a, b = &sprite{1}, &sprite{2}
	if s.Checksum(&a) != s.Checksum(&b) || len(s.Audit(&a)) != 0 {
		t.Error("the rule did not apply")
	}
}

func TestRegisteredNameSurvivesARename(t *testing.T) {
	type walking struct{ speed int }
	type strolling struct{ speed int64 }
	before, after := schemaOf[any](t, state.Register[walking]("walk")), schemaOf[any](t, state.Register[*strolling]("walk"))
	var old, loaded any = &walking{3}, nil
	if err := after.Unmarshal(marshal(t, before, &old), &loaded); err != nil {
		t.Fatal(err)
	}
	if *loaded.(*strolling) != (strolling{3}) || before.Checksum(&old) != after.Checksum(&loaded) || len(after.Unregistered()) > 0 {
		t.Errorf("loaded %#v", loaded)
	}
	err := schemaOf[any](t).Unmarshal(marshal(t, before, &old), &loaded)
	if err == nil || !strings.Contains(err.Error(), "*walk, a type that this program has not declared") {
		t.Errorf("loading an unknown name: %v", err)
	}
}

type box[T any] struct{ v T }

func TestTypeNamesHoldNoImportPaths(t *testing.T) {
	type local struct{}
	s := schemaOf[any](t)
	var v any = box[map[string]*box[local]]{}
	if got, want := dump(t, s, &v), "(root).(state_test.box[map[string]*box[local]]).v = nil\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	v = &sprite{}
	s.Checksum(&v)
	if got := s.Unregistered(); got[len(got)-1] != `state.RegisterNamed("github.com/lockstep/lockstep/state_test.sprite")` {
		t.Errorf("rules to paste: %q", got)
	}
}

func TestTypesWithOneNameAreToldApart(t *testing.T) {
	first := func() any { type idle struct{ a int8 }; return idle{} }()
	second := func() any { type idle struct{ b [9]int }; return idle{} }()
	s := schemaOf[[]any](t)
	if diff := s.Diff(&[]any{first, second}, &[]any{first, first}, 5); !strings.HasPrefix(diff.String(), "[1]") {
		t.Errorf("diff:\n%s", diff)
	}
	if _, err := s.Marshal(&[]any{first, second}); err == nil || !strings.Contains(err.Error(), "state.Register") {
		t.Errorf("Marshal: %v", err)
	}
}

type kind struct {
	name  string
	costs []int
	act   func()
}

func TestSharedTables(t *testing.T) {
	kinds := map[string]*kind{"ant": {"ant", []int{1, 2, 3}, func() {}}, "bee": {name: "bee"}}
	type world struct {
		kind  *kind
		cost  *int
		costs []int
		all   map[string]*kind
	}
	rule := state.Shared("kinds", &kinds)
	s, ant := schemaOf[world](t, rule), kinds["ant"]
	w := &world{ant, &ant.costs[2], ant.costs[1:], kinds}
	loaded := reloaded(t, s, w)
	if loaded.kind != ant || loaded.cost != w.cost || &loaded.costs[0] != &ant.costs[1] || loaded.all["bee"] != kinds["bee"] {
		t.Error("references into the table lost their identity")
	}
	loaded.kind = kinds["bee"]
	if got, want := s.Diff(w, loaded, 5).String(), `kind  &kinds["ant"] != &kinds["bee"]`+"\n"; got != want {
		t.Errorf("diff %q, want %q", got, want)
	}

	sum, data, snapshot := s.Checksum(w), marshal(t, s, w), saved(t, w, rule)
	ant.costs[0] = 9
	if snapshot.Restore(); s.Checksum(w) != sum || ant.costs[0] != 9 {
		t.Error("the table was hashed again, or restored")
	}
	if got := s.SharedChanges(5).String(); got != `kinds["ant"].costs[0]  1 != 9`+"\n" {
		t.Errorf("changes to the table: %q", got)
	}
	changed := schemaOf[world](t, rule)
	if err := changed.Unmarshal(data, loaded); changed.Checksum(w) == sum || err == nil || !strings.Contains(err.Error(), "(kinds)") {
		t.Errorf("a build with another table: %v", err)
	}
}

func TestGlobalsBelongToTheState(t *testing.T) {
	nextID, names := 5, map[int]string{1: "first"}
	s := schemaOf[int](t, state.Global("nextID", &nextID), state.Global("names", &names))
	var v int
	var snapshot state.Snapshot
	s.Save(&v, &snapshot)
	before, data := s.Capture(&v), marshal(t, s, &v)
	nextID, names[2] = 6, "second"
	if got := before.Diff(s.Capture(&v), 5).String(); got != "nextID    5 != 6\nnames[2]  (absent) != \"second\"\n" {
		t.Errorf("diff:\n%s", got)
	}
	if snapshot.Restore(); nextID != 5 || len(names) != 1 {
		t.Error("not restored")
	}
	nextID = 9
	if err := s.Unmarshal(data, &v); err != nil || nextID != 5 {
		t.Errorf("not loaded: %v", err)
	}
	if err := schemaOf[int](t).Unmarshal(data, &v); err == nil || !strings.Contains(err.Error(), "names: the data has this package variable") {
		t.Errorf("loading without the rule: %v", err)
	}
}

func TestEachOwnerHasItsOwnGlobals(t *testing.T) {
	seen, log := map[int]int{0: 100}, make([]int, 0, 8)
	s := schemaOf[int](t, state.Global("seen", &seen), state.Global("log", &log))
	var wg sync.WaitGroup
	for owner := range 4 {
		own := s.OwnGlobals()
		wg.Go(func() {
			for range 50 {
				own.Lock()
				seen[0], seen[owner+1], log = seen[0]+1, 1, append(log, owner)
				own.Unlock()
			}
			own.Lock()
			defer own.Unlock()
			if seen[0] != 150 || len(seen) != 2 || strings.Count(fmt.Sprint(log), fmt.Sprint(owner)) != 50 {
				t.Errorf("owner %d ends with %v and %v", owner, seen, log)
			}
		})
	}
	wg.Wait()
}
