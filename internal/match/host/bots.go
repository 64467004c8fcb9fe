package host

import (
	"bytes"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// bots plays the seats of those who are gone or away. The host cannot run a game's Bot, so one player's machine does, and
// its inputs are logged like any others. No tick ever waits for them.
type bots struct {
	allowed bool

	slots  lockstep.Slots
	deputy *member // runs the Bot; nil if nobody can
	queues [][][]byte
}

// botBacklog is how many inputs may wait for a seat. A longer queue would only make the bot slow to react.
const botBacklog = 250 * time.Millisecond

// choose keeps the deputy for as long as it can do the work.
func (b *bots) choose(members []*member, playing lockstep.Slots) {
	able := func(m *member) bool { return m.seated(playing) && m.loaded && !m.absent() }
	if !b.allowed || b.deputy != nil && able(b.deputy) {
		return
	}
	b.deputy = nil
	if i := slices.IndexFunc(members, able); i >= 0 {
		b.deputy = members[i]
	}
}

// absent reports whether no inputs are to be expected from a member.
func (m *member) absent() bool { return !m.active() || m.away || m.silent }

// takeOver gives a member's seats to the bots, if there is a machine to run them.
func (b *bots) takeOver(m *member, players int) bool {
	if b.deputy == nil || b.deputy == m {
		return false
	}
	b.seat(m.slots, players)
	if !m.active() {
		m.slots = 0
	}
	return true
}

func (b *bots) seat(slots lockstep.Slots, players int) {
	if b.queues == nil {
		b.queues = make([][][]byte, players)
	}
	for slot := range slots.All() {
		b.queues[slot] = nil
	}
	b.slots |= slots
}

// read queues an input, unless it comes from a machine that has not heard of a change yet, or the queue is full.
func (b *bots) read(m *member, in *protocol.BotInput, rate tickRate) (used bool) {
	if m != b.deputy || !b.slots.Has(in.Slot) || len(b.queues[in.Slot]) > int(rate.ticksIn(botBacklog)) {
		return false
	}
	b.queues[in.Slot] = append(b.queues[in.Slot], bytes.Clone(in.Input))
	return true
}

// fill gives each of some slots its next input, or a miss.
func (b *bots) fill(f *lockstep.Frame[[]byte], slots lockstep.Slots) {
	for slot := range slots.All() {
		if queue := &b.queues[slot]; len(*queue) == 0 {
			f.Missed |= 1 << slot
		} else {
			f.Inputs[slot] = (*queue)[0]
			*queue = slices.Delete(*queue, 0, 1)
		}
	}
}
