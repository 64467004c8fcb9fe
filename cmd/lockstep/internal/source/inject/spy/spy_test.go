package spy

import "testing"

func TestAPinLeavesABotsInputAlone(t *testing.T) {
	defer func(old Config, wasPresenting bool) { config = old; presenting.Store(wasPresenting) }(config, presenting.Load())
	config.Pinned = Set{}.With(3)
	for _, c := range []struct {
		hook                       Hook
		isPackageVariable, isMuted bool
	}{{Bot, false, false}, {Bot, true, true}, {Draw, false, true}, {Step, true, false}} {
		end := Begin(c.hook, 1, 1, nil, false)
		if got := MutedWrite(3, c.isPackageVariable); got != c.isMuted {
			t.Errorf("%+v: got %t", c, got)
		}
		end(nil, true)
	}
}
