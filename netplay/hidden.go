package netplay

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/hidden"
)

// WhenHidden says what becomes of a match while this player's browser tab is hidden, and the game gets no frames.
// Whichever it is, the session keeps its connection by itself.
type WhenHidden uint8

const (
	// MarkAway lets the others play on, as [Session.SetAway] does.
	MarkAway WhenHidden = iota
	// KeepPlaying goes on calling the input function of the last [Session.Update]. Until there is one, it is MarkAway.
	KeepPlaying
	// HoldMatch gives no inputs. Everybody waits, as far as [Policy.Deadline] and the host's [Config.Timeout] allow.
	HoldMatch
)

// background runs the session while its page is hidden.
type background[I any] struct {
	loop       *hidden.Loop // nil outside a browser
	lastInput  func(slot int) I
	active     bool // the page is hidden, and the game's loop has stopped
	markedAway bool // by the background, and not by the game
	unread     bool // the game has not had the events of hidden time

	lastSeen, lastUnseen int64 // the ticks after lastSeen, up to lastUnseen, passed while the page was hidden
}

// maxHiddenEvents is hours of the most eventful match. There is a limit only for a host that floods.
const maxHiddenEvents = 1 << 16

// updateInFrame is the game's own update, which the background never overlaps.
func (s *Session[S, I]) updateInFrame(now time.Time, input func(slot int) I) error {
	b := &s.background
	if b.loop == nil {
		return s.update(now, input)
	}
	b.loop.Enter(now)
	defer b.loop.Leave()
	b.lastInput = input
	s.updateInPage(now)
	return s.err
}

func (s *Session[S, I]) updateInPage(now time.Time) {
	b := &s.background
	// A host that is out of the match still serves the others.
	if s.updateWhile(b.loop.Active(), now) != nil && (s.host == nil || s.host.Status().Done) {
		b.loop.Stop()
	}
}

// updateWhile is an update in a page that is hidden or not, with the last input function.
func (s *Session[S, I]) updateWhile(hidden bool, now time.Time) error {
	b := &s.background
	if hidden && !b.active && s.sim != nil {
		b.lastSeen = s.head()
	}
	b.active = hidden
	b.unread = b.unread || b.active
	s.markAway(b.active && (s.config.WhenHidden == MarkAway || s.config.WhenHidden == KeepPlaying && b.lastInput == nil))
	err := s.update(now, b.lastInput)
	if b.active && s.sim != nil {
		b.lastUnseen = max(s.head(), s.client.Log.Last())
	}
	return err
}

// markAway leaves a player away whom the game had marked so before.
func (s *Session[S, I]) markAway(away bool) {
	if b := &s.background; away && !s.away || !away && b.markedAway {
		s.SetAway(away)
		b.markedAway = away
	}
}

// withholdsInputs reports whether the page is hidden, and the game wants everybody to wait then.
func (s *Session[S, I]) withholdsInputs() bool {
	return s.background.active && s.config.WhenHidden == HoldMatch
}

// hides reports whether an effect is of hidden time. One that began before may be a sound that still has to be stopped.
func (b *background[I]) hides(e lockstep.Effect) bool {
	return e.Tick <= b.lastUnseen && (!e.Withdrawn || e.Tick > b.lastSeen)
}

func (b *background[I]) eventLimit() int {
	if b.unread {
		return maxHiddenEvents
	}
	return maxEvents
}
