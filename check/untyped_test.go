package check_test

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/check"
	"github.com/lockstep/lockstep/state"
)

type store struct{ counters []unsafe.Pointer }

func (s *store) typed() (all []*int64) {
	for _, p := range s.counters {
		all = append(all, (*int64)(p))
	}
	return all
}

func storeGame(rules ...state.Rule) lockstep.Game[store, bool] {
	return lockstep.Game[store, bool]{
		Rules: rules,
		New:   func(lockstep.Setup) (*store, error) { return new(store), nil },
		Step: func(s *store, t *lockstep.Tick[bool]) {
			if t.Inputs[0] {
				s.counters = append(s.counters, unsafe.Pointer(new(int64)))
			}
			for _, counter := range s.typed() {
				*counter += t.Number
			}
		},
	}
}

func TestComponentsBehindUntypedPointersAreAFinding(t *testing.T) {
	t.Parallel()
	f := &failing{TB: t}
	check.RunWith(f, storeGame(), check.Config{Ticks: 60})
	if !strings.Contains(f.text, "counters[0] is an unsafe.Pointer") || !strings.Contains(f.text, "state.Pointees") || strings.Contains(f.text, "state.Skip") {
		t.Errorf("got %s", f.text)
	}
}

func TestPointeesLetSuchAGamePass(t *testing.T) {
	t.Parallel()
	check.RunWith(t, storeGame(state.Pointees("values", (*store).typed)), check.Config{Ticks: 60})
}
