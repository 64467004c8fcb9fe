package netplay_test

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/hidden"
	"github.com/lockstep/lockstep/netplay"
)

// A page is a browser's, on the clock of a match. Its own clock has another zero than the game's.
type page struct {
	*match
	guest  *machine
	hidden bool
	beat   func() // nil once it is no longer watched
}

func (p *page) Hidden() bool   { return p.hidden }
func (p *page) Now() time.Time { return p.network.Now().Add(-time.Hour) }

func (p *page) Watch(f func()) func() {
	p.beat = f
	return func() { p.beat = nil }
}

func newPage(t *testing.T, policy netplay.Policy, when netplay.WhenHidden) *page {
	p := &page{match: newMatch(t, 1, plainLedger, withPolicy(2, policy))}
	hidden.Current = p
	defer func() { hidden.Current = nil }()
	p.guest = p.join(plainLedger, far, with(func(c *netplay.Config) { c.WhenHidden = when }))
	return p
}

// hide gives the guest no frames for a while.
func (p *page) hide(d time.Duration) {
	p.hidden, p.guest.paused = true, true
	for range d / frame {
		p.frame(frame)
		if p.beat != nil {
			p.beat()
		}
	}
}

func (p *page) show() { p.hidden, p.guest.paused = false, false }

func (p *page) ordersOfGuest() int64 { return p.host().Sim().State().orders[1] }

func TestWhatAHiddenPageDoesToAMatch(t *testing.T) {
	for name, c := range map[string]struct {
		when          netplay.WhenHidden
		goesOn, plays bool
	}{
		"MarkAway":    {netplay.MarkAway, true, false},
		"KeepPlaying": {netplay.KeepPlaying, true, true},
		"HoldMatch":   {netplay.HoldMatch, false, false},
	} {
		for _, mode := range []netplay.Mode{netplay.Lockstep, netplay.Rollback} {
			t.Run(name, func(t *testing.T) {
				p := newPage(t, netplay.Policy{Mode: mode, Ticks: 3000}, c.when)
				p.guest.input = func(int) order { return order{Cargo: []byte{1}} }
				p.untilTick(100)
				p.hide(time.Second)
				tick, orders := p.host().Stats().Confirmed, p.ordersOfGuest()
				p.hide(30 * time.Second)
				tick, orders = p.host().Stats().Confirmed-tick, p.ordersOfGuest()-orders
				if c.goesOn && tick < 1790 || !c.goesOn && tick != 0 || c.plays && orders < 1790 || !c.plays && orders != 0 {
					t.Errorf("in 30 s the match ran %d ticks, with %d orders from the hidden player", tick, orders)
				}
				p.show()
				p.run(time.Second)
				orders = p.ordersOfGuest()
				p.run(time.Second)
				if orders = p.ordersOfGuest() - orders; orders < 55 {
					t.Errorf("the player is back, and gave %d orders in a second", orders)
				}
				p.finish(plainLedger, p.machines...)
				if n := len(eventsOf[netplay.Interrupted](p.guest)); n != 0 || p.beat != nil {
					t.Errorf("interrupted %d times; still watching the page: %v", n, p.beat != nil)
				}
			})
		}
	}
}

func TestAPlayerWhomTheGameMarkedAwayStaysAwayOnReturn(t *testing.T) {
	p := newPage(t, netplay.Policy{}, netplay.MarkAway)
	p.untilTick(100)
	p.guest.SetAway(true)
	p.hide(time.Second)
	p.show()
	p.run(time.Second)
	if got := eventsOf[netplay.Away](p.host()); len(got) != 1 || !got[0].Slots.Has(1) {
		t.Errorf("the host was told %v", got)
	}
}

func TestAHiddenPageGetsItsEventsAndNoOldEffects(t *testing.T) {
	p := newPage(t, netplay.Policy{Mode: netplay.Rollback}, netplay.KeepPlaying)
	p.host().input = func(int) order { return order{Stick: 3} }
	p.untilTick(100)
	p.guest.input = func(int) order { return order{Cargo: make([]byte, netplay.MaxInputSize)} } // each is a Problem
	p.frame(frame)
	p.hide(30 * time.Second)
	last := p.guest.Sim().Tick()
	clear(p.guest.shown)
	p.show()
	p.run(time.Second)
	if n := len(eventsOf[netplay.Problem](p.guest)); n < 1800 {
		t.Errorf("only %d events were kept", n)
	}
	for e, times := range p.guest.shown {
		if e.Tick <= last && times > 0 {
			t.Fatalf("%v came on return, at tick %d", e, last)
		}
	}
	if p.guest.shown[lockstep.Effect{Tick: last + 1, Value: stir{0}}] != 1 {
		t.Error("effects did not begin again")
	}
}

func TestAHiddenGameThatKeepsItsLoopIsLeftAlone(t *testing.T) {
	p := newPage(t, netplay.Policy{}, netplay.HoldMatch)
	p.hidden = true
	for range 300 {
		p.frame(frame)
		p.beat()
	}
	if tick := p.host().Stats().Confirmed; tick < 240 {
		t.Errorf("the match is at tick %d", tick)
	}
}

func TestAHiddenPageNeverUpdatesInsideTheGamesUpdateOrAfterClose(t *testing.T) {
	p := newPage(t, netplay.Policy{}, netplay.KeepPlaying)
	p.untilTick(100)
	p.hide(time.Second)
	inside, calls := false, 0
	input := func(int) order {
		if inside {
			t.Fatal("an update ran inside another")
		}
		inside, calls = true, calls+1
		p.beat()
		inside = false
		return order{}
	}
	must(0, p.guest.Update(p.network.Advance(3*frame), input))
	must(0, p.guest.Close())
	if calls == 0 || p.beat != nil {
		t.Errorf("%d inputs were read; still watching the page: %v", calls, p.beat != nil)
	}
}

// A lobbyPage is a browser's, on the clock of an evening.
type lobbyPage struct {
	page
	evening *evening
}

func (p *lobbyPage) Now() time.Time { return p.evening.now }

func TestAHiddenPageKeepsItsLobbyAndEntersTheMatch(t *testing.T) {
	e := newEvening(t, 1, far)
	p := &lobbyPage{evening: e}
	hidden.Current = p
	host := e.host(2, netplay.Policy{}, autoStart)
	hidden.Current = nil
	p.hidden, host.paused = true, true
	guest := e.join(host, "guest", ready)
	e.until("the match", func() bool {
		p.beat()
		return guest.confirmed() > 300
	})
	if away := among[netplay.Away](guest.matchEvents); len(away) != 1 || away[0].Slots != 1 {
		t.Errorf("the guest was told %s", describe(guest.matchEvents))
	}
	p.hidden, host.paused = false, false
	e.run(time.Second)
	if e.finish(host, guest); len(among[netplay.MatchStarted](host.events)) != 1 {
		t.Errorf("the host was told %s", describe(host.events))
	}
}
