package netplay_test

import (
	"errors"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

var lossy = memnet.Conditions{RTT: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2}

func TestEveryPlayerLearnsTheTickAndTheMinority(t *testing.T) {
	// It lasts one tick, so only a checksum of every tick can see it.
	heals := after(plainLedger, func(l *ledger, tick int64) {
		l.orders[0] += map[int64]int64{333: 1, 334: -1}[tick]
	})
	for name, games := range map[string][2]ledgerGame{
		"lasting": {plainLedger, faultAt(plainLedger, 333)}, "healing": {plainLedger, heals},
		"callbacks": {withCallback(plainLedger), withCallback(faultAt(plainLedger, 333))},
	} {
		t.Run(name, func(t *testing.T) {
			bothModes(t, func(t *testing.T, mode netplay.Mode) {
				// The host's own player is the odd one, which gives it no more say.
				m := newMatch(t, 1, games[1], withPolicy(3, netplay.Policy{Mode: mode, Ticks: 600}))
				odd, a, b := m.host(), m.join(games[0], lossy), m.join(games[0], lossy)
				m.finish(games[0], a, b)
				failsWith(t, odd.err, netplay.ErrDesync, "tick 333", "lockstep why")
				if v := verified(t, games[0], odd.record.Bytes()); v.Tick != 332 {
					t.Errorf("the odd one's replay ends at tick %d", v.Tick)
				}
				for _, p := range m.machines {
					want := netplay.Desync{Tick: 333, Minority: odd.Slots(), Local: p == odd}
					files := eventsOf[netplay.DesyncFile](p)
					if got := eventsOf[netplay.Desync](p); !slices.Equal(got, []netplay.Desync{want}) || len(files) != 1 {
						t.Fatalf("it was told %+v with %d files, want %+v", got, len(files), want)
					}
					verified(t, games[0], files[0].Data)
					checkSides(t, parse(t, files[0].Data).Desync, a.Slots()|b.Slots(), odd.Slots())
				}
			})
		})
	}
}

func checkSides(t *testing.T, d *replay.Desync, majority, minority lockstep.Slots) {
	t.Helper()
	if d.Tick != 333 || len(d.Sides) != 2 || d.Sides[0].Players != majority || d.Sides[1].Players != minority ||
		d.Sides[0].State == nil || d.Sides[1].State == nil || d.Sides[1].Build.Arch == "" {
		t.Fatalf("the file has %+v", d)
	}
	if diff := d.Sides[0].State.Diff(d.Sides[1].State, 5); len(diff.Differences) != 1 {
		t.Errorf("the sides differ in:\n%v", diff)
	}
}

func TestTheOddOneOutCanReloadAndPlayOn(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		for _, deadline := range []time.Duration{0, 100 * time.Millisecond} {
			m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: mode, Ticks: 900, Recover: true, Deadline: deadline}))
			odd := m.join(faultAt(faultAt(plainLedger, 100), 500), lossy)
			m.finish(plainLedger, m.machines...)
			if len(eventsOf[netplay.Desync](m.host())) != 2 || len(eventsOf[netplay.Started](odd)) != 3 || len(eventsOf[netplay.Left](m.host())) > 0 {
				t.Errorf("the odd one saw %d events, and the host %d", len(odd.events), len(m.host().events))
			}
			for e, n := range odd.shown {
				if n > 1 {
					t.Errorf("%v was shown %d times", e, n)
				}
			}
		}
	})
}

func TestADesyncIsSettledThoughConnectionsBreakMeanwhile(t *testing.T) {
	for seed := range uint64(*matches) {
		recovers, game := seed%2 == 0, plainLedger
		m := newMatch(t, seed, game, withPolicy(3, netplay.Policy{Mode: netplay.Mode(seed / 2 % 2), Ticks: 400, Recover: recovers}))
		even, odd := m.join(game, lossy), m.join(faultAt(game, 200), lossy)
		m.untilTick(190)
		for range 4 {
			m.run(time.Duration(m.random.IntN(600)) * time.Millisecond)
			m.machines[1+m.random.IntN(2)].link.Cut()
		}
		if m.finish(game, m.host(), even); recovers {
			m.finish(game, m.host(), odd)
		} else {
			failsWith(t, odd.err, netplay.ErrDesync)
		}
		for i, p := range m.machines {
			if told := eventsOf[netplay.Desync](p); len(told) == 0 || told[0].Tick != 200 || told[0].Minority != odd.Slots() || len(eventsOf[netplay.DesyncFile](p)) == 0 {
				t.Fatalf("seed %d: machine %d was told %v, with %d files", seed, i, told, len(eventsOf[netplay.DesyncFile](p)))
			}
		}
	}
}

