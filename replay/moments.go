package replay

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/lockstep/lockstep"
)

const (
	defaultPlayMemory = 256 << 20
	// A state that changes little gets less by default: a quarter more than its copy, and at least minPlayMemory.
	// It changes little if that holds the changes of minReach ticks.
	minPlayMemory = 1 << 20
	minReach      = 256

	maxMoments = 192
	// density is how many moments a seek leaves each time that it halves its distance.
	density = 8
	// playSpacing is the distance between the moments of plain play, and so the most Steps in the first step back.
	playSpacing = 8
)

// A moment is all that a Player adds to the state at one tick.
type moment[I any] struct {
	tick   int64
	place  bookmark
	frame  lockstep.Frame[I]
	chain  uint64
	agreed int64
	sure   bool // the state is known to be that of a run with no restore
}

// moments are the ticks that a Player can go back to in memory: close together near the focus, which is
// the tick that it is at or heading for, and further apart with distance.
type moments[S, I any] struct {
	history *lockstep.History[S, I]
	kept    []moment[I] // in the order of ticks
	origin  int64       // where the run began, at the start or at a keyframe
	horizon int64       // beyond this distance the moments are evenly spread, for scrubbing

	budget     int // 0 for the default
	perTick    int // bytes that a tick changes, on average of late
	placeBytes int // in the bookmarks
}

// restart drops all moments. A load or a Reset moves the whole state, so one from before would keep two more copies alive.
func (m *moments[S, I]) restart(sim *lockstep.Sim[S, I]) {
	m.history, m.kept, m.origin, m.placeBytes = sim.NewHistory(), nil, sim.Tick(), 0
}

func (m *moments[S, I]) search(tick int64) (i int, found bool) {
	return slices.BinarySearchFunc(m.kept, tick, func(at moment[I], tick int64) int { return cmp.Compare(at.tick, tick) })
}

// before returns the last moment that is not after a tick, or nil.
func (m *moments[S, I]) before(tick int64) *moment[I] {
	if i, _ := m.search(tick + 1); i > 0 {
		return &m.kept[i-1]
	}
	return nil
}

// wants reports whether a seek should keep a tick on its way to the focus.
func (m *moments[S, I]) wants(tick, focus int64) bool {
	spacing := int64(1) << bits.Len64(uint64(min(focus-tick, m.horizon)/density/2))
	// Far apart they come in pairs, to learn what one tick changes.
	return tick%spacing == 0 || spacing > playSpacing && tick%spacing == 1
}

// keep adds the Sim's present moment, and drops others to make room.
func (m *moments[S, I]) keep(now moment[I], focus int64) {
	i, found := m.search(now.tick)
	if found {
		if m.kept[i].chain == now.chain {
			m.kept[i].sure = m.kept[i].sure || now.sure
			return
		}
		m.forget(i)
	}
	before := m.size()
	m.history.Save()
	if i > 0 && i == len(m.kept) && now.tick-m.kept[i-1].tick <= playSpacing {
		m.perTick += ((m.size()-before)/int(now.tick-m.kept[i-1].tick) - m.perTick) / 4
	}
	m.kept, m.placeBytes = slices.Insert(m.kept, i, now), m.placeBytes+now.place.ticks.Size()
	if len(m.kept) > maxMoments {
		m.forget(m.leastUseful(1, focus))
	}
	m.fit(focus)
}

func (m *moments[S, I]) size() int {
	m.history.Trim()
	_, changes := m.history.Size()
	return changes + m.placeBytes
}

func (m *moments[S, I]) limit() int {
	if m.budget > 0 {
		return m.budget
	}
	copied, _ := m.history.Size()
	return int(min(defaultPlayMemory, max(minPlayMemory, int64(copied)*5/4, int64(m.perTick)*minReach)))
}

func (m *moments[S, I]) fit(focus int64) {
	for len(m.kept) > 1 && m.size() > m.limit() {
		before, share := m.size(), m.size()/len(m.kept)
		if len(m.kept) > 2 {
			m.forget(m.leastUseful(0, focus))
		}
		// Where ticks change different places, a wider gap costs as much as the two that it replaces. Only a shorter reach helps.
		if before-m.size() < share/2+1 && m.size() > m.limit() {
			m.forget(m.farthest(focus))
		}
	}
}

// leastUseful returns the moment, from first on and before the last, that would leave the smallest gap for its distance.
func (m *moments[S, I]) leastUseful(first int, focus int64) (least int) {
	lowest := math.Inf(1)
	for i := first; i < len(m.kept)-1; i++ {
		from := m.origin
		if i > 0 {
			from = m.kept[i-1].tick
		}
		distance := min(max(m.kept[i].tick-focus, focus-m.kept[i].tick), m.horizon)
		if loss := float64(m.kept[i+1].tick-from) / float64(distance); loss < lowest {
			least, lowest = i, loss
		}
	}
	return least
}

func (m *moments[S, I]) farthest(focus int64) int {
	// Ticks ahead can be reached by playing on, and those behind only from the start.
	if last := len(m.kept) - 1; m.kept[last].tick > focus {
		return last
	}
	return 0
}

func (m *moments[S, I]) forget(i int) {
	m.history.Forget(m.kept[i].tick, m.kept[i].tick)
	m.placeBytes -= m.kept[i].place.ticks.Size()
	m.kept = slices.Delete(m.kept, i, i+1)
}
