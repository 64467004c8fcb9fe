package state_test

import (
	"slices"
	"testing"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/paged"
	"github.com/lockstep/lockstep/state"
)

type (
	lode          struct{ ore int16 }
	bigLode       struct{ depth, ore int32 }
	region[T any] struct{ tiles T }
)

func arrayOf[T any](cells ...T) *paged.Array[T] {
	a := paged.NewArray[T](len(cells))
	copy(a.Write(0, len(cells)), cells)
	return a
}

func TestARetypedGridIsWholeOrZero(t *testing.T) {
	type now = region[*paged.Grid[uint8]]
	was := &region[*paged.Grid[bool]]{paged.NewGrid[bool](3, 2)}
	was.tiles.Set(1, 1, true)
	_, err := patched[now](t, was, nil)
	wantError(t, err, "tiles: the data has *paged.Grid[bool] here")
	_, err = patched(t, was, func(_ *now, old *state.Old) { old.Drop("tiles.cells") })
	wantError(t, err, "tiles.width")
	if got, err := patched(t, was, func(_ *now, old *state.Old) { old.Drop("tiles") }); err != nil || got.tiles != nil {
		t.Errorf("got %v, %v", got.tiles, err)
	}
	convert := func(w *now, old *state.Old) error {
		width := state.Take[int](old, "tiles.width")
		w.tiles = paged.NewGrid[uint8](width, state.Take[int](old, "tiles.height"))
		for i, cell := range old.Elements("tiles") {
			if at := w.tiles.Edit(i%width, i/width); state.Take[bool](cell, "") {
				*at = 9
			}
		}
		return nil
	}
	before, s, got := schemaOf[region[*paged.Grid[bool]]](t), schemaOf[now](t), new(now)
	if err := s.Migrate(withCapacities(t, before, was), got, "2", convert); err != nil || !slices.Equal(got.tiles.ReadRow(1), []uint8{0, 9, 0}) {
		t.Errorf("got %v, %v", got.tiles, err)
	}
	if _, err := toolbox.Of(s).TryLayout(toolbox.Of(before).Layout(), "1", new(now), convert); err != nil {
		t.Errorf("a made-up grid is not whole: %v", err)
	}
}

func TestTheCellsOfAGridWiden(t *testing.T) {
	was := &region[*paged.Grid[lode]]{paged.NewGrid[lode](3, 2)}
	was.tiles.Set(2, 1, lode{5})
	got, err := patched(t, was, func(_ *region[*paged.Grid[bigLode]], old *state.Old) {
		for cell := range state.Each[bigLode](old) {
			cell.depth = 1
		}
	})
	if err != nil || got.tiles.At(2, 1) != (bigLode{1, 5}) {
		t.Errorf("got %v, %v", got.tiles, err)
	}
}

// shortGrid saves as a paged.Grid of any size.
type shortGrid struct {
	form struct {
		width, height int
		cells         paged.Array[int8]
	}
}

func (g *shortGrid) StateForm() (name string, form any) { return "paged.Grid/1", &g.form }
func (*shortGrid) LoadStateForm(any) error              { return nil }

func TestAGridWithoutItsCellsIsRefused(t *testing.T) {
	was, s := new(region[shortGrid]), schemaOf[region[paged.Grid[int8]]](t)
	was.tiles.form.width, was.tiles.form.height = 3, 2
	data, got := withCapacities(t, schemaOf[region[shortGrid]](t), was), new(region[paged.Grid[int8]])
	wantError(t, s.Unmarshal(data, got), "tiles: ", "3 by 2 cannot have 0 cells")
	wantError(t, s.Migrate(data, got, "2", noHook), "tiles: ", "3 by 2 cannot have 0 cells")
}

// changesPaging checks that was loads as same, equals it, and differs from other in one value.
func changesPaging[Was, Now any](t *testing.T, was Was, same, other Now, path string) {
	t.Helper()
	s, old := schemaOf[region[Now]](t), schemaOf[region[Was]](t).Capture(&region[Was]{was})
	got, err := patched[region[Now]](t, &region[Was]{was}, nil)
	if err != nil || s.Checksum(got) != s.Checksum(&region[Now]{same}) {
		t.Errorf("a %T loads as %v, %v", was, got.tiles, err)
	}
	if diff, _, err := s.DiffSince(old, got, 5); err != nil || !diff.Empty() || toolbox.Of(s).ChangesSince(old).Uncompared != nil {
		t.Errorf("a %T differs from itself: %v %v\n%s", was, err, toolbox.Of(s).ChangesSince(old), diff)
	}
	if diff, _, _ := s.DiffSince(old, &region[Now]{other}, 5); len(diff.Differences) != 1 || diff.Differences[0].Path != path {
		t.Errorf("from a %T, got\n%s\nwant %s", was, diff, path)
	}
}

