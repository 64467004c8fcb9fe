package netplay_test

import (
	"encoding/binary"
	"math"
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

// sweep returns the inputs of a player who aims with three floats, at a steady rate.
func (m *match) sweep() func(int) order {
	at, pace := float32(m.random.IntN(1000)), 0.1+m.random.Float32()
	return func(int) (in order) {
		at++
		for _, axis := range []float32{1.37, 0.71, 0.13} {
			in.Cargo = binary.LittleEndian.AppendUint32(in.Cargo, math.Float32bits(at*(pace*axis)))
		}
		return in
	}
}

func (m *match) noise(size int) func(int) order {
	return func(int) order {
		in := order{Cargo: make([]byte, size)}
		for i := range in.Cargo {
			in.Cargo[i] = byte(m.random.Uint32())
		}
		return in
	}
}

func TestACrowdWithAnalogInputsKeepsItsSpeedOnALossyLink(t *testing.T) {
	for _, c := range []struct {
		name     string
		players  int
		mode     netplay.Mode
		input    func(*match) func(int) order
		megabits float64
	}{
		{"floats in lockstep", 64, netplay.Lockstep, (*match).sweep, 10},
		{"floats with rollback", 20, netplay.Rollback, (*match).sweep, 10},
		{"sticks", 32, netplay.Lockstep, func(m *match) func(int) order { return m.sticks(2) }, 10},
		{"noise that fills two datagrams", 12, netplay.Lockstep, func(m *match) func(int) order { return m.noise(120) }, 18},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, datagrams := newMatchApart(t, 1, plainLedger, withPolicy(c.players, netplay.Policy{Mode: c.mode})), 0
			for range c.players - 1 {
				m.join(plainLedger, memnet.Conditions{RTT: 100 * ms, Jitter: 4 * ms, Loss: 0.02}, counting(&datagrams), with(func(c *netplay.Config) { c.Record = nil }))
			}
			for _, p := range m.machines {
				p.input = c.input(m)
			}
			m.run(4 * time.Second)
			m.watch()
			datagrams = 0
			const seconds = 6
			m.run(seconds * time.Second)
			m.expect(showing{speed: 0.98, frozen: 0.1, longestFreeze: 300 * ms}, m.machines...)
			const headers = 55 // of IP, UDP and QUIC
			bytes, frozen := headers*datagrams, 0.0
			for _, p := range m.machines[1:] {
				bytes, frozen = bytes+int(p.Stats().BytesReceived-p.before.BytesReceived), frozen+m.showing(p).frozen/float64(c.players-1)
			}
			megabits := float64(bytes) * 8 / seconds / 1e6
			if t.Logf("the host uploads %.1f Mbit/s, and %.2f%% of frames are frozen", megabits, 100*frozen); megabits > c.megabits || frozen > 0.02 {
				t.Error("that is too much")
			}
		})
	}
}

func TestACrowdRecoversFromOutagesBesideAGuestOfTheFirstRelease(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		m := newMatchApart(t, 1, plainLedger, withPolicy(10, netplay.Policy{Mode: mode, Deadline: 100 * ms, Ticks: 600}))
		m.join(plainLedger, far, atRevisionZero)
		for range 8 {
			m.join(plainLedger, memnet.Conditions{RTT: 80 * ms, Jitter: 20 * ms, Loss: 0.1, Duplicate: 0.05, Reorder: 0.05})
		}
		for i, p := range m.machines {
			p.input = m.noise(20 * i)
		}
		m.untilTick(100)
		for i, outage := range []time.Duration{100 * ms, 400 * ms, 2 * time.Second} {
			m.machines[2+i].link.Down = true
			m.run(outage)
			m.machines[2+i].link.Down = false
		}
		m.untilTick(480)
		m.watch()
		m.run(time.Second)
		m.expect(showing{speed: 0.8, frozen: 0.5, missed: 0.05, longestFreeze: 400 * ms}, m.machines[2:5]...)
		m.finish(plainLedger, m.machines...)
	})
}
