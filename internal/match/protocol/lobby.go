package protocol

import (
	"crypto/ed25519"
	"crypto/sha256"
	"math"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// Limits of a lobby.
const (
	MaxMembers = lockstep.MaxPlayers + 16
	MaxMessage = 1 << 10
	MaxAddress = 1 << 10
	// LevelPartSize is how much of a level one request fetches.
	LevelPartSize = 128 << 10
	// MaxMemberID leaves room for an ID in the low bits of a term.
	MaxMemberID = 1<<20 - 1
)

// Key is the public key that a member is known by, to any host.
type Key [ed25519.PublicKeySize]byte

// Token returns what a returning member puts in its Hello. It is no secret, and only helps a relay to find the room.
func (k Key) Token() Token { return Token(k[:len(Token{})]) }

// Knock is the part of a Hello that asks for a lobby.
type Knock struct {
	Key       Key
	Profile   string
	Address   string // where the others can reach this member, should it become the host
	Ready     bool
	AutoStart bool // for a lobby that this member opens
}

func (k *Knock) layout(f *fields) {
	f.array(k.Key[:])
	f.text(&k.Profile, MaxProfile)
	f.text(&k.Address, MaxAddress)
	f.flag(&k.Ready)
	f.flag(&k.AutoStart)
}

// Challenge answers a Knock. The caller signs all of it, so that the proof is of no use at another machine's door.
type Challenge struct {
	Key   Key // of the machine that asks
	Nonce [16]byte
}

func (*Challenge) kind() kind { return kindChallenge }

func (c *Challenge) layout(f *fields) {
	f.array(c.Key[:])
	f.array(c.Nonce[:])
}

// Proof answers a Challenge.
type Proof struct {
	Signature [ed25519.SignatureSize]byte
	Term      int64 // the caller follows no host of an earlier one
}

func (*Proof) kind() kind { return kindProof }

func (p *Proof) layout(f *fields) {
	f.array(p.Signature[:])
	f.large(&p.Term)
}

func (f *fields) large(n *int64) { number(f, n, math.MaxInt64/2) }

func (f *fields) member(id *int) { number(f, id, MaxMemberID) }

// Enter admits a member to a lobby, or takes one back. A Roster follows.
type Enter struct {
	ID       int
	Term     int64
	Elected  int64  // the term in which the host was, which may be earlier
	Run      uint64 // tells one host from the next, whose chats count from 1 again
	Received int64  // the last of the member's commands that the host has
	Room     string
}

func (*Enter) kind() kind { return kindEnter }

func (e *Enter) layout(f *fields) {
	f.member(&e.ID)
	f.large(&e.Term)
	f.large(&e.Elected)
	f.word(&e.Run)
	f.large(&e.Received)
	f.text(&e.Room, maxName)
}

// Op is what a Command asks for.
type Op uint8

// The operations, and the fields of a Command that they use.
const (
	OpProfile Op = iota // Data
	OpReady             // Number is 1 or 0
	OpSit               // Member, Slots
	OpSay               // Data, to Member or with 0 to all
	OpOut               // Number is the entry that has ended
	OpChange            // Settings
	OpKick              // Member
	OpStart             // Number is the match before
	OpFinish            // Number is the match
)

// Command is a member's request. Commands are numbered, so that none is lost or doubled with a connection.
type Command struct {
	Serial   int64
	Op       Op
	Member   int
	Number   int
	Slots    lockstep.Slots
	Data     string
	Settings Settings
}

func (*Command) kind() kind { return kindCommand }

func (c *Command) layout(f *fields) {
	f.large(&c.Serial)
	number(f, &c.Op, int64(OpFinish))
	f.member(&c.Member)
	f.serial(&c.Number)
	f.slots(&c.Slots)
	f.text(&c.Data, max(MaxMessage, MaxProfile))
	if c.Op == OpChange {
		c.Settings.layout(f)
	}
}

// Chat is a member's message, as the host passes it on.
type Chat struct {
	Serial  int64 // counts those for this receiver
	From    int
	Command int64 // the sender's serial, by which a receiver knows one that a new host repeats
	Private bool
	Data    string
}

func (*Chat) kind() kind { return kindChat }

func (c *Chat) layout(f *fields) {
	f.large(&c.Serial)
	f.member(&c.From)
	f.large(&c.Command)
	f.flag(&c.Private)
	f.text(&c.Data, MaxMessage)
}

// Lane opens or shuts a connection to a match, inside the connection to the lobby. The host repeats one that opens.
// The match's messages follow as they are, and its datagrams follow the lane's ID.
type Lane struct {
	ID    uint8 // never 0
	Open  bool
	Entry int
}

func (*Lane) kind() kind { return kindLane }

func (l *Lane) layout(f *fields) {
	number(f, &l.ID, math.MaxUint8)
	f.flag(&l.Open)
	f.serial(&l.Entry)
	f.require(l.ID != 0, "a lane has no ID")
}

// LevelWanted asks the other end for a part of a level.
type LevelWanted struct {
	Hash   [sha256.Size]byte
	Offset int
}

func (*LevelWanted) kind() kind { return kindLevelWanted }

func (l *LevelWanted) layout(f *fields) {
	f.array(l.Hash[:])
	number(f, &l.Offset, replay.MaxLevelSize)
}

// LevelPart answers a LevelWanted.
type LevelPart struct {
	LevelWanted
	Size int
	Data []byte
}

func (*LevelPart) kind() kind { return kindLevelPart }

func (l *LevelPart) layout(f *fields) {
	l.LevelWanted.layout(f)
	number(f, &l.Size, replay.MaxLevelSize)
	f.tail(&l.Data)
	f.require(len(l.Data) == min(LevelPartSize, l.Size-l.Offset), "a part of a level has the wrong size")
}

// Goodbye is the last message of a connection to a lobby, from either end.
type Goodbye struct {
	End
	// HandOver says that the host has stopped, and that the members should choose another. Its own vote is for Successor.
	HandOver  bool
	Successor int
}

func (*Goodbye) kind() kind { return kindGoodbye }

func (g *Goodbye) layout(f *fields) {
	g.End.layout(f)
	f.flag(&g.HandOver)
	f.member(&g.Successor)
}

// Denial says why a Command was not met. The connection goes on.
type Denial struct{ End }

func (*Denial) kind() kind { return kindDenial }

// Beat is the lobby's own datagram. The host sends one several times a second, and the member answers.
type Beat struct {
	Stamp   int64 // the host's milliseconds; a member repeats the last that it heard
	Ack     int64 // the last command or chat that has arrived
	Version int64 // of the member's roster
}

// Append appends the datagram.
func (b Beat) Append(to []byte) []byte {
	return appendCount(appendCount(appendCount(append(to, 0), b.Stamp), b.Ack), b.Version)
}

// ParseBeat reads a datagram whose first byte is 0.
func ParseBeat(data []byte) (Beat, error) {
	r := newReader(data)
	r.require(r.Byte() == 0, "a beat has a lane")
	b := Beat{Stamp: r.count(1 << 42), Ack: r.count(math.MaxInt64 / 2), Version: r.count(math.MaxInt64 / 2)}
	return b, r.Err()
}
