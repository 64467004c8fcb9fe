package spy

import (
	"slices"
	"testing"
)

func TestKeysThatPointToEqualValuesGoByTheirPlaceInTheState(t *testing.T) {
	type unit struct{ hp int }
	var world struct {
		near  map[*unit]bool
		units []*unit
	}
	world.near = map[*unit]bool{}
	for range 50 {
		u := &unit{100}
		world.near[u], world.units = true, append(world.units, u)
	}
	config.Pinned = Set{}.With(0)
	defer Begin("Step", 1, 1, &world, false)(nil, true)
	if got := slices.Collect(Keys(0, world.near)); !slices.Equal(got, world.units) {
		t.Error("the keys are not in the order of the slice")
	}
}

func TestAPinnedQueueIsRolledBack(t *testing.T) {
	config.Pinned = Set{}.With(0)
	pending := make(chan int64, 8)
	for _, tick := range []int64{1, 2, 3, 2} {
		end := Begin("Step", 2, tick, nil, false)
		Queue(0, pending) <- tick
		end(nil, true)
	}
	if len(pending) != 2 || <-pending != 1 || <-pending != 2 {
		t.Error("what was sent before the rollback is still there")
	}
}
