package netplay_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/netplay"
)

// botShare returns the share of the next two seconds' ticks in which a bot plays a slot.
func (e *evening) botShare(seenBy *friend, slot int) float64 {
	before := seenBy.book().botTicks[slot]
	e.run(2 * time.Second)
	return float64(seenBy.book().botTicks[slot]-before) / 120
}

func TestABotTakesALeaversSeatAndHandsItBack(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		e := newEvening(t, 1, far)
		all := e.gather(3, netplay.Policy{Mode: mode, Bots: true})
		host, guest := all[0], all[2]
		expect := func(when string, bot bool) {
			t.Helper()
			e.run(3 * time.Second)
			told := among[netplay.Bots](all[1].matchEvents)
			if share := e.botShare(all[1], 2); bot && share < 0.95 || !bot && share > 0 || told[len(told)-1].Slots.Has(2) != bot {
				e.fail(fmt.Sprintf("%s, a bot plays %.2f of the ticks", when, share))
			}
		}
		guest.paused = true
		expect("while it is silent", true)
		guest.paused = false
		expect("when it is heard again", false)
		guest.Session().SetAway(true)
		expect("while it is away", true)
		guest.Session().SetAway(false)
		expect("when it is back", false)
		e.quit(guest)
		expect("when it has left", true)
		host.Session().SetAway(true)
		expect("when the machine that ran the bot is away too", true)
		host.Session().SetAway(false)
		again := e.join(host, "guest 2", ready)
		expect("when it has come again", false)
		if seats := len(among[netplay.Left](host.matchEvents)) + len(among[netplay.Joined](host.matchEvents)); seats > 0 {
			t.Errorf("the game saw the seat change hands: %s", describe(host.matchEvents))
		}
		e.quit(again)
		e.run(time.Second)
		stranger := e.join(host, "stranger", ready)
		expect("when a stranger has come", false)
		if e.finish(host, all[1], stranger); host.book().names[2] != "stranger" || len(among[netplay.Left](host.matchEvents)) != 1 {
			t.Errorf("the names are %q, after %s", host.book().names, describe(host.matchEvents))
		}
	})
}

func TestTheLastPlayerOfASingleMatchPlaysOnWithBots(t *testing.T) {
	game := plainLedger
	_, err := netplay.Host(game, withPolicy(2, netplay.Policy{Bots: true}))
	failsWith(t, err, nil, "needs the Game's Bot")
	game.Bot = func(*ledger, int, *rand.Rand) order { return order{Cargo: []byte{1}} }
	m := onServer(t, withPolicy(lockstep.MaxPlayers/2, netplay.Policy{Ticks: 600, Bots: true}), host.Config{})
	last, others := m.join(game, far), m.join(game, far, with(func(c *netplay.Config) { c.Seats = lockstep.MaxPlayers/2 - 1 }))
	m.untilTick(100)
	must(0, others.Close())
	m.finish(game, last)
	for slot := range others.Slots().All() {
		if orders := last.Sim().State().orders[slot]; orders < 470 || orders > 500 {
			t.Errorf("slot %d has given %d orders in 500 ticks", slot, orders)
		}
	}
}
