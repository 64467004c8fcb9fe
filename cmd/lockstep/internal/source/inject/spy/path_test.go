package spy

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/lockstep/lockstep/ordered"
	"github.com/lockstep/lockstep/state"
)

func TestEveryPrintedPathCanBeWatched(t *testing.T) {
	type unit struct{ hp int }
	type cell struct {
		at   [2]int
		name string
	}
	type world struct {
		units ordered.Pool[unit]
		names ordered.Map[string, *unit]
		raw   unsafe.Pointer
		cells map[cell]int
		ecs   reflect.Value
	}
	newWorld := func(hp int) *world {
		w := &world{raw: unsafe.Pointer(&unit{hp})}
		for range 69 {
			w.units.Add(unit{})
		}
		if w.units.Add(unit{hp}); hp == 2 {
			w.units.Add(unit{})
		}
		w.cells, w.ecs = map[cell]int{{[2]int{1, 2}, "a{"}: hp, {}: 0}, reflect.ValueOf([]unit{{hp}})
		w.names.Set("a.b", &unit{hp})
		return w
	}
	rule := state.Pointees("typed", func(w *world) []any { return []any{(*unit)(w.raw)} })
	schema, err := state.NewSchema[world](rule)
	if err != nil {
		t.Fatal(err)
	}
	nextID := unit{4}
	NoteRules([]state.Rule{rule, state.Global("ids.next", &nextID)})
	if got := string(parsePath("ids.next.hp").read(nil, reflect.ValueOf(newWorld(1)))); got != "4" {
		t.Errorf("the variable reads %s", got)
	}
	w := newWorld(2)
	diff := schema.Diff(newWorld(1), w, 10)
	if len(diff.Differences) != 7 {
		t.Errorf("got\n%s", diff)
	}
	for _, d := range diff.Differences {
		p := parsePath(d.Path)
		p.listPointees(reflect.ValueOf(w))
		if got := string(p.read(nil, reflect.ValueOf(w))); got != d.B {
			t.Errorf("%s reads %s, not %s", d.Path, got, d.B)
		}
	}
}
