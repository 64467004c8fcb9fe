package protocol

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// Welcome admits a player, or takes one back.
type Welcome struct {
	Token  Token
	Slots  lockstep.Slots
	Policy Policy
	Room   string
	// NextChecksum is the first tick whose checksum the host lacks, for a player who still has its state.
	NextChecksum int64
	Revision     int // of this connection
}

func (*Welcome) kind() kind { return kindWelcome }

func (w *Welcome) layout(f *fields) {
	f.array(w.Token[:])
	f.slots(&w.Slots)
	w.Policy.layout(f)
	f.text(&w.Room, maxName)
	number(f, &w.NextChecksum, replay.MaxTicks+1)
	w.Policy.Additions.layout(f, &w.Revision, false)
}

// Start completes the setup.
type Start struct {
	Seed   uint64
	Vacant lockstep.Slots
	// Profiles is empty unless the match is a lobby's. Then the frame in which a slot joins has its profile in place of its input.
	Profiles Profiles
}

func (*Start) kind() kind { return kindStart }

func (s *Start) layout(f *fields) {
	f.word(&s.Seed)
	f.slots(&s.Vacant)
	if f.more(s.Profiles != "") {
		s.Profiles.layout(f)
	}
}

// Load tells a player to drop its state and take the one at Tick. Unless that is 0, a snapshot follows in pieces.
type Load struct {
	Epoch    int // counts this player's loads, from 1
	Tick     int64
	Checksum uint64 // that the snapshot must have
	// Vouched says that the agreed checksums follow a Load of tick 0, for the player to compare its own with.
	Vouched bool
}

func (*Load) kind() kind { return kindLoad }

func (l *Load) layout(f *fields) {
	f.serial(&l.Epoch)
	f.tick(&l.Tick)
	f.word(&l.Checksum)
	if f.more(l.Vouched) {
		f.flag(&l.Vouched)
	}
}

// Reject says that a snapshot did not load, or had the wrong checksum.
type Reject struct{ Epoch int }

func (*Reject) kind() kind { return kindReject }

func (r *Reject) layout(f *fields) { f.serial(&r.Epoch) }

// Frames is a backlog too large for a datagram.
type Frames struct {
	First int64
	Data  []byte
}

func (*Frames) kind() kind { return kindFrames }

func (m *Frames) layout(f *fields) {
	f.tick(&m.First)
	f.tail(&m.Data)
}

// Inputs is a player's packet that is too large for a datagram.
type Inputs struct{ Packet []byte }

func (*Inputs) kind() kind { return kindInputs }

func (m *Inputs) layout(f *fields) { f.tail(&m.Packet) }

// Checksums reports the state after confirmed ticks, in order. It may pass over those that matched vouched ones.
type Checksums struct {
	Epoch int
	First int64
	Sums  Sums
}

func (*Checksums) kind() kind { return kindChecksums }

func (m *Checksums) layout(f *fields) {
	f.serial(&m.Epoch)
	f.tick(&m.First)
	f.tail((*[]byte)(&m.Sums))
	f.require(!f.reading || len(m.Sums) > 0 && len(m.Sums)%sumSize == 0, "a list of checksums is empty or cut short")
}

// Verified says that the player's checksums up to Tick are the agreed ones, so it may drop the states before that.
type Verified struct{ Tick int64 }

func (*Verified) kind() kind { return kindVerified }

func (v *Verified) layout(f *fields) { f.tick(&v.Tick) }

// Desync tells of a mismatch.
type Desync struct {
	Serial   int // counts the match's desyncs, from 1
	Tick     int64
	Minority lockstep.Slots
	Yours    bool // the receiver is in the minority, and must stop until a Load or an End
}

func (*Desync) kind() kind { return kindDesync }

func (d *Desync) layout(f *fields) {
	f.serial(&d.Serial)
	f.tick(&d.Tick)
	f.slots(&d.Minority)
	f.flag(&d.Yours)
}

// Waiting says who holds the match up, or with no slots that nobody does any more.
// Before a Welcome, it keeps a queued player from giving up.
type Waiting struct{ Slots lockstep.Slots }

func (*Waiting) kind() kind { return kindWaiting }

func (w *Waiting) layout(f *fields) { f.slots(&w.Slots) }

// Presence says who is not playing as they should. Each replaces the last.
type Presence struct {
	Away, Disconnected, Slow lockstep.Slots
	CatchingUp               lockstep.Slots
	Reached, Last            int64 // the tick of the hindmost of CatchingUp, and the match's
	// Bots is the seats that a bot plays, and Deputy the slots of the machine that runs the bots.
	Bots, Deputy lockstep.Slots
}

func (*Presence) kind() kind { return kindPresence }

func (p *Presence) layout(f *fields) {
	f.slots(&p.Away)
	f.slots(&p.Disconnected)
	f.slots(&p.Slow)
	f.slots(&p.CatchingUp)
	f.tick(&p.Reached)
	f.tick(&p.Last)
	if f.more(p.Bots != 0) {
		f.slots(&p.Bots)
		f.slots(&p.Deputy)
	}
}

// Latency is what a player's link asks of its input delay, for two players to share.
type Latency struct {
	Need  int // in 1/ClockSteps of a tick: the delay with which its input would come back in time
	Fixed bool
	Delay int // if it is fixed
}

func (*Latency) kind() kind { return kindLatency }

func (l *Latency) layout(f *fields) {
	number(f, &l.Need, 2*MaxDelay*ClockSteps)
	f.flag(&l.Fixed)
	number(f, &l.Delay, MaxDelay)
}

// Pause asks the host to stop or go on. From the host it says that the match stops after Tick, or no longer does.
type Pause struct {
	On   bool
	Tick int64
	By   lockstep.Slots
}

func (*Pause) kind() kind { return kindPause }

func (p *Pause) layout(f *fields) {
	f.flag(&p.On)
	f.tick(&p.Tick)
	f.slots(&p.By)
}

// BotInput is the next input for a seat that a bot plays. The host uses each one once, on the first tick that has none.
type BotInput struct {
	Slot  int
	Input []byte
}

func (*BotInput) kind() kind { return kindBotInput }

func (b *BotInput) layout(f *fields) {
	number(f, &b.Slot, lockstep.MaxPlayers-1)
	f.tail(&b.Input)
	f.require(len(b.Input) <= MaxInputSize, "an input is larger than 4 KiB")
}

// Refusal says why a request was not met. The connection goes on.
type Refusal struct{ End }

func (*Refusal) kind() kind { return kindRefusal }

// Refusalf returns a Refusal with a formatted text.
func Refusalf(format string, args ...any) *Refusal { return &Refusal{*Endf(Refused, format, args...)} }
