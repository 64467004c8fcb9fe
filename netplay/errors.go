package netplay

import (
	"errors"
	"fmt"

	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// The error from [Session.Update] wraps one of these, unless the game is at fault:
// its New failed, or its inputs need a state.Register rule.
var (
	ErrFinished = errors.New("the match is finished")        // it has run [Policy.Ticks], and all of them are verified
	ErrClosed   = errors.New("the match was closed")         // by the host, or by [Session.Close]
	ErrRefused  = errors.New("the host refused this player") // also one who comes back after its seat was given up
	ErrRemoved  = errors.New("the host removed this player") // for silence, or for passing a limit
	ErrKicked   = errors.New("this player was kicked")       // from a lobby
	ErrDesync   = errors.New("this player is out of sync")
	ErrHostLost = client.ErrHostLost // it cannot be reached, or breaks the protocol
)

// errNoPlace is the refusal of a player whose place is no longer kept.
var errNoPlace = fmt.Errorf("%w", ErrRefused)

// Term is something that all builds in a match must have alike.
type Term string

// The terms.
const (
	TermProtocol Term = "protocol"
	TermGame     Term = "game"
	TermVersion  Term = "version"
	TermTickRate Term = "tick rate"
	TermSetup    Term = "setup" // the level, or the number of slots
	TermAssets   Term = "assets"
	TermLayout   Term = "layout"
	TermSelfTest Term = "self-test"
)

// MismatchError is the refusal of a build that could not stay in sync. It wraps [ErrRefused].
type MismatchError struct {
	Term Term   // the first that differs
	Text string // how, and what to do
}

func (e *MismatchError) Error() string { return ErrRefused.Error() + ": " + e.Text }

func (e *MismatchError) Unwrap() error { return ErrRefused }

var terms = map[protocol.Reason]Term{
	protocol.OtherProtocol: TermProtocol, protocol.OtherGame: TermGame, protocol.OtherVersion: TermVersion,
	protocol.OtherTickRate: TermTickRate, protocol.OtherSetup: TermSetup, protocol.OtherAssets: TermAssets,
	protocol.OtherLayout: TermLayout, protocol.OtherResults: TermSelfTest,
}

// explain turns what the host said last into one of this package's errors.
func explain(err error) error {
	end, ok := errors.AsType[*protocol.End](err)
	if !ok {
		return err
	}
	if term, ok := terms[end.Reason]; ok {
		return &MismatchError{term, end.Text}
	}
	kind := ErrRefused
	switch end.Reason {
	case protocol.Finished:
		kind = ErrFinished
	case protocol.HostClosed:
		kind = ErrClosed
	case protocol.TimedOut, protocol.Violation:
		kind = ErrRemoved
	case protocol.UnknownToken:
		kind = errNoPlace
	case protocol.Kicked:
		kind = ErrKicked
	case protocol.Desynced:
		kind = ErrDesync
	}
	return fmt.Errorf("%w: %s", kind, end.Text)
}
