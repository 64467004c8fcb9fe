package state_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/ordered"
	"github.com/lockstep/lockstep/state"
)

type (
	square1               struct{ x int }
	square2               struct{ x, floor int }
	squares[T comparable] struct {
		next   map[T]T
		nested map[[1]T]map[T]int
		held   map[any]int
		queue  ordered.Map[T, int]
	}
)

var squareRenamed = state.Register[square2]("square").Formerly("state_test.square1")

func TestEachRekeysMaps(t *testing.T) {
	was := &squares[square1]{
		next:   map[square1]square1{{1}: {2}, {2}: {3}},
		nested: map[[1]square1]map[square1]int{{{1}}: {{2}: 7}},
		held:   map[any]int{square1{1}: 8},
	}
	was.queue.Set(square1{2}, 20)
	was.queue.Set(square1{1}, 10)
	got, err := patched(t, was, func(_ *squares[square2], old *state.Old) {
		for s := range state.Each[square2](old) {
			s.x++ // onto a key that another entry still has
		}
		for s, was := range state.Each[square2](old) {
			s.floor = state.Take[int](was, "x")
		}
	}, squareRenamed)
	if err != nil {
		t.Fatal(err)
	}
	a, b, c := square2{2, 1}, square2{3, 2}, square2{4, 3}
	if !maps.Equal(got.next, map[square2]square2{a: b, b: c}) || len(got.nested) != 1 || got.nested[[1]square2{a}][b] != 7 || !maps.Equal(got.held, map[any]int{a: 8}) {
		t.Errorf("got %v, %v and %v", got.next, got.nested, got.held)
	}
	var order []square2
	for key := range got.queue.All() {
		order = append(order, key)
	}
	if value, _ := got.queue.Get(a); value != 10 || !slices.Equal(order, []square2{b, a}) {
		t.Errorf("the queue has the keys %v, and %d at %v", order, value, a)
	}
}

func TestKeysThatEachMakesEqualAreAnError(t *testing.T) {
	plain, queued := &squares[square1]{next: map[square1]square1{{1}: {}, {2}: {}}}, &squares[square1]{}
	queued.queue.Set(square1{1}, 1)
	queued.queue.Set(square1{2}, 2)
	for field, was := range map[string]*squares[square1]{"next: ": plain, "queue: ": queued} {
		got, err := patched(t, was, func(_ *squares[square2], old *state.Old) {
			for s := range state.Each[square2](old) {
				s.x = 1
			}
		})
		wantError(t, err, field, "state.Each")
		if got.next != nil || got.queue.Len() != 0 {
			t.Errorf("the target has changed: %v", got)
		}
	}
}
