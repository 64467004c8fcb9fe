package wire

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
)

// Secret is what a host shows to be listed under its code. The code follows from it, so the host knows its code at once,
// and can claim it again at any relay, also one that has restarted.
type Secret string

const (
	secretLength = 26
	// secretRounds makes the search for a secret with somebody else's code take 2^50 steps, and not 2^40.
	secretRounds = 1 << 10
)

// NewSecret returns a random Secret.
func NewSecret() Secret { return Secret(rand.Text()[:secretLength]) }

// Code returns the secret's code.
func (s Secret) Code() Code {
	letters, _ := pbkdf2.Key(sha256.New, string(s), []byte("lockstep direct code"), secretRounds, sha256.Size) // the sizes are valid
	for i, b := range letters {
		letters[i] = alphabet[int(b)%len(alphabet)]
	}
	return hyphenate(string(letters[:codeLength]))
}

// Verb is what a [Request] asks for.
type Verb string

// The verbs.
const (
	VerbHost  Verb = "host"  // list the Secret's code
	VerbCall  Verb = "call"  // call the Code
	VerbQueue Verb = "queue" // wait in the Queue, and if chosen to host, be called at the Code
)

// Request is what the room of a hello says, when a player wants a direct match.
type Request struct {
	Verb   Verb
	Secret Secret
	Code   Code
	Queue  string
}

const requestMark = "direct/"

var requestPrefix = fmt.Sprintf("%s%d/", requestMark, Version)

// Room returns the room that a hello names.
func (r Request) Room() string {
	room := requestPrefix + string(r.Verb) + "/"
	switch r.Verb {
	case VerbHost:
		return room + string(r.Secret)
	case VerbQueue:
		return room + string(r.Code) + "/" + r.Queue
	}
	return room + string(r.Code)
}

// IsRequest reports whether a hello's room is a Request.
func IsRequest(room string) bool { return strings.HasPrefix(room, requestMark) }

// ParseRequest reads a hello's room.
func ParseRequest(room string) (r Request, err error) {
	rest, known := strings.CutPrefix(room, requestPrefix)
	if !known {
		return r, fmt.Errorf("the relay speaks protocol %d and this build another; update Lockstep in the older one", Version)
	}
	verb, rest, _ := strings.Cut(rest, "/")
	switch r.Verb = Verb(verb); {
	case r.Verb == VerbHost && len(rest) == secretLength:
		r.Secret = Secret(rest)
	case r.Verb == VerbCall:
		r.Code, err = ParseCode(rest)
	case r.Verb == VerbQueue:
		rest, r.Queue, _ = strings.Cut(rest, "/")
		if r.Code, err = ParseCode(rest); err == nil {
			_, _, err = ParseQueue(QueueRoom(r.Queue))
		}
	default:
		err = errors.New("the relay does not know this request; connect with package netplay/relay, or update the relay")
	}
	return r, err
}
