package netplay_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

var matches = flag.Int("matches", 40, "how many seeded matches TestSeededMatches plays")

// chaos is a match in which things go wrong at random.
type chaos struct {
	*match
	game    ledgerGame
	left    map[*machine]bool
	repairs map[int][]func() // by frame
	frames  int
}

func (c *chaos) chance(oneIn int) bool { return c.random.IntN(oneIn) == 0 }

func (c *chaos) upTo(d time.Duration) time.Duration { return time.Duration(c.random.Int64N(int64(d))) }

func (c *chaos) guest(change func(*netplay.Config)) {
	link := memnet.Conditions{
		RTT: c.upTo(300 * time.Millisecond), Jitter: c.upTo(40 * time.Millisecond),
		Loss: 0.3 * c.random.Float64(), Duplicate: 0.1 * c.random.Float64(), Reorder: 0.1 * c.random.Float64(),
	}
	if c.chance(8) {
		link.RTT, link.Loss = 300*time.Millisecond, 0.3
	}
	p := c.join(c.game, link, with(change), with(func(config *netplay.Config) {
		config.Rerun, config.Delay = c.chance(4), []int{0, 0, 0, 0, netplay.NoDelay, 2, 9}[c.random.IntN(7)]
		if c.config.Policy.Mode == netplay.Lockstep && config.Delay != 0 {
			config.Delay = 9 + c.random.IntN(20)
		}
	}))
	steer := p.input
	p.input = func(slot int) order {
		in := steer(slot)
		if c.chance(30) {
			in.Cargo = make([]byte, 1+c.random.IntN([]int{4, 40, 3000}[c.random.IntN(3)]))
			in.Cargo[0] = byte(c.random.Uint32())
		}
		return in
	}
}

func (c *chaos) later(most time.Duration, repair func()) {
	at := c.frames + 1 + int(c.upTo(most)/frame)
	c.repairs[at] = append(c.repairs[at], repair)
}

func (c *chaos) mishap() {
	p := c.machines[c.random.IntN(len(c.machines))]
	admitted := eventsOf[netplay.Admitted](p)
	switch kind := c.random.IntN(7); {
	case kind == 0:
		c.guest(func(config *netplay.Config) { config.Spectate = c.chance(3) })
	case p.err != nil || p.paused || len(admitted) == 0:
	case kind == 1:
		p.paused = true
		c.later(3*time.Second, func() { p.paused = false })
	case p == c.host():
	case kind == 2 || kind == 3:
		p.link.Down = true
		c.later(8*time.Second, func() { p.link.Down = false })
	case kind == 4:
		p.link.Cut()
	case kind == 5:
		c.left[p] = true
		if err := p.Close(); err != nil {
			c.t.Fatal(err)
		}
	case kind == 6: // a crash, and a new process with the token
		p.paused, c.left[p] = true, true
		p.link.Cut()
		c.later(3*time.Second, func() { c.guest(func(config *netplay.Config) { config.Token = admitted[0].Token }) })
	}
}

func playChaos(t *testing.T, seed uint64) {
	const ticks = 900
	c := &chaos{match: &match{random: rand.New(rand.NewPCG(seed, 2))}, game: plainLedger, left: map[*machine]bool{}, repairs: map[int][]func(){}}
	players := 2 + c.random.IntN(7)
	config := withPolicy(players, netplay.Policy{Mode: netplay.Mode(seed % 2), Ticks: ticks, Quorum: 2 + c.random.IntN(players-1)})
	if c.chance(2) {
		config.Policy.Deadline = time.Millisecond + c.upTo(300*time.Millisecond)
	}
	if c.chance(3) {
		config.Setup.Level = make([]byte, c.random.IntN(100_000))
	}
	if c.chance(4) {
		c.game = withCallback(c.game)
	}
	if c.chance(3) {
		c.game.Predict = func(last order) order { return order{Stick: last.Stick} }
	}
	c.match = newMatch(t, seed, c.game, config)
	for seated := 1; seated < config.Policy.Quorum; {
		seats := min(1+c.random.IntN(4)/3, config.Policy.Quorum-seated)
		c.guest(func(config *netplay.Config) { config.Seats = seats })
		seated += seats
	}
	c.untilTick(1)
	c.until("the mishaps to end", func() bool {
		for _, repair := range c.repairs[c.frames] {
			repair()
		}
		delete(c.repairs, c.frames)
		c.frames++
		calm := c.host().Stats().Confirmed > ticks*3/4
		if !calm && len(c.repairs) < 2 && c.chance(90) {
			c.mishap()
		}
		c.frame(c.upTo(frame) / 4) // frames are uneven too
		return calm && len(c.repairs) == 0
	})
	c.untilEnd()
	c.judge()
}

func (c *chaos) judge() {
	var finished []*machine
	for i, p := range c.machines {
		if alarms := eventsOf[netplay.Desync](p); len(alarms) > 0 || len(eventsOf[netplay.Problem](p)) > 0 {
			c.t.Fatalf("machine %d raised a false alarm: %v", i, p.events)
		}
		switch admitted := len(eventsOf[netplay.Admitted](p)) > 0; {
		case !admitted && (errors.Is(p.err, netplay.ErrRefused) || errors.Is(p.err, netplay.ErrClosed)): // it was full, or over
		case !c.left[p]:
			finished = append(finished, p)
		case !p.paused && p.Sim() != nil:
			verified(c.t, c.game, p.record.Bytes())
		}
	}
	c.finish(c.game, finished...)
}

// Run all with: go test ./netplay -run Seeded -matches 1000
func TestSeededMatches(t *testing.T) {
	for seed := range uint64(*matches) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playChaos(t, seed) })
	}
}

func TestSixtyFourPlayers(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(lockstep.MaxPlayers, netplay.Policy{Mode: netplay.Rollback, Ticks: 240}))
	for i := range lockstep.MaxPlayers - 1 {
		m.join(plainLedger, memnet.Conditions{RTT: time.Duration(20+2*i) * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05})
	}
	m.finish(plainLedger, m.machines...)
	if present := m.host().Sim().Present(); present.Len() != lockstep.MaxPlayers || slices.ContainsFunc(m.machines, func(p *machine) bool { return p.Slots().Len() != 1 }) {
		t.Errorf("%v are present", present)
	}
}
