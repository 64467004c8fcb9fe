package state_test

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/lockstep/lockstep/state"
)

type spot struct {
	cache *int `lockstep:"-"`
	X, Y  int
	mark  struct{}
}

type tagOnly struct {
	picture *int `lockstep:"-"`
}

// columns keeps raw pointers beside typed references, as an archetype ECS does.
type columns struct {
	Raw   map[string]unsafe.Pointer
	data  reflect.Value
	typ   reflect.Type
	tags  []tagOnly
	empty []int32
	log   []int32
	boxed any
}

var sharedSpots = []spot{{X: 1}, {X: 2}}

func (c *columns) targets() map[string]unsafe.Pointer {
	row := c.data.Index(2).Addr().Interface().(*spot)
	return map[string]unsafe.Pointer{
		"array": c.data.Addr().UnsafePointer(), "row": unsafe.Pointer(row), "field": unsafe.Pointer(&row.X), "last": unsafe.Pointer(&row.Y),
		"type": reflect.ValueOf(c.typ).UnsafePointer(), "skipped": unsafe.Pointer(&c.tags[1]), "table": unsafe.Pointer(&sharedSpots[1].Y),
		"empty": unsafe.Pointer(unsafe.SliceData(c.empty)), "spare": unsafe.Pointer(&c.log[:8][5]),
		"boxed": unsafe.Pointer(&c.boxed.([]int16)[:4][3]),
	}
}

func newColumns() *columns {
	t := reflect.TypeFor[spot]()
	c := &columns{
		data: reflect.New(reflect.ArrayOf(5, t)).Elem(), typ: t, tags: make([]tagOnly, 3),
		empty: make([]int32, 0, 4), log: make([]int32, 2, 8), boxed: make([]int16, 0, 4),
	}
	c.Raw = c.targets()
	c.Raw["zero"] = reflect.New(reflect.TypeFor[struct{}]()).UnsafePointer()
	c.Raw["mark"] = unsafe.Pointer(&(*spot)(c.Raw["row"]).mark)
	*(*int)(c.Raw["last"]), *(*int32)(c.Raw["spare"]) = 7, 9
	return c
}

func TestUntypedPointersIntoTypedMemoryAreSaved(t *testing.T) {
	s, c := schemaOf[columns](t, state.Shared("spots", &sharedSpots)), newColumns()
	if unseen := s.Audit(c); len(unseen) > 0 {
		t.Fatal(unseen)
	}
	data, loaded := marshal(t, s, c), new(columns)
	if err := s.Unmarshal(data, loaded); err != nil {
		t.Fatal(err)
	}
	for name, want := range loaded.targets() {
		if loaded.Raw[name] != want {
			t.Errorf("%s points elsewhere", name)
		}
	}
	if y, spare := *(*int)(loaded.Raw["last"]), *(*int32)(loaded.Raw["spare"]); y != 7 || spare != 9 || loaded.Raw["zero"] == nil {
		t.Errorf("read %d and %d", y, spare)
	}
	if !bytes.Equal(marshal(t, s, loaded), data) {
		t.Error("the loaded state saves as other bytes")
	}
}

// store keeps each component behind a raw pointer and nowhere else.
type store struct {
	spots, names []unsafe.Pointer
}

func (s *store) typed() (all []any) {
	for _, p := range s.spots {
		all = append(all, (*spot)(p))
	}
	for _, p := range s.names {
		all = append(all, (*[]string)(p))
	}
	return all
}

type stored struct {
	Frame int
	Store *store
}

func newStored() *stored {
	return &stored{Store: &store{
		spots: []unsafe.Pointer{unsafe.Pointer(&spot{X: 1}), unsafe.Pointer(&spot{X: 2})},
		names: []unsafe.Pointer{unsafe.Pointer(&[]string{"imp"})},
	}}
}

func TestAnUntypedPointerToUnseenMemoryIsNeverToBeSkipped(t *testing.T) {
	s, w := schemaOf[stored](t), newStored()
	unseen := s.Audit(w)
	if len(unseen) != 2 || !unseen[0].Untyped || unseen[0].Path != "Store.spots[0]" || unseen[0].Rule != "" || unseen[0].Count != 2 {
		t.Errorf("got %+v", unseen)
	}
	if _, err := s.Marshal(w); !errors.Is(err, state.ErrNotEncodable) || !strings.Contains(err.Error(), "state.Pointees") || strings.Contains(err.Error(), "Skip") {
		t.Errorf("got %v", err)
	}
}

func TestPointeesAreComparedRestoredAndSaved(t *testing.T) {
	s, w := schemaOf[stored](t, state.Pointees("components", (*store).typed)), newStored()
	if unseen := s.Audit(w); len(unseen) > 0 {
		t.Fatal(unseen)
	}
	var snapshot state.Snapshot
	s.Save(w, &snapshot)
	sum := s.Checksum(w)
	(*spot)(w.Store.spots[1]).X = 5
	(*(*[]string)(w.Store.names[0]))[0] = "orc"
	want := "Store.components[1].(*spot).X  2 != 5\nand 1 more\n"
	if got := s.Diff(newStored(), w, 1).String(); got != want || s.Checksum(w) == sum {
		t.Errorf("got %s", got)
	}
	loaded := new(stored)
	if err := s.Unmarshal(marshal(t, s, w), loaded); err != nil || (*spot)(loaded.Store.spots[1]).X != 5 || s.Checksum(loaded) != s.Checksum(w) {
		t.Errorf("the load differs, with the error %v", err)
	}
	if snapshot.Restore(); s.Checksum(w) != sum {
		t.Error("the restore missed a pointee")
	}
}

func TestPointeesRefusesARuleThatMakesNoSense(t *testing.T) {
	for want, rule := range map[string]state.Rule{
		"already has a field": state.Pointees("spots", (*store).typed),
		"points to a struct":  state.Pointees("all", func(*int) []any { return nil }),
		"needs a name":        state.Pointees[store, []any]("all", nil),
	} {
		if err := errorOf[stored](rule); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
