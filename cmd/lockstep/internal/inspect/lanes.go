package inspect

import (
	"context"
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
)

// lanes is a stretch of the timeline, with an entry in each list for each of the page's columns of pixels.
type lanes struct {
	Cost    []float32     `json:"cost"` // of the dearest Step, in microseconds
	Effects []int         `json:"effects"`
	Probes  []int         `json:"probes"`
	Differs []int         `json:"differs"` // ticks in which the other run's state is another
	Players []playerLanes `json:"players"`
	Network *networkLanes `json:"network"`
}

// playerLanes count ticks.
type playerLanes struct {
	Changed []int `json:"changed"`
	Joined  []int `json:"joined"`
	Left    []int `json:"left"`
	Missed  []int `json:"missed"`
}

type networkLanes struct {
	Ping     []int `json:"ping"` // the worst, in milliseconds
	Rollback []int `json:"rollback"`
	Stalls   []int `json:"stalls"`
	Missed   []int `json:"missed"`
}

const maxColumns = 4096

type window struct {
	From, To int64
	Columns  int
}

func (w window) column(tick int64) int {
	return int((tick - w.From) * int64(w.Columns) / (w.To - w.From + 1))
}

func (w window) lane() []int { return make([]int, w.Columns) }

func (s *Session) lanes(_ context.Context, in struct {
	Run, Other int
	window
}) (lanes, error) {
	r, err := s.run(in.Run)
	if err != nil {
		return lanes{}, err
	}
	if in.From < 0 || in.To < in.From || in.To-in.From > 2*maxTicks || in.Columns < 1 || in.Columns > maxColumns {
		return lanes{}, fmt.Errorf("cannot show the ticks from %d to %d in %d columns", in.From, in.To, in.Columns)
	}
	out := lanes{Cost: make([]float32, in.Columns), Effects: in.lane(), Probes: in.lane(), Network: r.networkLanes(in.window)}
	for range r.File.Setup.Players {
		out.Players = append(out.Players, playerLanes{in.lane(), in.lane(), in.lane(), in.lane()})
	}
	var theirs []talk.Measure
	var theirFirst int64
	if other, err := s.run(in.Other); err == nil {
		theirs, theirFirst, out.Differs = other.now().ticks, other.File.FirstTick, in.lane()
	}
	ticks, first := r.now().ticks, r.File.FirstTick
	for tick := max(in.From, first); tick <= in.To && tick-first < int64(len(ticks)); tick++ {
		m, column := &ticks[tick-first], in.column(tick)
		out.add(m, column)
		if i := tick - theirFirst; i >= 0 && i < int64(len(theirs)) && theirs[i].Checksum != m.Checksum {
			out.Differs[column]++
		}
	}
	return out, nil
}

func (l *lanes) add(m *talk.Measure, column int) {
	l.Cost[column] = max(l.Cost[column], m.Cost)
	l.Effects[column] += int(m.Effects)
	l.Probes[column] += int(m.Probes)
	for slot := range (m.Changed | m.Joined | m.Left | m.Missed).All() {
		p := &l.Players[slot]
		count := func(lane []int, slots lockstep.Slots) { lane[column] += int(slots >> slot & 1) }
		count(p.Changed, m.Changed)
		count(p.Joined, m.Joined)
		count(p.Left, m.Left)
		count(p.Missed, m.Missed)
	}
}

func (r *run) networkLanes(w window) *networkLanes {
	if len(r.File.network) == 0 {
		return nil
	}
	out := &networkLanes{w.lane(), w.lane(), w.lane(), w.lane()}
	for _, n := range r.File.network {
		if n.Tick < w.From || n.Tick > w.To {
			continue
		}
		column := w.column(n.Tick)
		out.Ping[column], out.Rollback[column] = max(out.Ping[column], int(n.Ping.Milliseconds())), max(out.Rollback[column], n.Rollback)
		if n.Stalled {
			out.Stalls[column]++
		}
		if n.Missed {
			out.Missed[column]++
		}
	}
	return out
}
