// Package nettest hosts a match between processes on loopback, through links that delay and drop packets.
package nettest

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/bot"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/hostloop"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
	"github.com/lockstep/lockstep/replay"
)

// Harness is the library's package that the players must be built around.
const Harness = "netplay/harness"

// Match is what to play.
type Match struct {
	Setup     lockstep.Setup
	Ticks     int64
	Rollback  bool
	WebSocket bool
	Link      Link
	Players   []job.Peer    // one a slot
	Timeout   time.Duration // for one call into the game
	DesyncDir string        // empty for a new temporary one
	Progress  func(tick int64)
}

// play is a match that is under way.
type play struct {
	*Match
	players []*player
	stop    context.CancelFunc // ends the match, but not the players

	desync     *replay.Desync
	desyncFile []byte
	wireBytes  int64 // from the first player, between the start and the last tick
}

type player struct {
	job.Peer
	proxy   proxy
	account bot.Account
	err     error
	killed  bool
	stopped bool // the match was over for another reason when this player ended
}

// arrival is a connection that has said hello.
type arrival struct {
	conn  transport.Conn
	hello *protocol.Hello
}

type listener interface {
	transport.Listener
	Addr() net.Addr
	Invite(address string) string
}

// stopped is what the other players are told when the match has failed for one.
const stopped = "the test was stopped"

// grace is how long players have to give their account of a match that was stopped.
const grace = 5 * time.Second

// Play runs the match. The error is for one that could not be run.
func (m *Match) Play(ctx context.Context) (*Result, error) {
	if m.DesyncDir != "" { // found out now, and not when the file is needed
		if err := os.MkdirAll(m.DesyncDir, 0o750); err != nil {
			return nil, err
		}
	}
	var l listener
	var err error
	if m.WebSocket {
		l, err = websocket.Listen(websocket.Config{})
	} else {
		l, err = quic.Listen(quic.Config{})
	}
	if err != nil {
		return nil, err
	}
	defer l.Close() //nolint:errcheck // the match is over
	alive, kill := context.WithCancel(ctx)
	defer kill()
	playing, stop := context.WithCancel(alive)
	defer stop()
	p := &play{Match: m, stop: stop}
	for i, peer := range m.Players {
		each := &player{Peer: peer, proxy: proxy{Link: m.Link, dice: rand.New(rand.NewPCG(m.Setup.Seed, uint64(i)))}}
		serve := each.proxy.serveUDP
		if p.players = append(p.players, each); m.WebSocket {
			serve = each.proxy.serveTCP
		}
		if err := serve(alive, l.Addr()); err != nil {
			return nil, err
		}
	}
	var running sync.WaitGroup
	for i, each := range p.players {
		running.Go(func() {
			each.err = p.run(alive, each, l.Invite(each.proxy.address), i == 0)
			each.killed, each.stopped = alive.Err() != nil, playing.Err() != nil
			if !each.account.Finished {
				stop()
			}
		})
	}
	if p.host(playing, l); playing.Err() != nil {
		defer time.AfterFunc(grace, kill).Stop()
	}
	if running.Wait(); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return p.judge()
}

func (p *play) host(ctx context.Context, l listener) {
	// The first hello has the policy, because its defaults depend on the game's tick rate.
	arrivals := make(chan arrival, len(p.players))
	go greet(ctx, l, arrivals)
	var first arrival
	select {
	case first = <-arrivals:
	case <-ctx.Done():
		return
	}
	h := host.New(host.Config{Policy: first.hello.Wishes, Seed: p.Setup.Seed, OnDesync: func(d *replay.Desync, file []byte) {
		if p.desync == nil {
			p.desync, p.desyncFile = d, file
		}
		p.stop()
	}})
	go func() { arrivals <- first }()
	var last host.Status
	var before int64
	admit := func(a arrival, wake chan<- struct{}) {
		a.conn.Notify(wake)
		h.Admit(a.conn, a.hello)
	}
	hostloop.Run(h, arrivals, admit, func(s host.Status, _ time.Duration) bool {
		if sent := p.players[0].proxy.upstream.Load(); s.Confirmed == 0 {
			before = sent
		} else if s.Confirmed > last.Confirmed {
			p.wireBytes = sent - before
		}
		if s.Confirmed/10 > last.Confirmed/10 {
			p.Progress(s.Confirmed)
		}
		last = s
		return !s.Done && ctx.Err() == nil
	})
	_, _ = h.Close(stopped) // it keeps no recording
}

// greet passes each connection on once it has said hello.
func greet(ctx context.Context, l listener, arrivals chan<- arrival) {
	for {
		select {
		case <-ctx.Done():
			return
		case conn := <-l.Incoming():
			go func() {
				if hello := hostloop.AwaitHello(ctx, conn); hello != nil {
					select {
					case arrivals <- arrival{conn, hello}:
					case <-ctx.Done():
						host.Refuse(conn, protocol.Endf(protocol.HostClosed, "%s", stopped))
					}
				}
			}()
		}
	}
}

func (p *play) run(ctx context.Context, each *player, invite string, verify bool) error {
	dir, err := os.MkdirTemp(each.Temp, "player-")
	if err != nil {
		return err
	}
	order := bot.Order{Invite: invite, Setup: p.Setup, Policy: netplay.Policy{Ticks: p.Ticks}, Verify: verify}
	if p.Rollback {
		order.Policy.Mode = netplay.Rollback
	}
	data, err := json.Marshal(order)
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, bot.OrderFile), data, 0o600)); err != nil {
		return err
	}
	each.Env = append(os.Environ(), bot.DirVariable+"="+dir)
	// Besides the game's calls, a player waits for its goodbye to get out.
	stall := p.Timeout*time.Duration(max(1, each.Slowdown)) + grace
	if _, err := each.Run(ctx, job.Request{Timeout: p.Timeout}, job.Watch{Stall: stall}); err != nil {
		return err
	}
	if data, err = os.ReadFile(filepath.Join(dir, bot.AccountFile)); err != nil {
		return err
	}
	return json.Unmarshal(data, &each.account)
}
