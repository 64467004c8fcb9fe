package netplay

import (
	"bytes"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// timeline is the Sim and every tick that it may have to go back to: those since the last verified one.
type timeline[S, I any] struct {
	sim      *lockstep.Sim[S, I]
	states   *lockstep.History[S, I] // after each of the moments
	moments  []*moment               // from tick first to the head
	first    int64
	spare    []*moment
	row      protocol.Row // the last tick that is confirmed and has been run
	verified int64
	// luck is the share of recent predicted runs that were confirmed as they were.
	luck float32
}

// moment is a tick: the frame that it was last run with, and what came of it.
type moment struct {
	lockstep.Frame[[]byte]
	present  lockstep.Slots
	checksum uint64
	hashed   bool // checksum is of the last run
}

func (t *timeline[S, I]) head() int64 { return t.first + int64(len(t.moments)) - 1 }

func (t *timeline[S, I]) at(tick int64) *moment { return t.moments[tick-t.first] }

func (t *timeline[S, I]) push() *moment {
	if len(t.spare) == 0 {
		t.spare = append(t.spare, &moment{Frame: lockstep.Frame[[]byte]{Inputs: make([][]byte, len(t.row.Inputs))}})
	}
	m := t.spare[len(t.spare)-1]
	t.spare, t.moments = t.spare[:len(t.spare)-1], append(t.moments, m)
	return m
}

func (t *timeline[S, I]) forgetBefore(tick int64) {
	if n := tick - t.first; n > 0 {
		t.states.Forget(t.first, tick-1)
		t.spare = append(t.spare, t.moments[:n]...)
		t.moments, t.first = t.moments[:copy(t.moments, t.moments[n:])], tick
	}
}

// dropAfter makes a tick the head. Those after it must not be confirmed.
func (t *timeline[S, I]) dropAfter(tick int64) {
	t.restore(tick)
	t.states.Forget(tick+1, t.head())
	kept := tick + 1 - t.first
	t.spare, t.moments = append(t.spare, t.moments[kept:]...), t.moments[:kept]
}

// save keeps the tick that has just been run. Any after it were run from another state.
func (t *timeline[S, I]) save(hash bool) {
	m := t.at(t.sim.Tick())
	t.states.Forget(t.sim.Tick(), t.head())
	m.hashed = hash
	if hash {
		m.checksum = t.states.SaveAndChecksum()
	} else {
		t.states.Save()
	}
}

func (t *timeline[S, I]) restore(tick int64) {
	if t.sim.Tick() != tick {
		t.states.Restore(tick)
	}
}

// visit calls f with the Sim at a confirmed tick, if that is still kept.
func (t *timeline[S, I]) visit(tick int64, f func()) {
	if t.sim != nil && tick >= t.first && tick <= t.row.Tick {
		defer t.restore(t.sim.Tick())
		t.restore(tick)
		f()
	}
}

// seat sets who plays, and reports whether that changes the frame.
func (m *moment) seat(present, joined, left, missed lockstep.Slots) (changed bool) {
	changed = m.present != present || m.Joined != joined || m.Left != left || m.Missed != missed
	m.present, m.Joined, m.Left, m.Missed, m.Profiles = present, joined, left, missed, nil
	return changed
}

// give sets an input, and reports whether Step would see a change.
func (m *moment) give(slot int, input []byte) (changed bool) {
	if bytes.Equal(m.Inputs[slot], input) {
		return false
	}
	m.Inputs[slot] = append(m.Inputs[slot][:0], input...)
	return (m.present &^ m.Missed).Has(slot)
}

func (m *moment) copyRow(row *protocol.Row, start *protocol.Start) (changed bool) {
	frame := start.Played(row)
	changed = m.seat(row.Present, row.Joined, row.Left, row.Missed)
	m.Profiles = frame.Profiles
	for slot, input := range frame.Inputs {
		changed = m.give(slot, input) || changed
	}
	return changed
}
