package protocol

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/lockstep/lockstep/internal/seal"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// Terms is what all in a match must have alike. It is comparable, so it can be the key of a matchmaking queue.
type Terms struct {
	Game, Version string
	TickRate      int
	Players       int
	Level         [sha256.Size]byte
	Assets        string
	Layout        uint64 // of the state and the input
	SelfTest      uint64 // covers every tick of a short run
}

// Policy is how a match is run. The host decides.
type Policy struct {
	Rollback int           // how many ticks a player may predict; 0 is lockstep
	Quorum   int           // how many slots must be taken for the match to start; 0 means all
	Deadline time.Duration // how long a late input is waited for; 0 means until its player times out
	Ticks    int64         // the length of the match; 0 means no set length
	Recover  bool          // a player who desyncs reloads, and is not removed

	Additions
}

// Additions is the part of a Policy that came with revision 1.
type Additions struct {
	SendEvery      int           // ticks between two packets; 0 means 1
	SpectatorDelay time.Duration // how far behind the match spectators are kept
	Reconnect      time.Duration // how long a silent player keeps its seat; 0 means the host's time-out
	Pausing        Pausing
	Bots           bool // a bot plays the seat of a player who is gone or away
	HostMigration  bool // a lobby outlives its host
}

// Pausing says who may pause a match.
type Pausing uint8

// The choices.
const (
	NobodyPauses Pausing = iota
	OwnerPauses
	PlayersPause
)

// layout ends the message unless more follows, so that what a policy does not use costs no bytes.
func (a *Additions) layout(f *fields, revision *int, more bool) {
	more = more || a.Pausing != NobodyPauses || a.Bots || a.HostMigration
	if !f.more(more || *revision != 0 || *a != Additions{}) {
		return
	}
	f.serial(revision)
	number(f, &a.SendEvery, MaxSendEvery)
	number(f, &a.SpectatorDelay, int64(MaxSpectatorDelay))
	number(f, &a.Reconnect, int64(MaxReconnect))
	if f.more(more) {
		number(f, &a.Pausing, int64(PlayersPause))
		f.flag(&a.Bots)
		f.flag(&a.HostMigration)
	}
}

func (p *Policy) layout(f *fields) {
	number(f, &p.Rollback, MaxRollback)
	number(f, &p.Quorum, lockstep.MaxPlayers)
	number(f, &p.Deadline, int64(time.Minute))
	f.tick(&p.Ticks)
	f.flag(&p.Recover)
}

// Token proves that a connection is of a player who was admitted earlier. The zero Token is none.
type Token [16]byte

// Hello is the first message of a connection, from the player.
type Hello struct {
	Protocol int // if it is not Version, no other field was read
	Revision int
	Terms    Terms
	Build    replay.Build
	Fuses    bool // the compiler fuses products into sums

	Seats   int  // 0 for a spectator
	Rerun   bool // it wants no snapshot
	Records bool // it wants the checksums that a snapshot skips

	Token   Token
	Epoch   int // of the state that it still has; 0 for none
	Attempt int // counts a session's connections from 0, so that one it has given up cannot oust a later one

	// The rest is for a server with many matches. A host ignores it.
	Room, Pass string
	Wishes     Policy // for a match that this player opens

	Held  Held  // in a match that may change its host
	Knock Knock // zero unless the connection is to a lobby
}

// Held is how much of a match a machine has. A new host learns from it where the machine stands.
type Held struct {
	Last     int64  // confirmed tick
	Verified int64  // how many ticks have the agreed checksum, counting tick 0
	Digest   uint64 // of the frames up to Last
}

func (h *Held) layout(f *fields) {
	f.tick(&h.Last)
	number(f, &h.Verified, replay.MaxTicks+1)
	f.word(&h.Digest)
}

const helloMagic = "LSNP"

func (*Hello) kind() kind { return kindHello }

