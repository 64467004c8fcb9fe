// Package wire is what a relay and its players add to the match protocol. docs/relay.md specifies it.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lockstep/lockstep/internal/binread"
)

// Version changes whenever a build of one version could misread another.
const Version = 1

// Both kinds are among those that the match protocol passes over.
const (
	kindRedirect = 128 + iota
	kindHeartbeat
)

const (
	// HeartbeatInterval is how often each end of a waiting ticket speaks.
	HeartbeatInterval = time.Second
	// MaxQueueName is the most bytes in the name of a queue.
	MaxQueueName = 64
	// MaxAddress is the most bytes in a relay's address.
	MaxAddress = 512

	queueMark = "queue/"
)

var queuePrefix = fmt.Sprintf("%s%d/", queueMark, Version)

// Heartbeat is the message that tells a relay that a ticket's game is still running its frames.
func Heartbeat() []byte { return []byte{kindHeartbeat, Version} }

// QueueRoom returns the room that a hello names to wait in a queue.
func QueueRoom(name string) string { return queuePrefix + name }

// ParseQueue reports whether a hello's room asks for a queue, and which.
func ParseQueue(room string) (name string, isQueue bool, err error) {
	if !strings.HasPrefix(room, queueMark) {
		return "", false, nil
	}
	name, known := strings.CutPrefix(room, queuePrefix)
	switch {
	case !known:
		return "", true, fmt.Errorf("the relay speaks protocol %d and this build another; update Lockstep in the older one", Version)
	case len(name) > MaxQueueName:
		return "", true, fmt.Errorf("the queue's name has %d bytes, and the most is %d; shorten it", len(name), MaxQueueName)
	}
	return name, true, nil
}

// Addresses is how players reach one relay.
type Addresses struct {
	WebSocket string `json:"websocket"`
	QUIC      string `json:"quic"`
}

// Redirect sends a player to a room, on the relay that owns it.
type Redirect struct {
	Room Code `json:"room"`
	Addresses
}

// IsRedirect reports whether a reliable message is a Redirect.
func IsRedirect(message []byte) bool { return len(message) > 0 && message[0] == kindRedirect }

// Append appends the message.
func (r Redirect) Append(b []byte) []byte {
	b = append(b, kindRedirect, Version)
	for _, text := range []string{string(r.Room), r.WebSocket, r.QUIC} {
		b = append(binary.AppendUvarint(b, uint64(len(text))), text...)
	}
	return b
}

var (
	errRedirect    = errors.New("the relay sent a malformed redirect; check that the address is a Lockstep relay's")
	redirectErrors = binread.Errors{Short: errRedirect, ShortNumber: errRedirect, LongNumber: errRedirect}
)

// ParseRedirect reads a message. Bytes after the last field are left for later releases to use.
func ParseRedirect(message []byte) (r Redirect, err error) {
	if !IsRedirect(message) || len(message) < 2 {
		return r, errRedirect
	}
	if message[1] != Version {
		return r, fmt.Errorf("the relay speaks protocol %d and this build %d; update Lockstep in the older one", message[1], Version)
	}
	var texts [3]string
	fields := binread.New(message[2:], &redirectErrors)
	for i := range texts {
		size := fields.Uvarint()
		if size > MaxAddress {
			return r, errRedirect
		}
		texts[i] = string(fields.Bytes(int(size)))
	}
	if err := fields.Err(); err != nil {
		return r, err
	}
	code, err := ParseCode(texts[0])
	if err != nil {
		return r, errRedirect
	}
	return Redirect{code, Addresses{texts[1], texts[2]}}, nil
}
