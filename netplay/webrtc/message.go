package webrtc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/netplay/signalling"
)

// messageKind is the first word of a signalling message. A space and the body follow.
type messageKind string

const (
	kindOffer     messageKind = "offer"
	kindAnswer    messageKind = "answer"
	kindCandidate messageKind = "candidate"
	kindRefusal   messageKind = "refusal" // the body is the reason
)

// maxCandidates bounds the addresses that the other end can make this one send checks to.
const maxCandidates = 48

func (k messageKind) with(body string) string { return string(k) + " " + body }

// messageReader checks the messages of one call: a description, and then candidates.
type messageReader struct {
	description          messageKind // the kind that the other end sends
	described            bool
	messages, candidates int
}

var errStranger = errors.New("the other end does not speak Lockstep's WebRTC protocol; check that both games have the same release")

// read returns an empty kind for a message of a later release, which is to be passed over.
func (r *messageReader) read(message string) (kind messageKind, body string, err error) {
	if r.messages++; r.messages > signalling.MaxMessages || len(message) > signalling.MaxMessageSize {
		return "", "", fmt.Errorf("a call may have %d messages of up to %d bytes, and the other end sent more", signalling.MaxMessages, signalling.MaxMessageSize)
	}
	word, body, _ := strings.Cut(message, " ")
	switch kind = messageKind(word); {
	case kind == kindRefusal:
		return "", "", fmt.Errorf("the other end refused: %.300s", plain.Line(body))
	case kind == r.description && !r.described && onlyData(body):
		r.described = true
		r.candidates += strings.Count(body, "a=candidate")
	case kind == kindCandidate && r.described:
		r.candidates++
	case !r.described || kind == kindOffer || kind == kindAnswer:
		return "", "", errStranger
	default:
		return "", "", nil
	}
	if r.candidates > maxCandidates {
		return "", "", fmt.Errorf("a machine may name %d addresses, and the other end named more; turn off some of its network adapters", maxCandidates)
	}
	return kind, body, nil
}

// onlyData reports whether a description asks for data channels, and for no sound or video.
func onlyData(sdp string) bool {
	return strings.Count(sdp, "\nm=") == 1 && strings.Contains(sdp, "\nm=application ")
}
