package host

import (
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// inputBurst is how many bytes of input a slot may save up.
const inputBurst = 8 * protocol.MaxInputRate

// sequencer orders the players' inputs, joins and leaves into the log.
type sequencer struct {
	rate       tickRate
	length     int64 // in ticks; 0 for no set length
	maxLogSize int

	start  protocol.Start
	log    *protocol.Log // nil until the match starts
	tracks []protocol.Track
	frame  lockstep.Frame[[]byte]
	// promised is the last tick that a player may have run on the word of the host, so nobody can join up to there.
	promised  int64
	hasAbsent bool // the next tick waits for the clock to pass a player who is away

	pause    protocol.Pause
	held     bool
	bots     bots
	profiles []string // of whoever sits in each slot, or last did
}

// inputLimits is what the sequencer keeps for each member.
type inputLimits struct {
	// lapsed is set from a missed deadline until an input comes within its own. Meanwhile a tick waits for this member
	// only as long as that stalls nobody. Otherwise a dead link would keep everybody a whole deadline behind.
	lapsed bool
	// away is set while it gives no inputs after awayAfter, and has asked not to be waited for.
	away        bool
	awayAfter   int64
	inputCredit float64 // bytes of input that it may still send
}

func (l *inputLimits) awayAt(tick int64) bool { return l.away && tick > l.awayAfter }

func newSequencer(players int, rate tickRate, length int64, maxLogSize int) sequencer {
	return sequencer{
		rate: rate, length: length, maxLogSize: maxLogSize,
		tracks: make([]protocol.Track, players), profiles: make([]string, players), frame: lockstep.Frame[[]byte]{Inputs: make([][]byte, players)},
	}
}

func (s *sequencer) begin(start protocol.Start) {
	s.start, s.log = start, protocol.NewLog(len(s.tracks), start.Vacant)
}

// seatProfiles notes the profiles of those who start the match, and returns them.
func (s *sequencer) seatProfiles(members []*member, vacant lockstep.Slots) protocol.Profiles {
	for _, m := range members {
		for slot := range (m.slots &^ vacant).All() {
			s.profiles[slot] = m.profile
		}
	}
	return protocol.PackProfiles(s.profiles)
}

// resume goes on with another host's log.
func (s *sequencer) resume(start protocol.Start, log *protocol.Log) {
	s.start, s.log = start, log
	for slot, profile := range start.Profiles.Unpack() {
		s.profiles[slot] = string(profile)
	}
	// Only bots have a use for the later ones.
	for row := protocol.NewRow(len(s.tracks), start.Vacant); s.bots.allowed && row.Tick < log.Last(); {
		log.Advance(&row)
		for slot := range row.Joined.All() {
			s.profiles[slot] = string(row.Inputs[slot])
		}
	}
}

// stopped reports whether the match stands still through no player's fault.
func (s *sequencer) stopped() bool {
	return !s.over() && (s.held || s.pause.On && s.log.Last() >= s.pause.Tick)
}

func (s *sequencer) started() bool { return s.log != nil }

// confirmed returns the last confirmed tick, which is 0 before the match too.
func (s *sequencer) confirmed() int64 {
	if !s.started() {
		return 0
	}
	return s.log.Last()
}

// over reports whether the last tick has been confirmed.
func (s *sequencer) over() bool {
	last := s.log.Last()
	return last > 0 && last == s.length || last == replay.MaxTicks || s.log.Size() >= s.maxLogSize
}

// present returns who sits in the match on the last confirmed tick, other than bots.
func (s *sequencer) present() lockstep.Slots {
	if !s.started() {
		return 0
	}
	return s.log.Tail.Present &^ s.bots.slots
}

// clearInputs drops what the last holders of some slots sent.
func (s *sequencer) clearInputs(slots lockstep.Slots) {
	for slot := range slots.All() {
		s.tracks[slot].Last = 0
	}
}

// lastInput returns the last tick for which a member with slots has given inputs. They come for all its slots at once.
func (s *sequencer) lastInput(m *member) int64 {
	for slot := range m.slots.All() {
		return s.tracks[slot].Last
	}
	return 0
}

// readInputs takes the inputs in a member's packet, and reports whether any was new.
func (s *sequencer) readInputs(m *member, up *protocol.Up) (fresh bool, err error) {
	before := s.lastInput(m)
	changed, err := m.inbox.Read(up, s.log.Last(), s.tracks)
	m.inputCredit -= float64(changed)
	if err == nil && m.inputCredit < 0 {
		err = fmt.Errorf("this player's inputs changed by more than %d bytes a second; send less, or spread it over more ticks", protocol.MaxInputRate)
	}
	return s.lastInput(m) > before, err
}

// confirmNext adds a tick to the log, or reports false if that has to wait.
func (s *sequencer) confirmNext(members []*member, c *clock, verified int64) bool {
	last := s.log.Last()
	farPastChecksums := last-verified >= s.rate.maxUnverified()+2*protocol.Horizon
	if s.over() || s.stopped() || farPastChecksums || !c.mayConfirm(last+1) || !s.fillFrame(members, c) {
		return false
	}
	s.log.Add(&s.frame)
	for _, m := range members {
		if m.slots&s.frame.Missed != 0 && !m.away {
			m.lapsed = true
		}
		seats := float64(m.hello.Seats)
		m.inputCredit = min(m.inputCredit+seats*protocol.MaxInputRate/float64(s.rate), seats*inputBurst)
		if !m.active() {
			m.slots &^= s.frame.Left
		}
	}
	return true
}

// fillFrame makes the next frame, and reports false if it has to wait.
func (s *sequencer) fillFrame(members []*member, c *clock) bool {
	f, tick := &s.frame, s.log.Last()+1
	f.Joined, f.Left, f.Missed, s.hasAbsent = 0, 0, 0, false
	var given, replaced lockstep.Slots
	for _, m := range members {
		switch seated := m.seated(s.present()); {
		case !seated && (!s.readyToJoin(m) || tick <= s.promised):
		case !seated && s.othersBots(m) != 0:
			replaced |= s.othersBots(m)
		case s.lastInput(m) >= tick:
			given |= m.slots
		case seated && m.absent() && s.bots.takeOver(m, len(s.tracks)):
		case !m.active():
			f.Left |= m.slots
		case !seated:
			if c.waitsForJoiner(tick) {
				return false
			}
		case c.pastDeadline(tick) && !c.starting() || (m.lapsed || m.awayAt(tick)) && c.lateness(tick) >= 0:
			f.Missed |= m.slots
		default:
			s.hasAbsent = m.away
			return false
		}
	}
	// With no input at all, the fault is as likely the host's link as everybody else's.
	if given|f.Left|replaced == 0 {
		return false
	}
	for slot := range given.All() {
		f.Inputs[slot] = s.tracks[slot].At(tick)
	}
	f.Joined, f.Left = given&^s.log.Tail.Present, f.Left|replaced
	s.bots.slots &^= given | replaced
	s.bots.fill(f, s.bots.slots)
	s.addProfiles(members)
	return true
}

// othersBots returns a newcomer's slots that a bot plays for somebody else. Those leave before the newcomer joins.
func (s *sequencer) othersBots(m *member) (slots lockstep.Slots) {
	for slot := range (m.slots & s.bots.slots).All() {
		if s.profiles[slot] != m.profile {
			slots |= 1 << slot
		}
	}
	return slots
}

func (s *sequencer) addProfiles(members []*member) {
	if s.frame.Joined == 0 || s.start.Profiles == "" {
		return
	}
	for _, m := range members {
		for slot := range (m.slots & s.frame.Joined).All() {
			s.profiles[slot], s.frame.Inputs[slot] = m.profile, []byte(m.profile)
		}
	}
}

// readyToJoin reports whether a newcomer has caught up: it sends inputs only then.
func (s *sequencer) readyToJoin(m *member) bool {
	recent := max(0, s.confirmed()-s.rate.maxUnverified())
	return m.slots != 0 && m.active() && m.loaded && !m.away && !m.silent && m.inbox.Last > recent && m.checked >= recent
}

// allAway reports whether the match stands still because all who sit in it are away.
func (s *sequencer) allAway(members []*member) bool {
	var away lockstep.Slots
	for _, m := range members {
		if m.away && m.active() {
			away |= m.slots
		}
	}
	return away != 0 && s.present()&^away == 0 && !s.over()
}

// waitsFor reports whether a stuck match is waiting for this member.
func (s *sequencer) waitsFor(m *member, verified int64) bool {
	last := s.log.Last()
	switch {
	case s.over():
		return m.reported() < last
	case m.awayAt(last + 1):
		return false
	case !m.seated(s.present()):
		return s.present() == 0 && m.slots != 0
	case verified < 0 || last-verified >= s.rate.maxUnverified():
		// The others have stopped sending inputs only because they can keep no more states.
		return m.reported() <= verified
	}
	return s.lastInput(m) <= last
}
