package check_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/check"
	"github.com/lockstep/lockstep/state"
)

// logging keeps the report of a pass too.
type logging struct{ failing }

func (l *logging) Log(args ...any) { l.text = fmt.Sprint(args...) }

func expect[S, I any](t *testing.T, g lockstep.Game[S, I], config check.Config, want string) {
	t.Helper()
	// A subtest, by whose name the fresh process finds this call.
	t.Run("", func(t *testing.T) {
		result := &logging{failing{TB: t}}
		if check.RunWith(result, g, config); !strings.Contains(result.text, want) {
			t.Errorf("with %+v, no %q in:%s", config, want, result.text)
		}
	})
}

func TestEveryRunHasAMissALeaveAndAJoin(t *testing.T) {
	t.Parallel()
	for ticks, want := range map[int64][3]int{3: {1, 2, 3}, 10: {7, 8, 9}, 500: {450, 458, 475}, 570: {540, 550, 570}, 900: {540, 550, 570}} {
		for i, tick := range want {
			g := clean()
			also(&g, func(w *world, t *lockstep.Tick[bool]) {
				w.seed += uint64([]lockstep.Slots{t.Missed, t.Left, t.Joined}[i]) * rand.Uint64()
			})
			expect(t, g, check.Config{Ticks: ticks}, fmt.Sprintf("differ at tick %d\n", tick))
		}
	}
}

func TestWhatAMatchLacksIsSkipped(t *testing.T) {
	t.Parallel()
	expect(t, clean(), check.Config{Ticks: 2}, "skipped: seats: the match had no join; play at least 3")
	expect(t, clean(), check.Config{Ticks: 9, Players: 1}, "no missed input, no leave, no join; it has one player")
}

func TestPredictMustLeaveItsArgument(t *testing.T) {
	t.Parallel()
	g := lockstep.Game[int, []int8]{
		New:     func(lockstep.Setup) (*int, error) { return new(int), nil },
		Step:    func(n *int, t *lockstep.Tick[[]int8]) { *n += len(t.Inputs[0]) },
		Bot:     func(*int, int, *rand.Rand) []int8 { return []int8{7} },
		Predict: func(last []int8) []int8 { clear(last); return last },
	}
	expect(t, g, check.Config{Ticks: 9}, "Predict changes the input that it is given at tick 1\n  [0]  7 != 0")
	g.Predict = func(last []int8) []int8 { return append(slices.Clone(last), 1) }
	expect(t, g, check.Config{Ticks: 9}, "ok game")
}

type effect interface{ lasts() bool }

type stun struct{ ticks int8 }

func (s stun) lasts() bool { return s.ticks > 0 }

func TestAFreshProcessMustLoadEverySave(t *testing.T) {
	t.Parallel()
	type hero struct{ effect effect }
	g := lockstep.Game[hero, bool]{
		New: func(lockstep.Setup) (*hero, error) { return &hero{}, nil },
		Step: func(h *hero, t *lockstep.Tick[bool]) {
			if h.effect = nil; t.Number == 7 {
				h.effect = stun{1}
			}
		},
	}
	expect(t, g, check.Config{}, "skipped: saveload: a fresh process cannot load the save of tick 7")
	g.Rules = []state.Rule{state.Register[stun]("stun")}
	expect(t, g, check.Config{}, "ok game: twin, process, rollback, saveload, presentation passed")
}

func TestALoadThatNeedsAnEarlierMatchIsAFinding(t *testing.T) {
	t.Parallel()
	g, warm := clean(), false
	also(&g, func(*world, *lockstep.Tick[bool]) { warm = true })
	g.Loaded = func(*world, lockstep.Setup) error {
		if !warm {
			return errors.New("the cache is cold")
		}
		return nil
	}
	expect(t, g, check.Config{Ticks: 20}, "\nsaveload: a fresh process cannot load the save of tick 10: ")
}

type drawable struct{ frames int }

func (d *drawable) Draw() { d.frames++ }

func TestADrawMethodThatNoHookCallsIsNotPassed(t *testing.T) {
	g := lockstep.Game[drawable, bool]{
		New:  func(lockstep.Setup) (*drawable, error) { return &drawable{}, nil },
		Step: func(*drawable, *lockstep.Tick[bool]) {},
	}
	expect(t, g, check.Config{Ticks: 20}, "skipped: presentation: the state has a Draw method")
}
