package trial

import (
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/paged"
	"github.com/lockstep/lockstep/state"
)

func framesOf[S any](t *testing.T, game lockstep.Game[S, bool]) (*job.FrameCosts, *report.Report) {
	t.Helper()
	s, result := stage[S, bool]{game: game, marker: new(job.Marker)}, new(report.Report)
	_, costs, err := s.benchFrames(job.Frames{Ticks: 10, Players: 1, Rollback: 3, Runs: 1}, result)
	if err != nil {
		t.Fatal(err)
	}
	return costs, result
}

// A holder has one large field, which so costs most however noisy the clock is.
type holder[T any] struct {
	tick  int64
	small []int
	big   T
}

func holding[T any](fill func(*holder[T]) T, step func(*T, int64)) lockstep.Game[holder[T], bool] {
	return lockstep.Game[holder[T], bool]{
		New: func(lockstep.Setup) (*holder[T], error) {
			h := &holder[T]{small: []int{1}}
			h.big = fill(h)
			return h, nil
		},
		Step: func(h *holder[T], t *lockstep.Tick[bool]) {
			h.tick++
			step(&h.big, t.Number)
		},
	}
}

func wantCure[S any](t *testing.T, game lockstep.Game[S, bool], path, cure string) {
	t.Helper()
	costs, _ := framesOf(t, game)
	i := slices.IndexFunc(costs.Fields, func(f job.FieldCost) bool { return f.Path == path })
	if i < 0 || !strings.Contains(costs.Fields[i].Cure, cure) {
		t.Errorf("want %s with the cure %q, and the fields are %+v", path, cure, costs.Fields)
	}
}

func filled[T any](n int, element func() T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = element()
	}
	return list
}

func TestEachDearFieldGetsTheCureThatFitsIt(t *testing.T) {
	cells := func(*holder[[]uint16]) []uint16 { return make([]uint16, 1<<19) }
	wantCure(t, holding(cells, func(c *[]uint16, n int64) { (*c)[n*999]++ }), "big", "Little of it changes. Keep it in a paged.Array[uint16]")
	wantCure(t, holding(cells, func(*[]uint16, int64) {}), "big", "state.Shared")
	wantCure(t, holding(cells, func(c *[]uint16, n int64) { (*c)[0] += uint16(n / 10) }), "big", "Little of it changes")
	wantCure(t, holding(cells, func(c *[]uint16, _ int64) {
		for i := 0; i < len(*c); i += 4 {
			(*c)[i]++
		}
	}), "big", "pages would not help")

	wantCure(t, holding(func(*holder[[][]int32]) [][]int32 { return [][]int32{make([]int32, 1<<18), make([]int32, 1<<17)} },
		func(rows *[][]int32, n int64) { (*rows)[0][n]++ }), "big", "paged.Array[int32] that has the rows end to end")
	wantCure(t, holding(func(*holder[*paged.Array[int32]]) *paged.Array[int32] { return paged.NewArray[int32](1 << 18) },
		func(cells **paged.Array[int32], n int64) { (*cells).Write(0, 1<<18)[n]++ }), "big", "Write fewer cells")

	type level struct{ tiles [][]int32 }
	wantCure(t, holding(func(*holder[any]) any { return &level{filled(500, func() []int32 { return make([]int32, 500) })} },
		func(l *any, n int64) { (*l).(*level).tiles[n][n]++ }), "big.tiles", "paged.Grid[int32]")

	type kind struct{ costs []int }
	wantCure(t, holding(func(*holder[[]*kind]) []*kind { return filled(5000, func() *kind { return &kind{make([]int, 3)} }) },
		func(*[]*kind, int64) {}), "big", "state.Shared")

	type router struct{ routeCache map[int]int }
	wantCure(t, holding(func(*holder[router]) router {
		r := router{map[int]int{}}
		for i := range 5000 {
			r.routeCache[i] = i
		}
		return r
	}, func(r *router, n int64) { r.routeCache[int(n)]++ }), "big.routeCache", "state.Skip")

	type walker struct{ route []int8 }
	wantCure(t, holding(func(*holder[[]walker]) []walker {
		return filled(5000, func() walker { return walker{make([]int8, 9)} })
	},
		func(w *[]walker, n int64) { (*w)[n].route[0]++ }), "big[].route", "many small ones")
}

