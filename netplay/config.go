package netplay

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// Mode says what a player does about inputs that have not arrived.
type Mode uint8

const (
	// Lockstep waits for them. No tick is ever run twice.
	Lockstep Mode = iota
	// Rollback guesses them, and runs the ticks again where the guess was wrong.
	Rollback
)

// NoDelay is the [Config.Delay] of no ticks at all.
const NoDelay = -1

// Limits on a player's inputs, as they are encoded.
const (
	// MaxInputSize is 4 KiB.
	MaxInputSize = protocol.MaxInputSize
	// MaxInputRate, 32 KiB, is what a slot may average in a second. An input that stays the same costs nothing.
	MaxInputRate = protocol.MaxInputRate
)

// Token lets a player take its place again from a new process. Keep it secret.
type Token [16]byte

// Config describes a match and this machine's part in it. The zero Config takes one of two slots, in lockstep.
type Config struct {
	// Setup's Players, which is 2 if left 0, and Level must be the same for all. Seed is the host's.
	// Vacant and Profiles are not used.
	Setup lockstep.Setup
	// FreshSeed has [Host] draw a seed at random, in place of Setup.Seed. [Session.Sim]'s Setup tells which it was.
	FreshSeed bool `lockstep:"added"`
	// Policy counts only on the machine that opens the match.
	Policy Policy

	Seats    int  // how many players sit at this machine; 0 means 1
	Spectate bool // take no seat
	// Delay is how many ticks after it is read an input takes effect, up to 120. 0 adapts it to the link. See [NoDelay].
	// In a match with a Deadline, a Delay that the link cannot meet is raised, since its inputs would be lost.
	Delay int
	// CatchUp is the most new ticks that one Update runs, at least 2; 0 means as many as fit in FrameBudget.
	CatchUp int
	// FrameBudget is how long a frame may take while this machine catches up; 0 means 40 ms. The session
	// measures it from one Update's time to the next, and allows twice the game's usual frame if that is more.
	FrameBudget time.Duration `lockstep:"added"`
	// InstantReplay is how far back [Session.InstantReplay] can go, up to ten minutes. Unless it is 0, every tick is run a second time.
	InstantReplay time.Duration `lockstep:"added"`
	// Timeout is how long the other end may be silent, or hold the match up; 0 means 90 seconds.
	Timeout time.Duration
	// WhenHidden is what the match does while this player's browser tab is hidden. By default the others play on.
	WhenHidden WhenHidden `lockstep:"added"`

	Token Token // from [Admitted], to go back into a match
	Rerun bool  // enter a running match by running all its inputs, never from a snapshot

	// Record gets the match as a replay, a second at a time. It is finished when this machine's part ends.
	Record io.Writer
	// RecordNetwork adds this machine's ping, rollbacks, stalls and missed inputs to the replay, for lockstep inspect to show.
	RecordNetwork bool `lockstep:"added"`

	// Room and Pass are for a server with many matches: which one, and proof of the right to enter.
	Room, Pass string
}

// Policy is how a match is run.
type Policy struct {
	Mode Mode
	// MaxRollback is how many ticks [Rollback] may predict, up to 120; 0 means a fifth of a second's.
	MaxRollback int
	// Deadline is how late an input may be before the match goes on without it, up to a minute.
	// 0 makes everybody wait, until its player times out.
	Deadline time.Duration
	Quorum   int   // how many slots must be taken for the match to start; 0 means all
	Ticks    int64 // the match finishes after this many; 0 means that it runs until it is closed
	// Recover lets the minority of a desync reload the agreed state and play on, three times. Otherwise they are removed.
	Recover bool

	// Reconnect is how long a player who has gone silent keeps its seat, if that is less than the host's Timeout. At least a second.
	Reconnect time.Duration `lockstep:"added"`
	// SpectatorDelay is how far behind the match the host keeps spectators, up to ten minutes.
	SpectatorDelay time.Duration `lockstep:"added"`
	// SendEvery is how many ticks go in one packet, up to 4; 0 means 1. Each one more adds two ticks of delay or prediction.
	SendEvery int `lockstep:"added"`

	// Pausing says who may call [Session.SetPaused]. By default nobody may.
	Pausing Pausing `lockstep:"added"`
	// Bots has the Game's Bot play the seat of a player who is away, disconnected or gone, until somebody takes it again.
	Bots bool `lockstep:"added"`
	// HostMigration lets a [Lobby] and its match go on when the host is lost. It cannot be changed once the lobby is open.
	HostMigration bool `lockstep:"added"`
}

// Pausing says who may pause a match, and resume it.
type Pausing uint8

