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
	"github.com/lockstep/lockstep/netplay/transport"
)

var (
	matches   = flag.Int("matches", 60, "how many seeded matches TestSeededMatches plays")
	firstSeed = flag.Uint64("first", 0, "the seed of the first of them")
)

// chaos is a match in which things go wrong at random. Then they stop, and it must run as well as its conditions allow.
type chaos struct {
	*match
	game    ledgerGame
	slow    bool // some machines can hardly keep up, or not at all
	harsh   bool // links lose up to 30%, and not up to 3%
	configs map[*machine]netplay.Config
	older   map[*machine]bool // it speaks the first release's protocol
	away    map[*machine]bool // it has been
	left    map[*machine]bool
	repairs map[int][]func() // by frame
	frames  int
}

const (
	matchTicks   = 1700 // enough for the longest mishap, the recovery and the calm
	troubleTicks = 400
	settleTime   = 5 * time.Second
	calmTime     = 5 * time.Second
)

func (c *chaos) chance(oneIn int) bool { return c.random.IntN(oneIn) == 0 }

func (c *chaos) upTo(d time.Duration) time.Duration { return time.Duration(c.random.Int64N(int64(d))) }

func oneOf[T any](c *chaos, values ...T) T { return values[c.random.IntN(len(values))] }

func (c *chaos) delay() int {
	if c.config.Policy.Mode == netplay.Lockstep {
		return oneOf(c, 0, 0, 0, 0, 6+c.random.IntN(20))
	}
	return oneOf(c, 0, 0, 0, 0, netplay.NoDelay, 2, 9)
}

// equip gives a machine its frame rate, the cost of its Steps, and its player.
func (c *chaos) equip(p *machine) {
	p.period = time.Second / oneOf[time.Duration](c, 60, 60, 60, 59, 30, 24, 75, 144)
	p.stepCost = oneOf(c, 0, 0, 0, 0, 0, c.upTo(2*ms), c.upTo(2*ms), c.upTo(8*ms))
	if c.slow && c.chance(2) {
		p.stepCost = 14*ms + c.upTo(4*ms)
	}
	steer := oneOf(c, p.input, p.input, p.input, c.sticks(3), c.sweep(), c.noise(1+c.random.IntN(40)))
	largest := oneOf(c, 4, 40, 400, 3000)
	p.input = func(slot int) order {
		in := steer(slot)
		if c.chance(60) {
			in.Cargo = make([]byte, 1+c.random.IntN(largest))
			in.Cargo[0] = byte(c.random.Uint32())
		}
		return in
	}
}

func (c *chaos) guest(change func(*netplay.Config)) {
	link := memnet.Conditions{
		RTT: c.upTo(300 * ms), Jitter: c.upTo(10 * ms),
		Loss: 0.03 * c.random.Float64(), Duplicate: 0.01 * c.random.Float64(), Reorder: 0.01 * c.random.Float64(),
	}
	if c.harsh {
		link.Jitter, link.Loss, link.Duplicate, link.Reorder = 4*link.Jitter, 10*link.Loss, 10*link.Duplicate, 10*link.Reorder
		if c.chance(8) {
			link.RTT, link.Loss = 300*ms, 0.3
		}
	}
	var final netplay.Config
	older := c.chance(12)
	p := c.join(c.game, link, with(change), func(config *netplay.Config, dialer *transport.Dialer) {
		config.Rerun, config.Delay = c.chance(4), c.delay()
		if final = *config; older {
			atRevisionZero(config, dialer)
		}
	})
	c.configs[p], c.older[p] = final, older
	c.equip(p)
}

func (c *chaos) later(most time.Duration, repair func()) {
	at := c.frames + 1 + int(c.upTo(most)/frame)
	c.repairs[at] = append(c.repairs[at], repair)
}