func (h *Hello) layout(f *fields) {
	magic := []byte(helloMagic)
	f.array(magic)
	f.require(string(magic) == helloMagic, "the other end is not a Lockstep game")
	f.serial(&h.Protocol)
	if h.Protocol != Version {
		return
	}
	t, b := &h.Terms, &h.Build
	for _, text := range []*string{&t.Game, &t.Version, &t.Assets, &b.Go, &b.OS, &b.Arch, &b.Features, &b.Flags, &b.Revision, &b.Lockstep} {
		f.text(text, maxName)
	}
	number(f, &t.TickRate, lockstep.MaxTickRate)
	number(f, &t.Players, lockstep.MaxPlayers)
	f.array(t.Level[:])
	f.word(&t.Layout)
	f.word(&t.SelfTest)
	f.flag(&h.Fuses)
	number(f, &h.Seats, lockstep.MaxPlayers)
	f.flag(&h.Rerun)
	f.flag(&h.Records)
	f.array(h.Token[:])
	f.serial(&h.Epoch)
	f.serial(&h.Attempt)
	f.text(&h.Room, maxName)
	f.text(&h.Pass, maxText)
	h.Wishes.layout(f)
	more := h.Held != Held{} || h.ForLobby()
	h.Wishes.Additions.layout(f, &h.Revision, more)
	if f.more(more) {
		h.Held.layout(f)
	}
	if f.more(h.ForLobby()) {
		h.Knock.layout(f)
	}
	f.require(!f.reading || t.TickRate > 0 && t.Players > 0, "a game has no tick rate or no players")
}

// ForLobby reports whether the sender asks for a lobby, and not for one match.
func (h *Hello) ForLobby() bool { return h.Knock.Key != Key{} }

// CheckProtocol refuses a Hello of another version, or returns nil.
func (h *Hello) CheckProtocol() *End {
	if h.Protocol == Version {
		return nil
	}
	return Endf(OtherProtocol, "this build speaks protocol %d and the host speaks %d; update Lockstep in the older one", h.Protocol, Version)
}

// Compare says why the sender of h cannot play in the match that first opened, or returns nil.
func (h *Hello) Compare(first *Hello) *End {
	if end := h.CheckProtocol(); end != nil {
		return end
	}
	sealing := seal.Mismatch(h.Build.Sealed(), first.Build.Sealed(), "the match's")
	switch ours, theirs := h.Terms, first.Terms; {
	case ours.Game != theirs.Game:
		return Endf(OtherGame, "this is the game %q and the match is of %q; check the invite", ours.Game, theirs.Game)
	case ours.Version != theirs.Version:
		return Endf(OtherVersion, "this build has version %q and the match has %q; update the older one", ours.Version, theirs.Version)
	case sealing != "":
		return Endf(OtherLayout, "%s", sealing)
	case ours.TickRate != theirs.TickRate:
		return Endf(OtherTickRate, "this build runs at %d ticks a second and the match at %d; use the same build", ours.TickRate, theirs.TickRate)
	case ours.Players != theirs.Players:
		return Endf(OtherSetup, "this player is set up for %d slots and the match has %d; choose the same number", ours.Players, theirs.Players)
	case ours.Level != theirs.Level:
		return Endf(OtherSetup, "this player has another level than the match; load the same one")
	case ours.Assets != theirs.Assets:
		return Endf(OtherAssets, "this build's assets are not those of the match; install the same data files")
	case ours.Layout != theirs.Layout:
		return Endf(OtherLayout, "this build's state layout, input type or shared tables are not those of the match; build both from the same source")
	case ours.SelfTest != theirs.SelfTest:
		return h.explainSelfTest(first)
	}
	return nil
}

func (h *Hello) explainSelfTest(first *Hello) *End {
	const lead = "a short self-test gives other results in this build (%s) than in the match's (%s)"
	ours, theirs := describe(h.Build), describe(first.Build)
	switch {
	case h.Fuses != first.Fuses || h.Fuses && h.Build.Arch != first.Build.Arch:
		return Endf(OtherResults, lead+"; their compilers round differently, because a product can be fused into a sum (FMA). "+
			"Write such products as float64(a*b), or build both with -gcflags=all=-d=fmahash=qn; lockstep why --on finds the line", ours, theirs)
	case ours != theirs:
		return Endf(OtherResults, lead+"; look for package math, a conversion from a float or a 32-bit int, with lockstep why --on", ours, theirs)
	}
	return Endf(OtherResults, lead+"; either the rules changed and Version did not, or the game is not deterministic, which lockstep why explains", ours, theirs)
}

func describe(b replay.Build) string {
	return strings.Join(strings.Fields(fmt.Sprintf("%s/%s %s %s", b.OS, b.Arch, b.Features, b.Go)), " ")
}
