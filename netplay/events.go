package netplay

import (
	"slices"

	"github.com/lockstep/lockstep"
)

// Event is one of this package's event types. Later releases may add more.
type Event interface{ event() }

// Admitted says that the handshake has passed. From a [Lobby], it says that this machine is a member, and [MemberJoined]
// follows for each who is there. Its Token then lets a new process be this member again, and its matches give the same one.
type Admitted struct {
	Slots lockstep.Slots // this machine's
	Token Token
	Room  string // from a server with many matches
}

// Started says that [Session.Sim] has a new state: at the start, and again after a desync is recovered from.
type Started struct {
	Tick int64 // 0, unless it is from a snapshot
}

// Joined says that players sat down on a confirmed tick.
type Joined struct {
	Tick  int64
	Slots lockstep.Slots
}

// Left says that players left on a confirmed tick.
type Left struct {
	Tick  int64
	Slots lockstep.Slots
}

// Waiting says who has held the match up for a second. With no slots, it says that the wait is over.
type Waiting struct{ Slots lockstep.Slots }

// Away says who is away now, by [Session.SetAway] or in a hidden tab. With no slots, it says that all are back.
type Away struct{ Slots lockstep.Slots }

// Disconnected says whom the host has not heard for just over a second, as after a crash or a closed tab. With no slots, it
// says that nobody is missing any more. Their seats are kept for [Policy.Reconnect], and then they have [Left].
type Disconnected struct{ Slots lockstep.Slots }

// Slow says whose machine or link the match has been slowed down for. With no slots, it says that it is at full speed again.
// [Stats] has the speed.
type Slow struct{ Slots lockstep.Slots }

// Missed says that a tick went on without this machine's inputs, because they came after the deadline.
// It comes at most once for a second of the match, and [Stats] has the count.
type Missed struct{ Tick int64 }

// Downloading says how many bytes have arrived of the snapshot that this machine will start from, four times a second.
// In the last, Received is Size.
type Downloading struct{ Received, Size int }

// CatchingUp says how far a machine has got that is seconds behind the match, four times a second. In the last, Tick is Last.
type CatchingUp struct {
	Slots      lockstep.Slots
	Local      bool // it is this machine
	Tick, Last int64
}

// Paused says that the match stops after a tick, at the wish of a machine with some slots.
type Paused struct {
	Tick int64
	By   lockstep.Slots
}

// Unpaused ends a [Paused].
type Unpaused struct{ By lockstep.Slots }

// Bots says which seats the Game's Bot plays now, under [Policy.Bots]. With no slots, it says that all have been taken back.
type Bots struct{ Slots lockstep.Slots }

// Interrupted says that the host has gone silent. The session dials again by itself until [Config.Timeout].
type Interrupted struct{}

// Resumed ends an [Interrupted].
type Resumed struct{}

// Desync says that checksums differ. Where sides are equally large, the machine that came first counts as the majority.
type Desync struct {
	Tick     int64          // the first that differs
	Minority lockstep.Slots // empty if only a spectator differs
	Local    bool           // this machine is in the minority
}

// DesyncFile follows each of a match's first four desyncs, unless one comes while another's states are being gathered.
// Save it for lockstep why.
type DesyncFile struct{ Data []byte }

// Problem is a fault that the match goes on after: an input that could not be sent, a recording that stopped, a
// request that the host refused, or a host that is too old for the Policy.
type Problem struct{ Err error }

// Ended is the last event. Err is what [Session.Update] returns from then on.
type Ended struct{ Err error }

func (Admitted) event()     {}
func (Started) event()      {}
func (Joined) event()       {}
func (Left) event()         {}
func (Waiting) event()      {}
func (Away) event()         {}
func (Disconnected) event() {}
func (Slow) event()         {}
func (Missed) event()       {}
func (Downloading) event()  {}
func (CatchingUp) event()   {}
func (Paused) event()       {}
func (Unpaused) event()     {}
func (Bots) event()         {}
func (Interrupted) event()  {}
func (Resumed) event()      {}
func (Desync) event()       {}
func (DesyncFile) event()   {}
func (Problem) event()      {}
func (Ended) event()        {}

const (
	maxEvents = 1024
	maxFiles  = 4
)

// Events appends to list what has happened since the last call, and returns it. The last 1,024 are kept,
// or 65,536 if the page has been hidden.
func (s *Session[S, I]) Events(list []Event) []Event {
	list = append(list, s.events...)
	s.events = slices.Delete(s.events, 0, len(s.events))
	s.background.unread = false
	return list
}

func (s *Session[S, I]) emit(e Event) {
	if len(s.events) >= s.background.eventLimit() {
		s.events = slices.Delete(s.events, 0, 1)
	}
	s.events = append(s.events, e)
}