func (c *chaos) mishap() {
	p := oneOf(c, c.machines...)
	admitted := eventsOf[netplay.Admitted](p)
	switch kind := c.random.IntN(8); {
	case kind == 0:
		c.guest(func(config *netplay.Config) { config.Spectate = c.chance(3) })
		c.later(frame, func() {})
	case p.err != nil || p.paused || len(admitted) == 0:
	case kind == 1:
		p.paused = true
		c.later(3*time.Second, func() { p.paused = false })
	case kind == 7:
		c.away[p] = true
		p.SetAway(true)
		c.later(3*time.Second, func() { p.SetAway(false) })
	case p == c.host():
	case kind == 2 || kind == 3:
		p.link.Down = true
		c.later(8*time.Second, func() { p.link.Down = false })
	case kind == 4:
		p.link.Cut()
		c.later(frame, func() {})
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

func newChaos(t *testing.T, seed uint64) *chaos {
	c := &chaos{
		match: &match{random: rand.New(rand.NewPCG(seed, 2))}, game: plainLedger, harsh: seed%8 >= 6, slow: seed%25 == 24, repairs: map[int][]func(){},
		configs: map[*machine]netplay.Config{}, older: map[*machine]bool{}, away: map[*machine]bool{}, left: map[*machine]bool{},
	}
	players := oneOf(c, 2, 2, 2, 3, 3, 4, 2+c.random.IntN(7))
	c.config = withPolicy(players, netplay.Policy{Mode: netplay.Mode(seed % 2), Ticks: matchTicks, Quorum: 2 + c.random.IntN(players-1), SendEvery: oneOf(c, 0, 0, 0, 2)})
	c.config.Delay = c.delay()
	if c.slow {
		c.config.Policy.Ticks *= 6
	}
	if c.chance(2) {
		c.config.Policy.Deadline = ms + c.upTo(500*ms)
	}
	if c.chance(6) {
		c.config.Setup.Level = make([]byte, c.random.IntN(40_000))
	}
	if c.chance(4) {
		c.game = withCallback(c.game)
	}
	if c.chance(3) {
		c.game.Predict = func(last order) order { return order{Stick: last.Stick} }
	}
	c.match = newMatchApart(t, seed, c.game, c.config)
	c.configs[c.host()] = c.config
	c.equip(c.host())
	for seated := 1; seated < c.config.Policy.Quorum; {
		seats := min(1+c.random.IntN(4)/3, c.config.Policy.Quorum-seated)
		c.guest(func(config *netplay.Config) { config.Seats = seats })
		seated += seats
	}
	return c
}

func playChaos(t *testing.T, seed uint64) {
	c := newChaos(t, seed)
	c.untilTick(1)
	c.until("the mishaps to end", func() bool {
		for _, repair := range c.repairs[c.frames] {
			repair()
		}
		delete(c.repairs, c.frames)
		c.frames++
		calm := c.host().Stats().Confirmed > troubleTicks
		if !calm && len(c.repairs) < 2 && c.chance(90) {
			c.mishap()
		}
		return calm && len(c.repairs) == 0
	})
	c.judgeRecovery()
	if c.run(settleTime); c.slow { // a machine that can hardly keep up gains its last second slowly
		c.run(2 * settleTime)
	}
	c.watch()
	for end := c.network.Now().Add(calmTime); c.network.Now().Before(end) && c.host().tick < c.config.Policy.Ticks-60; {
		c.frame(frame)
	}
	if c.network.Now().Sub(c.host().since) < calmTime/2 {
		t.Fatal("the match was over before it had settled")
	}
	c.judgeProgress()
	c.judgeSync()
}

// playing returns the machines that should be in the match.
func (c *chaos) playing() []*machine {
	return slices.DeleteFunc(slices.Clone(c.machines), func(p *machine) bool {
		return c.left[p] || errors.Is(p.err, netplay.ErrRefused) && len(eventsOf[netplay.Admitted](p)) == 0 // it was full
	})
}

// judgeRecovery bounds the time from the last repair until everybody sees the match move again.
func (c *chaos) judgeRecovery() {
	start, goal, most := c.network.Now(), c.host().Stats().Confirmed+30, 6*time.Second
	c.until("everybody to catch up", func() bool {
		return !slices.ContainsFunc(c.playing(), func(p *machine) bool {
			return p.Stats().Confirmed < goal || p.Slots() != 0 && p.tick < c.host().tick-60
		})
	})
	for _, p := range c.playing() {
		// At worst it runs the whole match again, while that goes on at four fifths of its speed.
		gain := float64(frame)/float64(max(1, p.stepCost)) - 0.8
		most = max(most, 6*time.Second+time.Duration(1.5*float64(time.Duration(goal)*frame)/gain))
	}
	if c.harsh {
		most *= 3
	}
	if took := c.network.Now().Sub(start); took > most {
		c.t.Errorf("it took %v to recover", took)
	}
}

// possibleSpeed works out from the conditions how fast the match can go: no machine runs Steps faster than they cost,
// and with no deadline, a fixed delay and the rollback window must cover the round trip.
// It is tight if some fixed delay leaves no room for a lost packet, or for a costly rollback.
func (c *chaos) possibleSpeed() (speed float64, tight bool) {
	speed, policy, host := 1, c.config.Policy, c.host()
	for _, p := range c.playing() {
		if p.Slots() == 0 {
			continue
		}
		speed = min(speed, float64(frame)/float64(max(1, p.stepCost)))
		if c.configs[p].Delay == 0 {
			continue
		}
		covered := max(0, c.configs[p].Delay) + 1 + 12*int(policy.Mode)
		length := func(p *machine) time.Duration {
			return max(p.period, time.Duration(covered*int(policy.Mode))*p.stepCost)
		}
		trip := length(p) + length(host) + 2*time.Duration(max(0, policy.SendEvery-1))*frame
		if p.link != nil {
			trip += p.link.RTT + 2*p.link.Jitter
		}
		tight = tight || time.Duration(covered-2)*frame < trip || length(p) > 3*frame
		if policy.Deadline == 0 {
			speed = min(speed, float64(time.Duration(covered)*frame)/float64(trip))
		}
	}
	return speed, tight
}

func (c *chaos) judgeProgress() {
	possible, tight := c.possibleSpeed()
	for i, p := range c.playing() {
		want := showing{speed: 0.9 * possible, frozen: 0.15, missed: 0.15, longestFreeze: 700 * ms}
		if c.slow {
			want.speed, want.frozen = 0.85*possible, 0.25
		}
		if tight {
			want.speed, want.frozen = 0.7*possible, 0.65
		}
		if c.harsh {
			want = showing{speed: 0.25 * possible, frozen: 0.85, missed: 0.75, longestFreeze: 4 * time.Second}
		}
		if c.harsh && tight {
			want.speed, want.frozen = 0.1*possible, 0.95
		}
		if c.older[p] && (possible < 1 || p.Slots() == 0) {
			want.frozen = 1 // it is not told that the clock is slow
		}
		got := c.showing(p)
		// A machine with more frames than ticks must show some twice.
		got.frozen = max(0, 1-(1-got.frozen)/min(1, possible*float64(p.period)/float64(frame)))
		if c.config.Policy.Deadline == 0 {
			want.missed = 0
			if !c.away[p] && p.Stats().Missed > 0 && c.configs[p].Token == (netplay.Token{}) {
				c.t.Errorf("machine %d missed inputs with no deadline", i)
			}
		}
		if got.speed < want.speed || got.frozen > want.frozen || got.missed > want.missed || got.longestFreeze > want.longestFreeze {
			c.t.Errorf("machine %d has %v; the bounds are %v", i, got, want)
		}
	}
	if c.t.Failed() {
		c.t.Logf("%+v", c.config.Policy)
		for i, p := range c.playing() {
			c.t.Logf("machine %d: slots %v, Delay %d, older %v, frames of %v, Steps of %v, %+v %+v", i, p.Slots(), c.configs[p].Delay, c.older[p], p.period, p.stepCost, p.link, p.Stats())
		}
	}
}

// judgeSync plays to the end, and checks that each machine is in the state that its replay leads to offline.
func (c *chaos) judgeSync() {
	c.untilEnd()
	for i, p := range c.machines {
		if alarms := eventsOf[netplay.Desync](p); len(alarms) > 0 || len(eventsOf[netplay.Problem](p)) > 0 {
			c.t.Fatalf("machine %d raised a false alarm: %v", i, p.events)
		}
		if c.config.Policy.Mode == netplay.Lockstep && p.Stats().Rollbacks > 0 {
			c.t.Errorf("machine %d ran a tick twice in lockstep", i)
		}
		if c.left[p] && !p.paused && p.Sim() != nil {
			verified(c.t, c.game, p.record.Bytes())
		}
	}
	c.finish(c.game, c.playing()...)
}

// Run all with: go test ./netplay -run SeededMatches -matches 10000
func TestSeededMatches(t *testing.T) {
	for seed := range uint64(*matches) {
		t.Run(fmt.Sprint(*firstSeed+seed), func(t *testing.T) { playChaos(t, *firstSeed+seed) })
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
