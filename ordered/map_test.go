package ordered

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

type pair = mapFormEntry[int, int]

// mapModel is the slow, obvious map. cursor is the next position of a loop in progress.
type mapModel struct {
	pairs  []pair
	cursor int
}

func (m *mapModel) find(key int) int {
	return slices.IndexFunc(m.pairs, func(p pair) bool { return p.Key == key })
}

// changeMap makes one random change to both.
func changeMap(t *testing.T, r *rand.Rand, m *Map[int, int], model *mapModel) {
	t.Helper()
	key, value := r.IntN(24), r.IntN(1000)
	i := model.find(key)
	if got, ok := m.Get(key); ok != (i >= 0) || ok != m.Has(key) || ok && got != model.pairs[i].Value {
		t.Fatalf("Get(%d) = %d, %v in %v", key, got, ok, model.pairs)
	}
	switch op := r.IntN(200); {
	case op == 0:
		m.Clear()
		*model = mapModel{}
	case op < 100:
		if m.Delete(key) != (i >= 0) {
			t.Fatalf("Delete(%d) gave the wrong answer in %v", key, model.pairs)
		}
		if i >= 0 {
			model.pairs = slices.Delete(model.pairs, i, i+1)
			if i < model.cursor {
				model.cursor--
			}
		}
	case i >= 0:
		m.Set(key, value)
		model.pairs[i].Value = value
	default:
		m.Set(key, value)
		model.pairs = append(model.pairs, pair{key, value})
	}
	if m.Len() != len(model.pairs) {
		t.Fatalf("Len = %d, want %d", m.Len(), len(model.pairs))
	}
}

func TestMapMatchesItsModelEvenWhileRanging(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		var m Map[int, int]
		var model mapModel
		for range 50 {
			changeMap(t, r, &m, &model)
			model.cursor = 0
			for key, value := range m.All() {
				if model.cursor == len(model.pairs) || model.pairs[model.cursor] != (pair{key, value}) {
					t.Fatalf("seed %d: got %d:%d at position %d of %v", seed, key, value, model.cursor, model.pairs)
				}
				model.cursor++
				for range r.IntN(4) {
					changeMap(t, r, &m, &model)
				}
			}
			if model.cursor != len(model.pairs) {
				t.Fatalf("seed %d: the loop ended at position %d of %v", seed, model.cursor, model.pairs)
			}
		}
	}
}

func TestMapFormShowsContentsAndNoHistory(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var m Map[int, int]
	var model mapModel
	for range 5000 {
		changeMap(t, r, &m, &model)
		_, form := m.StateForm()
		if want := (&mapForm[int, int]{Entries: append([]pair(nil), model.pairs...)}); !reflect.DeepEqual(form, want) {
			t.Fatalf("form = %#v, want %#v", form, want)
		}
		if r.IntN(50) == 0 {
			m.Set(-1, 0) // the load must replace this
			if err := m.LoadStateForm(form); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestMapAsAQueueStaysSmallAndDoesNotAllocate(t *testing.T) {
	var m Map[int, int]
	next := 0
	for ; next < 100; next++ {
		m.Set(next, next)
	}
	allocs := testing.AllocsPerRun(10_000, func() {
		for oldest := range m.Keys() {
			m.Delete(oldest)
			break
		}
		if m.entries[m.first].deleted || len(m.entries) > 200 {
			t.Fatalf("%d entries for %d keys, starting at %d", len(m.entries), m.Len(), m.first)
		}
		m.Set(next, next)
		next++
	})
	if allocs != 0 {
		t.Errorf("%v allocations a turn", allocs)
	}
}

func TestMapRefusesBadForms(t *testing.T) {
	withKey := func(key any) any {
		return &mapForm[any, int]{Entries: []mapFormEntry[any, int]{{Key: "a"}, {Key: key}}}
	}
	for _, c := range []struct {
		form any
		want string
	}{
		{withKey("a"), "Entries[1].Key repeats Entries[0].Key"},
		{withKey(math.NaN()), "Entries[1].Key holds a NaN"},
		{withKey([]int{1}), "cannot be compared"},
		{(*mapForm[any, int])(nil), "non-nil form"},
		{new(mapForm[int, int]), "StateForm returns"},
	} {
		var m Map[any, int]
		m.Set("kept", 7)
		if err := m.LoadStateForm(c.form); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error = %v, want %q", err, c.want)
		}
		if got := slices.Collect(m.Values()); !slices.Equal(got, []int{7}) {
			t.Errorf("after %q the map holds %v", c.want, got)
		}
	}
}

func TestMapExplainsANaNKey(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "holds a NaN") {
			t.Errorf("panic = %q", got)
		}
	}()
	new(Map[[2]float64, int]).Set([2]float64{1, math.NaN()}, 0)
}
