package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep/internal/binread"
	"github.com/lockstep/lockstep/netplay/signalling"
)

// DirectKind is the first byte of a [Direct].
type DirectKind uint8

// The kinds.
const (
	Listed  DirectKind = 130 + iota // to a host: its code works. It is repeated, and the host answers each with a heartbeat
	Ring                            // to both ends: a call begins, and these are its servers
	Signal                          // from one end of a call to the other
	HangUp                          // between a host and the relay: a call is over
	Matched                         // to a ticket: the text is the code of the player who is to host
)

const (
	// ListedInterval is how often Listed is repeated.
	ListedInterval = 5 * time.Second
	// ListedSilence is the silence after which either end gives up a host's connection.
	ListedSilence = 3 * ListedInterval

	maxServers = 8
)

// Direct is a message between a relay and a player who uses it to meet others, and not to play on.
type Direct struct {
	Kind    DirectKind
	Call    uint64 // tells a host's calls apart
	Text    string
	Servers []signalling.Server
}

// IsDirect reports whether a reliable message is a Direct.
func IsDirect(message []byte) bool {
	return len(message) > 0 && DirectKind(message[0]) >= Listed && DirectKind(message[0]) <= Matched
}

// Encode returns the message.
func (d Direct) Encode() []byte {
	b := appendText(binary.AppendUvarint([]byte{byte(d.Kind), Version}, d.Call), d.Text)
	b = binary.AppendUvarint(b, uint64(len(d.Servers)))
	for _, s := range d.Servers {
		b = appendText(appendText(appendText(b, s.URL), s.Username), s.Password)
	}
	return b
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

var (
	errDirect    = errors.New("a signalling message is malformed; check that both the game and the relay are Lockstep's")
	directErrors = binread.Errors{Short: errDirect, ShortNumber: errDirect, LongNumber: errDirect}
)

// ParseDirect reads a message. Bytes after the last field are left for later releases to use.
func ParseDirect(message []byte) (Direct, error) {
	if !IsDirect(message) || len(message) < 2 || message[1] != Version {
		return Direct{}, errDirect
	}
	fields := binread.New(message[2:], &directErrors)
	text := func(most uint64) string {
		size := fields.Uvarint()
		if size > most {
			fields.Fail(fmt.Errorf("a signalling text has %d bytes, and the most is %d", size, most))
			return ""
		}
		return string(fields.Bytes(int(size)))
	}
	d := Direct{Kind: DirectKind(message[0]), Call: fields.Uvarint(), Text: text(signalling.MaxMessageSize)}
	count := fields.Uvarint()
	if count > maxServers {
		return Direct{}, errDirect
	}
	for range count {
		d.Servers = append(d.Servers, signalling.Server{URL: text(MaxAddress), Username: text(MaxAddress), Password: text(MaxAddress)})
	}
	if err := fields.Err(); err != nil {
		return Direct{}, err
	}
	return d, nil
}
