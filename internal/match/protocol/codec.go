package protocol

// Message is something that travels on the reliable channel.
type Message interface {
	kind() kind
	layout(*fields)
}

type kind byte

const (
	kindHello kind = iota + 1
	kindEnd
	kindWelcome
	kindStart
	kindLoad
	kindReject
	kindFrames
	kindInputs
	kindChecksums
	kindVerified
	kindRequest
	kindPiece
	kindDesync
	kindWaiting

	// firstOptional begins the kinds that a reader passes over if it does not know them.
	firstOptional kind = 128
)

// The kinds of revision 1. The first sixteen optional ones are the relay's.
const (
	kindPresence = iota + firstOptional + 16
	kindLatency
	kindChunk
	kindReceipt
	kindPause
	kindBotInput
	kindRefusal
)

// The kinds of a lobby, whose connections carry those of its matches too.
const (
	kindChallenge = iota + firstOptional + 64
	kindProof
	kindEnter
	kindRoster
	kindCommand
	kindChat
	kindLane
	kindLevelWanted
	kindLevelPart
	kindGoodbye
	kindDenial
	kindCanvass
	kindVote
	kindFetch
	kindTail
	kindReferral
)

// IsOfLobby reports whether a reliable message is the lobby's own, and not one of its match.
func IsOfLobby(message []byte) bool { return len(message) > 0 && kind(message[0]) >= kindChallenge }

// IsWelcome reports whether a reliable message is a [Welcome].
func IsWelcome(message []byte) bool { return len(message) > 0 && kind(message[0]) == kindWelcome }

// Codec encodes and decodes messages. Those of steady play cost no allocation.
type Codec struct {
	writing, reading fields

	frames    Frames
	inputs    Inputs
	checksums Checksums
	verified  Verified
	latency   Latency
	receipt   Receipt
	botInput  BotInput
}

// Encode returns the message's bytes, which are valid until the next Encode.
func (c *Codec) Encode(m Message) []byte {
	c.writing.out = append(c.writing.out[:0], byte(m.kind()))
	m.layout(&c.writing)
	return c.writing.out
}

// Decode returns a pointer to the message, or nil for an optional kind that this build does not know.
// A message with a byte slice in it is valid only as long as data, and until the next Decode.
func (c *Codec) Decode(data []byte) (Message, error) {
	f := &c.reading
	*f = fields{reader: newReader(data), reading: true}
	k := kind(f.Byte())
	m := c.blank(k)
	if m == nil {
		f.require(k >= firstOptional, "a message is of no known kind")
		return nil, f.Err()
	}
	// Bytes after the last field are left for later releases to use.
	m.layout(f)
	if f.Err() != nil {
		return nil, f.Err()
	}
	return m, nil
}

func (c *Codec) blank(k kind) Message {
	switch k {
	case kindHello:
		return new(Hello)
	case kindEnd:
		return new(End)
	case kindWelcome:
		return new(Welcome)
	case kindStart:
		return new(Start)
	case kindLoad:
		return new(Load)
	case kindReject:
		return new(Reject)
	case kindFrames:
		return &c.frames
	case kindInputs:
		return &c.inputs
	case kindChecksums:
		return &c.checksums
	case kindVerified:
		return &c.verified
	case kindRequest:
		return new(Request)
	case kindPiece:
		return new(Piece)
	case kindDesync:
		return new(Desync)
	case kindWaiting:
		return new(Waiting)
	case kindPresence:
		return new(Presence)
	case kindLatency:
		return &c.latency
	case kindChunk:
		return &Piece{Chunk: true}
	case kindReceipt:
		return &c.receipt
	case kindPause:
		return new(Pause)
	case kindBotInput:
		return &c.botInput
	case kindRefusal:
		return new(Refusal)
	}
	return blankOfLobby(k)
}

func blankOfLobby(k kind) Message {
	switch k {
	case kindChallenge:
		return new(Challenge)
	case kindProof:
		return new(Proof)
	case kindEnter:
		return new(Enter)
	case kindRoster:
		return new(Roster)
	case kindCommand:
		return new(Command)
	case kindChat:
		return new(Chat)
	case kindLane:
		return new(Lane)
	case kindLevelWanted:
		return new(LevelWanted)
	case kindLevelPart:
		return new(LevelPart)
	case kindGoodbye:
		return new(Goodbye)
	case kindDenial:
		return new(Denial)
	case kindCanvass:
		return new(Canvass)
	case kindVote:
		return new(Vote)
	case kindFetch:
		return new(Fetch)
	case kindTail:
		return new(Tail)
	case kindReferral:
		return new(Referral)
	}
	return nil
}
