package explore

import (
	"math/rand/v2"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/inputs"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// planner makes up what the players do in a run.
type planner[I any] struct {
	r     *rand.Rand
	maker *inputs.Maker[I]
	// Making an input takes longer than a small game's tick, so most are taken from a stock that changes slowly.
	stock []string
	// useful are the inputs that have led to something new, and tricks the runs that they ended.
	useful []string
	tricks []track.Runs

	hold, taps, variety choice

	palettes [][]string
	frame    track.Frame
	held     []int // for each slot, the ticks until its input changes
	encoded  []byte
	runs     track.Runs
}

const (
	stockSize = 192
	maxUseful = 128
	maxTricks = 32
)

func keep[T any](r *rand.Rand, list []T, limit int, item T) []T {
	if len(list) < limit {
		return append(list, item)
	}
	list[r.IntN(limit)] = item
	return list
}

func (p *planner[I]) noteUseful(runs track.Runs, tick int) {
	trick := track.Runs(nil).AppendPart(runs, max(0, tick-64), tick)
	p.tricks = keep(p.r, p.tricks, maxTricks, trick)
	for _, in := range lastInputs(runs, tick) {
		if in != "" && !slices.Contains(p.useful, in) {
			p.useful = append(p.useful[max(0, len(p.useful)+1-maxUseful):], in)
		}
	}
}

// lastInputs returns those of one tick, counting from 1.
func lastInputs(runs track.Runs, tick int) []string {
	var f track.Frame
	for data, ticks := range runs.All() {
		if tick -= ticks; tick <= 0 {
			_ = track.ParseFrame(data, &f, func(in []byte) string { return string(in) }) // the search has written it
			break
		}
	}
	return f.Inputs
}

func (p *planner[I]) mutate(data string) string {
	in, _ := p.maker.Decode(data) // likewise
	return p.maker.Mutate(in).Data
}

func (p *planner[I]) restock() {
	for range max(1, 16-len(p.stock)) {
		in := p.maker.Fresh().Data
		if len(p.useful) > 0 && p.r.IntN(3) == 0 {
			in = p.mutate(p.usefulInput())
		}
		p.stock = keep(p.r, p.stock, stockSize, in)
	}
}

func (p *planner[I]) someInput() string {
	if len(p.useful) > 0 && p.r.IntN(4) == 0 {
		return p.usefulInput()
	}
	return p.stock[p.r.IntN(len(p.stock))]
}

// usefulInput favours the latest.
func (p *planner[I]) usefulInput() string {
	if len(p.useful) == 0 {
		return p.someInput()
	}
	return p.useful[len(p.useful)-1-p.r.IntN(min(len(p.useful), 4<<p.r.IntN(6)))]
}

// palette returns the few inputs that one player chooses from in a run. None means any.
func (p *planner[I]) palette(list []string, variety int, last string) []string {
	switch list = list[:0]; variety {
	case 0:
	case 1: // going on as before, with one thing different, such as a jump while running
		list = append(list, last, p.mutate(last))
	case 2:
		base := p.someInput()
		list = append(list, base, p.mutate(base))
	case 3:
		list = append(list, p.someInput())
	default:
		for range 2 + p.r.IntN(5) {
			list = append(list, p.someInput())
		}
	}
	return list
}

// plan returns a run of so many ticks. last has the inputs before it. The result is valid until the next plan.
func (p *planner[I]) plan(ticks, players int, present lockstep.Slots, last []string) track.Runs {
	p.restock()
	p.runs, p.frame.Inputs, p.held = p.runs[:0], append(p.frame.Inputs[:0], make([]string, players)...), append(p.held[:0], make([]int, players)...)
	p.palettes = append(p.palettes, make([][]string, max(0, players-len(p.palettes)))...)
	alone, everybody, variety := 0, p.r.IntN(2) == 0, p.variety.pick(p.r, 5)
	if p.r.IntN(3) == 0 {
		alone = p.r.IntN(players)
	}
	for slot := range players {
		if p.held[slot] = ticks; everybody || slot == alone {
			before := ""
			if slot < len(last) {
				before = last[slot]
			}
			p.palettes[slot], p.held[slot] = p.palette(p.palettes[slot], variety, before), 0
		}
	}
	hold := [...]int{1, 2, 4, 8, 16, 48}[p.hold.pick(p.r, 6)]
	taps := p.taps.pick(p.r, 3) == 0 // a menu acts when a button goes down, so it must come up again
	event := p.eventTick(ticks, players, present)
	for at := 0; at < ticks; {
		length := ticks - at
		for slot := range players {
			if p.held[slot] == 0 {
				p.choose(slot, hold, taps)
			}
			length = min(length, p.held[slot])
		}
		if at == event {
			length, present = 1, p.makeEvent(players, present)
			event += 1 + p.r.IntN(2*ticks)
		} else if at < event {
			length = min(length, event-at)
		}
		p.add(length)
		p.frame.Joined, p.frame.Left, p.frame.Missed = 0, 0, 0
		for slot := range p.held {
			p.held[slot] -= length
		}
		at += length
	}
	return p.runs
}

// reward is for the last plan.
func (p *planner[I]) reward(gain float64, ticks int) {
	p.hold.reward(gain, ticks)
	p.taps.reward(gain, ticks)
	p.variety.reward(gain, ticks)
}

func (p *planner[I]) add(ticks int) {
	p.encoded = track.AppendFrame(p.encoded[:0], p.frame)
	p.runs = p.runs.Append(p.encoded, ticks)
}

func (p *planner[I]) choose(slot, hold int, taps bool) {
	in := &p.frame.Inputs[slot]
	switch palette := p.palettes[slot]; {
	case taps && *in != "" || p.r.IntN(24) == 0:
		*in = ""
	case len(palette) == 0:
		*in = p.someInput()
	default:
		*in = palette[p.r.IntN(len(palette))]
	}
	if p.held[slot] = 1 + p.r.IntN(2*hold-1); taps && *in != "" {
		p.held[slot] = 1
	}
}

// eventTick returns when somebody joins, leaves or misses an input, which is seldom unless a seat is empty.
func (p *planner[I]) eventTick(ticks, players int, present lockstep.Slots) int {
	if present.Len() < players && p.r.IntN(2) == 0 || p.r.IntN(16) == 0 {
		return p.r.IntN(ticks)
	}
	return ticks
}

func (p *planner[I]) makeEvent(players int, present lockstep.Slots) lockstep.Slots {
	some := lockstep.SlotsOf(p.r.IntN(players))
	if p.r.IntN(4) == 0 {
		some |= lockstep.Slots(p.r.Uint64())
	}
	switch f := &p.frame; {
	case present.Len() < players && p.r.IntN(4) > 0:
		if f.Joined = some &^ present; f.Joined == 0 {
			f.Joined = ^present
		}
	case p.r.IntN(2) == 0:
		f.Missed = some
	case present&^some != 0: // a match ends when its last player leaves
		f.Left = some
	}
	return track.Seat(&p.frame, players, present)
}

// reseat returns a run in which players come and go, and do nothing else that could undo the moment.
func (p *planner[I]) reseat(players int, present lockstep.Slots) track.Runs {
	p.runs = p.runs[:0]
	for range 4 {
		p.frame = track.Frame{Inputs: p.frame.Inputs[:0]}
		present = p.makeEvent(players, present)
		p.add(1)
	}
	p.frame = track.Frame{Inputs: p.frame.Inputs}
	return p.runs
}

// solo returns a run in which one player gives these inputs in turn, with a pause after each if gap is not 0.
func (p *planner[I]) solo(slot, gap int, given ...string) track.Runs {
	p.runs, p.frame.Inputs = p.runs[:0], append(p.frame.Inputs[:0], make([]string, slot+1)...)
	for _, in := range given {
		p.frame.Inputs[slot] = in
		if p.add(1); gap > 0 {
			p.frame.Inputs[slot] = ""
			p.add(gap)
		}
	}
	return p.runs
}

// each returns a run in which the players hold these inputs.
func (p *planner[I]) each(ticks int, given ...string) track.Runs {
	p.runs, p.frame.Inputs = p.runs[:0], append(p.frame.Inputs[:0], given...)
	p.add(ticks)
	return p.runs
}

// trick returns a run that has led to something new elsewhere, without its joins and leaves.
func (p *planner[I]) trick() track.Runs {
	p.runs = p.runs[:0]
	for data, ticks := range p.tricks[p.r.IntN(len(p.tricks))].All() {
		_ = track.ParseFrame(data, &p.frame, func(in []byte) string { return string(in) }) // the search has written it
		p.frame = track.Frame{Inputs: p.frame.Inputs}
		p.add(ticks)
	}
	return p.runs
}
