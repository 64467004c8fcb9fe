package protocol

import (
	"fmt"

	"github.com/lockstep/lockstep/internal/plain"
)

// Reason is why a connection is refused or ended. The numbers are part of the protocol.
type Reason uint8

// The reasons. A reader takes one that it does not know for Refused.
const (
	Finished Reason = iota // the match has run its length
	Left                   // from a player
	HostClosed
	TimedOut
	Desynced
	Violation // of the protocol or of a limit
	Refused   // for a reason that only the text gives
	Full
	UnknownToken
	OtherProtocol
	OtherGame
	OtherVersion
	OtherTickRate
	OtherSetup
	OtherAssets
	OtherLayout
	OtherResults
	Kicked
)

// End is the last message of a connection, from either end. Its layout is the same in every version.
type End struct {
	Reason Reason
	Text   string // the cause and the next step; once decoded, it is printable
}

// Endf returns an End with a formatted text.
func Endf(reason Reason, format string, args ...any) *End {
	return &End{reason, plain.Line(fmt.Sprintf(format, args...))}
}

func (e *End) Error() string { return e.Text }

func (*End) kind() kind { return kindEnd }

func (e *End) layout(f *fields) {
	number(f, &e.Reason, 255)
	f.text(&e.Text, maxText)
	if f.reading {
		e.Text = plain.Line(e.Text)
	}
}
