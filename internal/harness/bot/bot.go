// Package bot is one player of lockstep nettest, in a process that has the game linked in.
package bot

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

// DirVariable names the directory in which a player finds its OrderFile, and leaves its AccountFile. Both are JSON.
const (
	DirVariable = "LOCKSTEP_NETTEST"
	OrderFile   = "order.json"
	AccountFile = "account.json"
)

// Order is the match to play.
type Order struct {
	Invite string
	Setup  lockstep.Setup
	Policy netplay.Policy
	Verify bool // re-run the recording afterwards
}

// Account is how it went.
type Account struct {
	Game     string
	Slots    lockstep.Slots
	Checksum uint64
	Stats    netplay.Stats
	Payload  int64 // bytes sent since the match started
	Unseen   []state.Unseen

	Finished bool
	Mismatch bool
	Ending   string
	Problems []string
	// Replay says how the recording fails to verify, at ReplayTick.
	Replay     string
	ReplayTick int64
}

// Serve plays one match, and returns the status to exit with.
func Serve[S, I any](game lockstep.Game[S, I]) int {
	err := job.Serve(os.Getenv(job.DirVariable), func(_ job.Request, marker *job.Marker) job.Result {
		if err := serve(game, marker, os.Getenv(DirVariable)); err != nil {
			return job.Result{Error: err.Error()}
		}
		return job.Result{}
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "this program only does work for the lockstep command:", err)
		return 2
	}
	return 0
}

func serve[S, I any](game lockstep.Game[S, I], marker *job.Marker, dir string) error {
	p := player[S, I]{marker: marker, Account: Account{Game: game.Name}}
	data, err := os.ReadFile(filepath.Join(dir, OrderFile))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &p.order); err != nil {
		return err
	}
	if err := p.play(p.marked(game)); err != nil {
		return err
	}
	if data, err = json.Marshal(p.Account); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, AccountFile), data, 0o600)
}

type player[S, I any] struct {
	Account
	order   Order
	marker  *job.Marker
	session *netplay.Session[S, I]
	record  bytes.Buffer
	before  int64 // bytes sent before the match
}

// mark gives a crash its tick, and shows the command that this process is alive.
func (p *player[S, I]) mark(hook report.Hook, tick int64) {
	p.marker.Relay(job.Position{Check: report.Nettest, Seed: p.order.Setup.Seed, Tick: tick, Hook: hook})
}

func (p *player[S, I]) marked(game lockstep.Game[S, I]) lockstep.Game[S, I] {
	if step := game.Step; step != nil {
		game.Step = func(s *S, t *lockstep.Tick[I]) {
			p.mark(report.Step, t.Number)
			step(s, t)
		}
	}
	return game
}

func dialer(invite string) (transport.Dialer, error) {
	if strings.HasPrefix(invite, "ws") {
		return websocket.NewDialer(invite)
	}
	return quic.NewDialer(invite, nil)
}

func (p *player[S, I]) play(game lockstep.Game[S, I]) error {
	dial, err := dialer(p.order.Invite)
	if err != nil {
		return err
	}
	config := netplay.Config{Setup: p.order.Setup, Policy: p.order.Policy, Record: &p.record}
	config.Setup.Headless = true
	p.mark(report.New, 0)
	if p.session, err = netplay.Join(game, config, dial); err != nil {
		return err
	}
	ending := p.loop(game.TickRate)
	p.Finished, p.Mismatch, p.Ending = errors.Is(ending, netplay.ErrFinished), errors.As(ending, new(*netplay.MismatchError)), ending.Error()
	p.Stats, p.Slots = p.session.Stats(), p.session.Slots()
	if p.Payload = p.Stats.BytesSent - p.before; p.session.Sim() != nil {
		sim := p.session.Sim()
		p.Checksum = sim.Checksum()
		sim.With(func(s *S) { p.Unseen = sim.Schema().Audit(s) })
	}
	if err := p.session.Close(); err != nil || !p.Finished || !p.order.Verify {
		return err
	}
	return p.verify(game)
}

func (p *player[S, I]) loop(tickRate int) error {
	frames := time.NewTicker(time.Second / time.Duration(min(max(tickRate, 60), 240)))
	defer frames.Stop()
	var dice *rand.Rand
	input := func(slot int) I {
		if dice == nil {
			dice = rand.New(rand.NewPCG(p.order.Setup.Seed, uint64(slot)))
		}
		p.mark(report.Bot, p.session.Sim().Tick())
		return p.session.Sim().Bot(slot, dice)
	}
	for {
		<-frames.C
		p.mark(report.New, p.session.Stats().Confirmed)
		err := p.session.Update(time.Now(), input)
		for _, e := range p.session.Events(nil) {
			switch e := e.(type) {
			case netplay.Started:
				p.before = p.session.Stats().BytesSent
			case netplay.Problem:
				if len(p.Problems) == 0 { // the rest tend to say the same
					p.Problems = append(p.Problems, e.Err.Error())
				}
			}
		}
		if err != nil {
			return err
		}
	}
}

// verify finds what all players get wrong alike, such as state that a rollback does not restore.
func (p *player[S, I]) verify(game lockstep.Game[S, I]) error {
	file, err := replay.NewFile(bytes.NewReader(p.record.Bytes()), int64(p.record.Len()))
	if err != nil {
		return err
	}
	verdict, err := replay.Verify(context.Background(), game, file, replay.VerifyConfig{})
	if err == nil && !verdict.OK() {
		if p.Replay, p.ReplayTick = verdict.String(), verdict.Tick; verdict.Mismatch != nil {
			p.ReplayTick = verdict.Mismatch.Tick
		}
	}
	return err
}