type linkedUnit struct {
	hp    int
	world *holder[[]*linkedUnit]
}

func TestAPagedArrayCostsThePagesThatAreAskedFor(t *testing.T) {
	costs, _ := framesOf(t, holding(func(*holder[*paged.Array[int32]]) *paged.Array[int32] { return paged.NewArray[int32](1 << 20) },
		func(cells **paged.Array[int32], _ int64) { (*cells).Write(0, 1<<20) }))
	if len(costs.Fields) == 0 || costs.Fields[0].Path != "big" {
		t.Errorf("the fields are %+v", costs.Fields)
	}
}

func TestAPointerBackToTheRootDoesNotHideTheField(t *testing.T) {
	wantCure(t, holding(func(h *holder[[]*linkedUnit]) []*linkedUnit {
		return filled(5000, func() *linkedUnit { return &linkedUnit{world: h} })
	},
		func(units *[]*linkedUnit, n int64) { (*units)[n].hp++ }), "big", "[]trial.linkedUnit")
}

func TestFieldsThatLeadToTheSameObjectsAreNamedTogether(t *testing.T) {
	type army struct{ byAge, byRank []*[64]int32 }
	wantCure(t, holding(func(*holder[army]) army {
		units := filled(5000, func() *[64]int32 { return new([64]int32) })
		return army{units, slices.Clone(units)}
	}, func(a *army, n int64) { a.byAge[n][0]++ }), "big.byAge, big.byRank", "an object of its own")
}

func TestTimingOneFieldDoesNotSpoilAnother(t *testing.T) {
	type task struct{ done bool }
	type queues struct{ waiting, finished []*task }
	game := holding(func(*holder[queues]) queues { return queues{waiting: filled(5000, func() *task { return new(task) })} },
		func(q *queues, _ int64) {
			q.waiting[0].done = true
			q.waiting, q.finished = q.waiting[1:], append(q.finished, q.waiting[0])
		})
	game.Restored = func(h *holder[queues]) {
		if slices.ContainsFunc(h.big.finished, func(j *task) bool { return !j.done }) {
			t.Fatal("the game saw a state that no tick had")
		}
	}
	wantCure(t, game, "big.waiting", "an object of its own")
}

var globalTable = make([]byte, 4<<20)

func TestDearPackageVariablesAndRootsThatAreNoStructsAreNamed(t *testing.T) {
	game := holding(func(*holder[int]) int { return 0 }, func(*int, int64) {})
	game.Rules = []state.Rule{state.Global("table", &globalTable)}
	wantCure(t, game, "(package variables)", "They never changed")
	wantCure(t, lockstep.Game[[]int64, bool]{
		New:  func(lockstep.Setup) (*[]int64, error) { return new(make([]int64, 1<<17)), nil },
		Step: func(cells *[]int64, _ *lockstep.Tick[bool]) { (*cells)[0]++ },
	}, "(root)", "paged.Array[int64]")
}

func TestAFrameRestoresOnceAndStepsOnceMoreThanItRollsBack(t *testing.T) {
	var calls []int64
	game := holding(func(*holder[int]) int { return 0 }, func(_ *int, n int64) { calls = append(calls, n) })
	game.Restored = func(h *holder[int]) { calls = append(calls, -h.tick) }
	costs, _ := framesOf(t, game)
	if want := []int64{1, 2, 3, 0, 1, 2, 3, 4, -1, 2, 3, 4, 5, -2}; !slices.Equal(calls[10:][:len(want)], want) {
		t.Errorf("after the straight run the calls are %v", calls[10:])
	}
	if w := costs.Worst; costs.Frames != 7 || w.Total != w.Step+w.Save+w.Restore+w.Checksum || w.Total < costs.Typical.Total {
		t.Errorf("got %+v", costs)
	}
}

func TestAGameThatARollbackChangesIsNotTimed(t *testing.T) {
	game := holding(func(h *holder[func()]) func() {
		count := 0
		return func() {
			count++
			h.small[0] = count
		}
	}, func(f *func(), _ int64) { (*f)() })
	if costs, result := framesOf(t, game); costs != nil || len(result.Findings) != 1 || result.Findings[0].Tick != 1 {
		t.Errorf("got the costs %v and the findings %v", costs, result.Findings)
	}
}