func TestAFaultThatStaysEndsTheReloads(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Ticks: 600, Recover: true}))
	odd := m.join(after(plainLedger, func(l *ledger, tick int64) { l.history += uint64(tick / 100) }), far)
	m.finish(plainLedger, m.host())
	if failsWith(t, odd.err, netplay.ErrDesync); len(eventsOf[netplay.Desync](odd)) != 4 {
		t.Errorf("it was told of %v", eventsOf[netplay.Desync](odd))
	}
}

func TestSpectatorsCannotOutvoteAPlayer(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(1, netplay.Policy{Ticks: 600}))
	early := m.join(faultAt(plainLedger, 333), near, with(spectating))
	m.untilTick(400)
	late := m.join(faultAt(plainLedger, 333), near, with(func(c *netplay.Config) { c.Spectate, c.Rerun = true, true }))
	m.finish(plainLedger, m.host())
	failsWith(t, early.err, netplay.ErrDesync, "tick 333")
	failsWith(t, late.err, netplay.ErrDesync, "tick 333")
	checkSides(t, parse(t, eventsOf[netplay.DesyncFile](early)[0].Data).Desync, m.host().Slots(), 0)
	// The player dropped its state of that tick long ago. The inputs lead to it.
	if d := parse(t, eventsOf[netplay.DesyncFile](late)[0].Data).Desync; d.Sides[0].State != nil || d.Sides[1].State == nil {
		t.Errorf("the file has %+v", d)
	}
}

func TestADoomedMatchIsRefused(t *testing.T) {
	changed := func(change func(*ledgerGame)) ledgerGame {
		game := plainLedger
		change(&game)
		return game
	}
	same := func(*protocol.Hello) {}
	for _, c := range []struct {
		term   netplay.Term
		game   ledgerGame
		setup  lockstep.Setup
		hello  func(*protocol.Hello)
		phrase string
	}{
		{netplay.TermProtocol, plainLedger, lockstep.Setup{}, func(h *protocol.Hello) { h.Protocol++ }, "protocol 2"},
		{netplay.TermGame, changed(func(g *ledgerGame) { g.Name = "chess\x1b[2J" }), lockstep.Setup{}, same, `"chess\x1b[2J"`},
		{netplay.TermVersion, changed(func(g *ledgerGame) { g.Version = "2" }), lockstep.Setup{}, same, `version "2"`},
		{netplay.TermTickRate, changed(func(g *ledgerGame) { g.TickRate = 30 }), lockstep.Setup{}, same, "30 ticks"},
		{netplay.TermSetup, plainLedger, lockstep.Setup{Level: []byte("x")}, same, "another level"},
		{netplay.TermSetup, plainLedger, lockstep.Setup{Players: 3}, same, "3 slots"},
		{netplay.TermAssets, changed(func(g *ledgerGame) { g.Assets = fstest.MapFS{"a": {}} }), lockstep.Setup{}, same, "assets"},
		{netplay.TermLayout, changed(func(g *ledgerGame) { g.Rules = []state.Rule{state.Skip[ledger]("ballast")} }), lockstep.Setup{}, same, "layout"},
		{netplay.TermLayout, changed(func(g *ledgerGame) { g.Rules = []state.Rule{state.Skip[order]("Cargo")} }), lockstep.Setup{}, same, "input type"},
		{netplay.TermSelfTest, faultAt(plainLedger, 40), lockstep.Setup{}, same, "not deterministic"},
		{netplay.TermSelfTest, faultAt(plainLedger, 40), lockstep.Setup{}, func(h *protocol.Hello) { h.Fuses = !h.Fuses }, "round differently"},
	} {
		m := newMatch(t, 1, plainLedger, netplay.Config{})
		guest := m.join(c.game, near, with(func(config *netplay.Config) { config.Setup = c.setup }),
			altering(func(h *protocol.Hello) bool { c.hello(h); return true }))
		m.run(time.Second)
		failsWith(t, guest.err, netplay.ErrRefused, c.phrase)
		if mismatch, ok := errors.AsType[*netplay.MismatchError](guest.err); !ok || mismatch.Term != c.term || m.host().Sim() != nil || m.host().err != nil {
			t.Errorf("want a mismatch of %s, and a host that waits on: %v", c.term, guest.err)
		}
	}
}

func TestTheSelfTestAllowsForInputsThatAGameNeverMakes(t *testing.T) {
	fussy := plainLedger
	fussy.Step = func(l *ledger, t *lockstep.Tick[order]) {
		l.history += [4]uint64{1, 2, 3, 4}[t.Inputs[0].Stick]
	}
	m := newMatch(t, 1, fussy, withPolicy(2, netplay.Policy{Ticks: 60}))
	m.join(fussy, near)
	m.finish(fussy, m.machines...)
}