func TestSlicesAndPagedArraysLoadAsEachOther(t *testing.T) {
	changesPaging(t, []uint16{1, 2}, arrayOf[uint16](1, 2), arrayOf[uint16](1, 3), "tiles[1]")
	changesPaging(t, []uint16(nil), arrayOf[uint16](), arrayOf[uint16](1), "tiles")
	changesPaging(t, [2]lode{{1}, {2}}, arrayOf(bigLode{0, 1}, bigLode{0, 2}), arrayOf(bigLode{0, 1}, bigLode{0, 3}), "tiles[1].ore")
	changesPaging(t, &[2]int8{1, 2}, arrayOf[int8](1, 2), arrayOf[int8](1), "tiles")
	changesPaging(t, arrayOf[int8](1, 2), []int32{1, 2}, []int32{0, 2}, "tiles[0]")
	changesPaging(t, [][]int8{{1}}, []*paged.Array[int8]{arrayOf[int8](1)}, []*paged.Array[int8]{arrayOf[int8](2)}, "tiles[0][0]")

	_, err := patched[region[*paged.Array[int8]]](t, &region[[]int16]{[]int16{1}}, nil)
	wantError(t, err, "tiles: the data has []int16 here")
	was := &region[*paged.Array[int8]]{arrayOf[int8](1, 2, 3)}
	_, err = patched[region[[2]int8]](t, was, nil)
	wantError(t, err, "tiles: the data has *paged.Array[int8] here")
	diff, _, _ := schemaOf[region[[3]int8]](t).DiffSince(schemaOf[region[*paged.Array[int8]]](t).Capture(was), &region[[3]int8]{[3]int8{1, 2, 4}}, 5)
	if len(diff.Differences) != 1 {
		t.Errorf("got %s", diff)
	}
}

func TestAPointerIntoAMovedSliceIsAnError(t *testing.T) {
	type was struct {
		tiles []lode
		sel   *lode
	}
	type converted struct {
		tiles *paged.Array[lode]
		sel   *lode
	}
	type moved struct {
		ground []lode
		sel    *lode
	}
	const want = "sel: it shares memory with a value that has moved"
	for _, tiles := range [][]lode{{{1}}, {{1}, {2}}} {
		old := &was{tiles, &tiles[len(tiles)-1]}
		_, err := patched[converted](t, old, nil)
		wantError(t, err, want)
		_, err = patched(t, old, func(w *moved, old *state.Old) { w.ground = slices.Clone(state.Take[[]lode](old, "tiles")) })
		wantError(t, err, want)
		_, err = patched(t, old, func(w *moved, old *state.Old) {
			for _, tile := range old.Elements("tiles") {
				w.ground = append(w.ground, state.Take[lode](tile, ""))
			}
		})
		wantError(t, err, want)
		got, err := patched(t, old, func(w *moved, old *state.Old) {
			w.ground = slices.Clone(state.Take[[]lode](old, "tiles"))
			w.sel = &w.ground[len(w.ground)-1]
			old.Drop("sel")
		})
		if err != nil || *got.sel != *old.sel {
			t.Errorf("got %v, %v", got, err)
		}
		if _, err := patched(t, old, func(_ *was, old *state.Old) { state.Take[[]lode](old, "tiles") }); err != nil {
			t.Errorf("reading a slice that has a home fails: %v", err)
		}
	}
	type (
		pointed struct{ best, sel *lode }
		inline  struct {
			best lode
			sel  *lode
		}
	)
	best := &lode{1}
	_, err := patched(t, &pointed{best, best}, func(w *inline, old *state.Old) { w.best = state.Take[lode](old, "best") })
	wantError(t, err, want)
	shared := []int8{1}
	_, err = patched[[2]*paged.Array[int8]](t, &[2][]int8{shared, shared}, nil)
	wantError(t, err, "[1]: it shares memory")
}

func TestFieldsThatCannotBeComparedAreNamed(t *testing.T) {
	type was struct {
		tiles      []int8
		names      []string
		slots      [3]int8
		gone, kept int8
	}
	type now struct {
		tiles *paged.Grid[int8]
		names []int8
		slots [2]int8
		kept  int64
	}
	got := toolbox.Of(schemaOf[now](t)).ChangesSince(schemaOf[was](t).Capture(&was{})).Uncompared
	if want := []string{"state_test.now.tiles", "state_test.now.names", "state_test.now.gone", "state_test.now.slots[2:]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
