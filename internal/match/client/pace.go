package client

import (
	"math"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// Adaptive is the input delay that follows the link.
const Adaptive = -1

// Pace measures the link, and from that decides which tick is due and how far ahead inputs are taken.
//
// The tick on screen trails the match's clock by half the input delay, and inputs lead it by the other half.
// So each player pays for its own distance from the host, and players with no delay all show the same tick.
type Pace struct {
	Ping  time.Duration
	Loss  float64 // of datagrams from the host
	Delay int
	Speed float64 // of the clock, which is 1 unless the host has slowed it
	// Depth is how many ticks this machine can afford to predict, whatever the policy allows.
	Depth int

	rate      float64
	fixed     int
	window    int // how many ticks may be predicted
	sendEvery int
	watching  bool
	mayRaise  bool // a fixed delay that the link cannot meet would lose inputs, and not just slow the match
	raised    bool

	now         time.Duration
	elapsed     time.Duration // in this update
	frame       time.Duration // the usual time between two updates
	confirmedAt time.Duration

	sentAt    [256]time.Duration // by sequence number; 0 if it cannot be timed
	sequence  byte
	newest    byte
	newestAt  time.Duration
	hasNewest bool
	hasPing   bool
	deviation time.Duration
	loweredAt time.Duration

	clock   float64 // the tick that is due, and how far it has gone
	drift   float64 // smoothed ticks by which clock is behind
	share   int
	stopped bool
	pause   protocol.Pause
	news    *protocol.Down // the newest of this update
	latest  protocol.Down
}

const (
	// maxStretch is how much shorter or longer a tick may be made. Players do not notice this much.
	maxStretch = 0.08
	// Within deadBand of a tick the clock is left alone, so that frames and ticks of one rate stay one to one.
	deadBand = 0.3
	// Past jumpAfter, stretching would take too long.
	jumpAfter = 150 * time.Millisecond
	// After a match has been stuck for drainAfter, what is confirmed is shown without waiting for the clock.
	drainAfter = 400 * time.Millisecond
)

func (p *Pace) period() time.Duration { return time.Duration(float64(time.Second) / p.rate) }

func (p *Pace) ticksIn(d time.Duration) float64 { return d.Seconds() * p.rate }

func (p *Pace) follow(w *protocol.Welcome) {
	p.window, p.sendEvery = w.Policy.Rollback, max(1, w.Policy.SendEvery)
	p.watching, p.mayRaise = w.Slots == 0, w.Policy.Deadline > 0
}

// Exact reports whether each input must be read just Delay ticks before it is run.
func (p *Pace) Exact() bool { return p.fixed != Adaptive && !p.mayRaise }

// Window returns how many ticks to predict at most.
func (p *Pace) Window() int {
	if p.Exact() {
		return p.window
	}
	return min(p.window, p.Depth)
}

func (p *Pace) newConnection() {
	p.hasNewest = false
	clear(p.sentAt[:])
}

func (p *Pace) advance(elapsed time.Duration) {
	p.now, p.elapsed = p.now+elapsed, elapsed
	p.frame += (min(elapsed, 2*max(p.frame, p.period())) - p.frame) / 16
	if elapsed > protocol.MaxStep {
		clear(p.sentAt[:]) // their echoes have been lying in a queue
	}
	if !p.stopped {
		p.clock += p.ticksIn(elapsed) * p.Speed
	}
	if p.pause.On {
		p.clock = min(p.clock, float64(p.pause.Tick))
	}
}

// stopAt lets the clock run by itself up to a pause, so that each player gets there at its own pace.
func (p *Pace) stopAt(pause *protocol.Pause) {
	p.pause = *pause
	if pause.On {
		p.clock = min(p.clock, float64(pause.Tick))
	}
}

// stamp numbers a datagram.
func (p *Pace) stamp() byte {
	p.sequence++
	p.sentAt[p.sequence] = p.now
	return p.sequence
}

func (p *Pace) hear(d *protocol.Down) {
	ahead := protocol.Newer(d.Sequence, p.newest)
	switch {
	case !p.hasNewest || p.now-p.newestAt > time.Second: // an outage is not the link's rate of loss
	case ahead == 0:
		if d.Sequence != p.newest {
			p.Loss = max(0, p.Loss-lossGain) // it was counted as lost
		}
		return
	default:
		p.Loss = (1 - (1-p.Loss)*math.Pow(1-lossGain, float64(ahead-1))) * (1 - lossGain)
	}
	p.newest, p.newestAt, p.hasNewest = d.Sequence, p.now, true
	p.latest = protocol.Down{Clock: d.Clock, Stopped: d.Stopped}
	p.news, p.Speed, p.share = &p.latest, 1-float64(d.Slowdown)/protocol.SpeedSteps, d.Share
	if sent := p.sentAt[d.Echo]; d.Held != protocol.NoEcho && sent != 0 {
		p.sentAt[d.Echo] = 0
		p.measure(max(0, p.now-sent-time.Duration(d.Held)*time.Millisecond))
	}
}

const lossGain = 1.0 / 128

func (p *Pace) measure(sample time.Duration) {
	if !p.hasPing {
		p.Ping, p.hasPing = sample, true
	}
	// One hiccup must not add to the delay for seconds afterwards.
	most := max(p.Ping/2, 30*time.Millisecond)
	off := min(max(sample-p.Ping, -2*most), most)
	p.Ping, p.deviation = p.Ping+off/8, p.deviation+(off.Abs()-p.deviation)/16
}

// steer adapts the delay, and stretches the clock towards the host's.
func (p *Pace) steer() {
	p.adapt()
	if p.pause.On {
		p.stopped, p.news, p.drift = false, nil, 0
	}
	if d := p.news; d != nil {
		goal := float64(d.Clock)/protocol.ClockSteps - float64(p.Delay)/2
		if !d.Stopped {
			goal += p.ticksIn(p.Ping/2) * p.Speed
		}
		p.drift += (goal - p.clock - p.drift) / 8
		if p.stopped || d.Stopped || math.Abs(p.drift) > max(2, p.ticksIn(jumpAfter)) {
			p.clock, p.drift = goal, 0
		}
		p.stopped, p.news = d.Stopped, nil
	}
	if math.Abs(p.drift) > deadBand {
		most := maxStretch * p.ticksIn(min(p.elapsed, protocol.MaxStep))
		stretch := min(max(p.drift, -most), most)
		p.clock, p.drift = p.clock+stretch, p.drift-stretch
	}
}

// need returns the ticks that an input takes to go there and back.
// Each loss on the way costs one more, and losses come in runs. A batch keeps it waiting each way,
// and a frame of several ticks sends the first of them late.
func (p *Pace) need() float64 {
	every := float64(max(1, p.sendEvery))
	return p.ticksIn(p.Ping+3*p.deviation) + every*(2+12*p.Loss) + max(0, p.ticksIn(p.frame)-1)
}

// wanted returns the delay that the link asks for.
func (p *Pace) wanted() int {
	need := int(math.Ceil(p.need()))
	switch {
	case p.watching:
		return need + p.window
	case p.fixed == Adaptive && p.share > 0:
		return p.share
	case p.fixed == Adaptive:
		return need - p.Window()
	}
	// With no margin, so that a delay stays as it was chosen for as long as it works at all.
	short := p.ticksIn(p.Ping) + float64(2*(p.sendEvery-1)-p.Window()-p.fixed)
	p.raised = p.mayRaise && (short > 0 || p.raised && short > -1)
	if p.raised {
		return max(p.fixed, need-p.Window())
	}
	return p.fixed
}

func (p *Pace) adapt() {
	switch want := min(max(0, p.wanted()), protocol.MaxDelay); {
	case want >= p.Delay:
		p.Delay, p.loweredAt = want, p.now
	case p.now-p.loweredAt > time.Second:
		p.Delay, p.loweredAt = p.Delay-(p.Delay-want+1)/2, p.now
	}
}

// Due returns the tick that should be on screen, and how much of it has passed.
func (p *Pace) Due(confirmed int64) (tick int64, fraction float64) {
	whole := math.Floor(p.clock)
	if p.now-p.confirmedAt > drainAfter && whole < float64(confirmed) {
		return confirmed, 1
	}
	return int64(whole), p.clock - whole
}
