package main

import (
	"crypto/sha256"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// bot is the real protocol with no game behind it.
type bot struct {
	*client.Client
	dialer transport.Dialer
	wake   chan<- struct{}

	loaded                 bool
	given, sent, confirmed int64 // ticks
}

func newBot(dialer transport.Dialer, room string, wake chan<- struct{}) *bot {
	b := &bot{dialer: dialer, wake: wake}
	b.Client = client.New(protocol.Hello{
		Protocol: protocol.Version, Seats: 1, Room: room,
		Wishes: protocol.Policy{Rollback: 12, Additions: protocol.Additions{SendEvery: *every}},
		Terms:  protocol.Terms{Game: "load", TickRate: tickRate, Players: 2, Level: sha256.Sum256(nil)},
	}, b, b, 0, host.DefaultTimeout)
	return b
}

func (b *bot) Dial() transport.Conn {
	conn := b.dialer.Dial()
	conn.Notify(b.wake)
	return conn
}

func (b *bot) Load(protocol.Load, []byte, protocol.Sums) {
	b.loaded = true
	b.Report(checksum(0))
}

func (*bot) Admitted()                              {}
func (*bot) Verified(int64)                         {}
func (*bot) Provide(protocol.Content, int64) []byte { return nil }
func (*bot) Desync(protocol.Desync)                 {}
func (*bot) DesyncFile([]byte)                      {}
func (*bot) Waiting(lockstep.Slots)                 {}
func (*bot) Refused(*protocol.Refusal)              {}
func (*bot) Interrupted(bool)                       {}
