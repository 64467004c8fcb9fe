package netplay_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/transport"
)

func TestAReplayShowsTheLastSecondsWhileTheMatchGoesOn(t *testing.T) {
	for name, plain := range map[string]ledgerGame{"from a snapshot": plainLedger, "with a callback": withCallback(plainLedger)} {
		t.Run(name, func(t *testing.T) {
			// The host's last run of each tick is the true one.
			truth := map[int64]uint64{}
			m := newMatchApart(t, 1, after(plain, func(l *ledger, tick int64) { truth[tick] = l.history }), withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Quorum: 1, Ticks: 1500}))
			m.untilTick(200)
			guest := m.join(plain, far, with(func(c *netplay.Config) { c.InstantReplay = 4 * time.Second }))
			_, err := guest.InstantReplay(time.Second)
			failsWith(t, err, nil, "Started")
			_, err = guest.InstantReplay(5 * time.Second)
			failsWith(t, err, nil, "InstantReplay is 4s")
			shows := func(view *netplay.InstantReplay[ledger, order], tick int64) {
				t.Helper()
				if sim := view.Sim(); sim.Tick() != tick || sim.State().history != truth[tick] || sim == guest.Sim() {
					t.Fatalf("the view is at tick %d with %x, want tick %d with %x", sim.Tick(), sim.State().history, tick, truth[tick])
				}
			}
			for _, at := range []int64{600, 1000} {
				m.untilTick(at)
				from, view := guest.Stats().Confirmed-180, must(guest.InstantReplay(3*time.Second))
				if shows(view, from); len(view.Sim().Effects(nil)) > 0 {
					t.Error("it starts with the effects of the past")
				}
				effects := 0
				for i := range int64(150) { // at half speed
					m.run(2 * frame)
					view.Step()
					shows(view, from+i+1)
					effects += len(view.Sim().Effects(nil))
				}
				first, last := view.Range()
				view.SeekTo(0)
				shows(view, first)
				view.SeekTo(1 << 40)
				if shows(view, last); view.Step() || first != from-60 || last != guest.Stats().Confirmed || effects == 0 {
					t.Errorf("from %d, the range is %d to %d, and there were %d effects", from, first, last, effects)
				}
				if view.Close(); view.Step() {
					t.Error("a closed view steps")
				}
			}
			m.finish(plain, m.machines...)
			shows(must(guest.InstantReplay(time.Second)), 1440)
		})
	}
}

// knowledge is the last tick of which a connection has been sent a frame, a state or a checksum.
type knowledge struct {
	log   *protocol.Log
	state int64
}

func (k *knowledge) hear(channel transport.Channel, data []byte) {
	if channel == transport.Datagram {
		down := must(protocol.ParseDown(data))
		if must(k.log.Merge(down.After+1, down.Frames)); len(down.Hints) > 0 || down.InParts {
			k.state = 1 << 40
		}
		return
	}
	switch m := must(new(protocol.Codec).Decode(data)).(type) {
	case *protocol.Frames:
		must(k.log.Merge(m.First, m.Data))
	case *protocol.Load:
		k.state = max(k.state, m.Tick)
	case *protocol.Piece:
		if m.Content == protocol.AgreedSums {
			k.state = max(k.state, int64(m.Size/8-1))
		}
	}
}

func TestTheHostSendsASpectatorNothingOfTheLastSeconds(t *testing.T) {
	const delay = 300
	for _, c := range []struct {
		joinAt        int64
		rerun, closes bool
	}{{0, false, false}, {600, false, false}, {600, true, true}, {6600, false, false}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			late := max(0, c.joinAt-600) // so late that it waits for a snapshot
			m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Ticks: late + 1500, SpectatorDelay: delay * frame}))
			guest := m.join(plainLedger, far)
			m.untilTick(c.joinAt)
			tap := knowledge{log: protocol.NewLog(2, 0)}
			watcher := m.join(plainLedger, far, hearing(tap.hear), with(func(config *netplay.Config) { config.Spectate, config.Rerun = true, c.rerun }))
			for _, until := range []int64{late + 1100, late + 1400} {
				m.watch()
				m.until("a tick", func() bool {
					confirmed := m.host().Stats().Confirmed
					if known := max(tap.log.Last(), tap.state); known > max(0, confirmed+2-delay) {
						t.Fatalf("at tick %d the spectator knows of tick %d", confirmed, known)
					}
					return confirmed >= until
				})
			}
			m.expect(smooth, watcher)
			if c.closes {
				must(0, m.host().Close())
			}
			m.until("the players' end", func() bool { return guest.err != nil && m.host().err != nil })
			if watcher.err != nil || guest.tick-watcher.tick < delay*3/4 {
				t.Errorf("the players had to wait for the spectator, who is at tick %d: %v", watcher.tick, watcher.err)
			}
			m.watch()
			m.run(3 * time.Second)
			if m.expect(smooth, watcher); m.showing(watcher).speed > 1.05 {
				t.Errorf("the end is rushed: %v", m.showing(watcher))
			}
			m.untilEnd()
			if v := verified(t, plainLedger, watcher.record.Bytes()); v.Tick < guest.Sim().Tick() || !c.closes && v.Checksum != guest.Sim().Checksum() {
				t.Errorf("the spectator ends at tick %d with %v, and the guest at %d", v.Tick, watcher.err, guest.Sim().Tick())
			}
		})
	}
}

func TestALateSpectatorNeedNotWaitOutTheDelay(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(1, netplay.Policy{SpectatorDelay: 10 * time.Second}))
	m.run(20 * time.Second)
	watcher := m.join(plainLedger, near, with(func(c *netplay.Config) { c.Spectate = true }))
	if m.run(time.Second); watcher.Stats().Confirmed < 600 {
		t.Errorf("it has %+v", watcher.Stats())
	}
}