const (
	// NobodyPauses refuses every pause.
	NobodyPauses Pausing = iota
	// OwnerPauses allows the owner of the lobby, or with no lobby the machine that opened the match.
	OwnerPauses
	// PlayersPause allows the owner and every player, each of whom can also end another's pause.
	PlayersPause
)

// complete fills in the defaults, and checks the limits.
func (c *Config) complete(tickRate int) error {
	c.Seats, c.FrameBudget, c.Timeout = cmp.Or(c.Seats, 1), cmp.Or(c.FrameBudget, 40*time.Millisecond), cmp.Or(c.Timeout, host.DefaultTimeout)
	p := &c.Policy
	p.MaxRollback = cmp.Or(p.MaxRollback, min(max(2, tickRate/5), protocol.MaxRollback))
	for _, field := range []struct {
		name               string
		value, least, most int64
	}{
		{"Seats", int64(c.Seats), 1, int64(c.Setup.Players)},
		{"Delay", int64(c.Delay), NoDelay, protocol.MaxDelay},
		{"CatchUp", int64(cmp.Or(c.CatchUp, 2)), 2, replay.MaxTicks},
		{"FrameBudget in milliseconds", c.FrameBudget.Milliseconds(), 1, time.Minute.Milliseconds()},
		{"InstantReplay in nanoseconds", int64(c.InstantReplay), 0, int64(10 * time.Minute)},
		{"Timeout in seconds", int64(c.Timeout / time.Second), 1, 24 * 3600},
		{"length of Setup.Level", int64(len(c.Setup.Level)), 0, replay.MaxLevelSize},
		{"length of Room", int64(len(c.Room)), 0, 1 << 10},
		{"length of Pass", int64(len(c.Pass)), 0, 8 << 10},
		{"WhenHidden", int64(c.WhenHidden), 0, int64(HoldMatch)},
		{"Policy.Mode", int64(p.Mode), 0, int64(Rollback)},
		{"Policy.MaxRollback", int64(p.MaxRollback), 1, protocol.MaxRollback},
		{"Policy.Deadline in nanoseconds", int64(p.Deadline), 0, int64(time.Minute)},
		{"Policy.Quorum", int64(p.Quorum), 0, int64(c.Setup.Players)},
		{"Policy.Ticks", p.Ticks, 0, replay.MaxTicks},
		{"Policy.Reconnect in milliseconds", cmp.Or(p.Reconnect, time.Second).Milliseconds(), 1000, protocol.MaxReconnect.Milliseconds()},
		{"Policy.SpectatorDelay in nanoseconds", int64(p.SpectatorDelay), 0, int64(protocol.MaxSpectatorDelay)},
		{"Policy.SendEvery", int64(p.SendEvery), 0, protocol.MaxSendEvery},
		{"Policy.Pausing", int64(p.Pausing), 0, int64(PlayersPause)},
	} {
		if field.value < field.least || field.value > field.most {
			return fmt.Errorf("the Config's %s is %d; it must be from %d to %d, or left at its zero value", field.name, field.value, field.least, field.most)
		}
	}
	if c.Spectate {
		c.Seats = 0
	}
	return nil
}

func (c *Config) delay() int {
	if c.Delay == 0 {
		return client.Adaptive
	}
	return max(0, c.Delay)
}

func (p Policy) wishes() protocol.Policy {
	wishes := protocol.Policy{Quorum: p.Quorum, Deadline: p.Deadline, Ticks: p.Ticks, Recover: p.Recover}
	wishes.Reconnect, wishes.SpectatorDelay = p.Reconnect.Truncate(time.Millisecond), p.SpectatorDelay
	wishes.Pausing, wishes.Bots, wishes.HostMigration = protocol.Pausing(p.Pausing), p.Bots, p.HostMigration
	if p.SendEvery > 1 { // or else 0 and 1 would be two queues at a relay
		wishes.SendEvery = p.SendEvery
	}
	if p.Mode == Rollback {
		wishes.Rollback = p.MaxRollback
	}
	return wishes
}

func policyOf(p protocol.Policy) Policy {
	policy := Policy{
		MaxRollback: p.Rollback, Deadline: p.Deadline, Quorum: p.Quorum, Ticks: p.Ticks, Recover: p.Recover,
		Reconnect: p.Reconnect, SpectatorDelay: p.SpectatorDelay, SendEvery: p.SendEvery,
		Pausing: Pausing(p.Pausing), Bots: p.Bots, HostMigration: p.HostMigration,
	}
	if p.Rollback > 0 {
		policy.Mode = Rollback
	}
	return policy
}
