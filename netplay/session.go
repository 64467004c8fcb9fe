package netplay

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/replay"
)

// Session is one machine's part in a match. It is not safe for concurrent use.
type Session[S, I any] struct {
	game   lockstep.Game[S, I]
	config Config
	header replay.Header
	wishes protocol.Policy
	inputs *inputs[I]
	client *client.Client

	host      *host.Host // nil on a guest
	listeners []transport.Listener

	timeline[S, I]
	reading
	budget     budget
	progress   progress
	playout    playout
	membership *Admitted // nil outside a lobby
	// unshown holds a lobby's match until the game has been given it, which the input function may count on.
	unshown bool
	trail   *trail[S, I] // nil without InstantReplay
	presentation[S]
	background background[I]
	pending    *load
	halted     bool // the state is wrong, or there is none
	stalledAt  int64
	seatsNoted int64 // the last tick whose joins and leaves need no event any more
	recorder   recorder
	botRandom  *rand.Rand

	stats  Stats
	events []Event
	files  int
	ending error // this machine's part is over, though its host may still be serving others
	err    error
}

// Update exchanges inputs, rolls back if it must, and runs the ticks that are due. Call it once a frame, at any
// frame rate. It never waits.
//
// It calls input once for each tick and local slot, so a command that input takes from a queue is never doubled.
// A spectator may pass nil.
//
// The error is nil until this machine's part is over, and then says why. A host that is out of the match
// still serves the others for as long as Update is called.
//
// In a browser, the session updates itself while the tab is hidden. See [WhenHidden].
func (s *Session[S, I]) Update(now time.Time, input func(slot int) I) error {
	return s.updateInFrame(now, input)
}

func (s *Session[S, I]) update(now time.Time, input func(slot int) I) error {
	if s.ending == nil {
		if err := s.play(now, input); err != nil {
			s.end(explain(err))
		}
	}
	if s.host != nil {
		for _, l := range s.listeners {
			s.acceptFrom(l)
		}
		s.host.Update(now)
	}
	// A host that is told the match is finished will close it, so that waits until all others know.
	if s.ending != nil && (s.host == nil || !errors.Is(s.ending, ErrFinished) || s.host.Status().Done) {
		s.announceEnd()
	}
	return s.err
}

func (s *Session[S, I]) play(now time.Time, input func(int) I) error {
	s.budget.begin(now)
	if s.playout.end != nil {
		return s.playOut(now)
	}
	if err := s.client.Receive(now); err != nil {
		if s.beginPlayout(err, now) {
			return nil
		}
		return err
	}
	if err := s.applyLoad(); err != nil {
		return err
	}
	if s.sim != nil && !s.halted && !s.unshown {
		if err := s.reconcile(); err != nil {
			return err
		}
		s.backToPause()
		if err := s.advance(input); err != nil {
			return err
		}
	}
	s.client.Flush()
	if s.trail != nil {
		s.trail.follow(s.row.Tick - s.ticksIn(s.config.InstantReplay))
	}
	s.tellPresence()
	s.tellPause()
	s.tellProgress(now)
	return nil
}

// Sim returns the match as it stands, or nil before [Started]. Read it, and leave stepping and loading to the session.
// Ask again after each Started. Once this machine's part is over, it stands at the last confirmed tick.
func (s *Session[S, I]) Sim() *lockstep.Sim[S, I] { return s.sim }

// Slots returns this machine's slots, which are none before [Admitted].
func (s *Session[S, I]) Slots() lockstep.Slots {
	if s.client.Welcome == nil {
		return 0
	}
	return s.client.Welcome.Slots
}

// end stops at the last confirmed tick, and finishes the recording there.
func (s *Session[S, I]) end(reason error) {
	s.ending, s.alpha = fmt.Errorf("netplay: %w", reason), 1
	if s.sim != nil && !s.halted {
		_ = s.reconcile() // the reason for ending matters more
		s.restore(s.row.Tick)
		s.recordUpTo(s.row.Tick)
	}
	s.client.Close()
	s.finishRecording()
}

func (s *Session[S, I]) announceEnd() {
	if s.err == nil {
		s.err = s.ending
		s.emit(Ended{s.err})
	}
}

// Close leaves the match, or on the host ends it. It waits up to two seconds for the goodbye to get out.
// The error is from the recording or a listener.
func (s *Session[S, I]) Close() error {
	s.background.loop.Stop()
	if s.ending == nil {
		s.end(ErrClosed)
	}
	s.announceEnd()
	closing, err := []<-chan struct{}{s.client.Close()}, s.recorder.err
	if s.host != nil {
		guests, _ := s.host.Close("the host has left") // it keeps no recording of its own
		closing = append(closing, guests...)
	}
	for _, done := range closing {
		<-done
	}
	for _, l := range s.listeners {
		err = errors.Join(err, l.Close())
	}
	s.host, s.listeners = nil, nil
	return err
}
