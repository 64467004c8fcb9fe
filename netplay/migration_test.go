package netplay_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/netplay/transport"
)

var handovers = flag.Int("handovers", 60, "how many seeded matches TestSeededHandovers plays")

// noticeTime is how long a host may be silent before it counts as lost.
const noticeTime = 2 * time.Second

func (f *friend) original() bool {
	changes := among[netplay.HostChanged](f.events)
	return len(changes) == 0 || changes[len(changes)-1].Original
}

// untilPlaying returns how long it takes until some machines have confirmed new ticks under a host that is among them.
func (e *evening) untilPlaying(friends ...*friend) time.Duration {
	e.t.Helper()
	took := e.until("a new host", func() bool {
		return slices.ContainsFunc(friends, func(f *friend) bool { return f.Self().Host })
	})
	goal := int64(0)
	for _, f := range friends {
		goal = max(goal, f.confirmed()+1)
	}
	return took + e.until("the match to go on", func() bool {
		return !slices.ContainsFunc(friends, func(f *friend) bool { return f.confirmed() < goal })
	})
}

func TestAMatchOutlivesItsHost(t *testing.T) {
	for name, c := range map[string]struct {
		lose     func(*evening, *friend)
		players  int
		most     time.Duration
		original bool
	}{
		"the host quits":          {(*evening).quit, 4, time.Second, true},
		"the host crashes":        {(*evening).crash, 4, noticeTime + time.Second, true},
		"the host vanishes":       {(*evening).vanish, 3, noticeTime + time.Second, true},
		"one of two quits":        {(*evening).quit, 2, time.Second, true},
		"one of two crashes":      {(*evening).crash, 2, noticeTime + time.Second, false},
		"one of two goes silent":  {(*evening).vanish, 2, noticeTime + 11*time.Second, false},
		"the host of many quits":  {(*evening).quit, 12, time.Second, true},
		"the host of many is cut": {(*evening).vanish, 12, noticeTime + time.Second, true},
	} {
		t.Run(name, func(t *testing.T) {
			bothModes(t, func(t *testing.T, mode netplay.Mode) {
				e := newEvening(t, 1, far)
				all := e.gather(c.players, netplay.Policy{Mode: mode, HostMigration: true})
				rest := all[1:]
				must(0, rest[0].Send([]byte("on its way")))
				e.run(4 * frame)
				c.lose(e, all[0])
				took := e.untilPlaying(rest...)
				if t.Logf("they play on after %v", took.Round(ms)); took > c.most {
					t.Errorf("the most is %v", c.most)
				}
				e.run(2 * time.Second)
				e.finish(rest...)
				for _, f := range rest {
					left, want := among[netplay.Left](f.matchEvents), []netplay.HostChanged{{Host: rest[0].Self().ID, Original: c.original}}
					if len(f.replays) != 1 || len(left) != 1 || left[0] != among[netplay.Left](rest[0].matchEvents)[0] || left[0].Slots != 1 ||
						!slices.Equal(among[netplay.HostChanged](f.events), want) || len(texts(f)) != 1 {
						e.fail(f.name + " was told otherwise")
					}
				}
				settings := rest[0].Settings()
				settings.Policy.Quorum = 1
				must(0, rest[0].Change(settings))
				e.run(time.Second)
				for _, f := range rest {
					must(0, f.SetReady(true))
				}
				e.until("the next match", func() bool { return len(rest[0].replays) == 2 })
			})
		})
	}
}

func TestTheLongestLogWins(t *testing.T) {
	e := newEvening(t, 1, far)
	all := e.gather(4, netplay.Policy{HostMigration: true, Deadline: 50 * ms})
	e.routes[0].Down = true // to the heir, which is not yet enough to lose its vote
	e.run(time.Second)
	longest := all[3].confirmed()
	if e.vanish(all[0]); all[1].confirmed() > longest-40 {
		t.Fatalf("the heir is at tick %d of %d", all[1].confirmed(), longest)
	}
	e.untilPlaying(all[1:]...)
	e.run(time.Second)
	e.finish(all[1:]...)
	if left := among[netplay.Left](all[1].matchEvents); !all[1].Self().Host || left[0].Tick <= longest || len(all[3].replays) != 1 {
		e.fail(fmt.Sprint("tick ", longest, " was confirmed"))
	}
}

// watchOriginals runs for a while, and fails if machines on two sides of a partition both confirm ticks as the original.
func (e *evening) watchOriginals(d time.Duration) {
	e.t.Helper()
	for range d / (250 * ms) {
		before, sides := map[*friend]int64{}, map[int]bool{}
		for _, f := range e.friends {
			before[f] = f.confirmed()
		}
		e.run(250 * ms)
		for _, f := range e.friends {
			if !f.dead && f.Self().Host && f.original() && f.confirmed() > before[f] {
				sides[f.side] = true
			}
		}
		if len(sides) > 1 {
			e.fail("two matches claim to be the original")
		}
	}
}

func TestEveryPartitionLeavesOneOriginal(t *testing.T) {
	for count := 2; count <= 5; count++ {
		for cut := 1; cut < 1<<(count-1); cut++ { // a bit for each guest that is cut off from the host
			e := newEvening(t, uint64(cut), far)
			all := e.gather(count, netplay.Policy{HostMigration: true, Deadline: 100 * ms})
			var sides [2][]*friend
			for i, f := range all {
				f.side = cut << 1 >> i & 1
				sides[f.side] = append(sides[f.side], f)
			}
			e.rewire()
			e.watchOriginals(20 * time.Second)
			for side, friends := range sides {
				e.untilPlaying(friends...)
				wins := len(friends) > len(sides[1-side]) || len(friends) == len(sides[1-side]) && side == 0
				if slices.ContainsFunc(friends, func(f *friend) bool { return f.original() != wins }) {
					e.fail(fmt.Sprintf("with %d of %d machines, side %d is the original: %v", len(friends), count, side, !wins))
				}
				e.finish(friends...)
			}
		}
	}
}

func TestAnOldHostThatReturnsIsAGuest(t *testing.T) {
	for name, c := range map[string]func(e *evening, old *friend){
		"after a partition": func(e *evening, old *friend) {
			old.side = 1
			e.rewire()
			e.watchOriginals(6 * time.Second)
			old.side = 0
			e.rewire()
		},
		"after a minute in a debugger": func(e *evening, old *friend) {
			old.paused = true
			e.run(time.Minute)
			old.paused = false
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEvening(t, 1, far)
			all := e.gather(3, netplay.Policy{HostMigration: true, Deadline: 100 * ms})
			c(e, all[0])
			e.until("its seat", func() bool { return len(among[netplay.Joined](all[1].matchEvents)) > 0 })
			e.run(time.Second)
			if e.finish(all...); all[0].Self().Host || !all[0].original() || len(all[0].replays) != 2 || len(all[2].replays) != 1 || all[2].book().names[0] != "host" {
				e.fail("it is not a guest of the original")
			}
			e.verify(all[0].replays[0])
		})
	}
}

func TestAGuestWhoLosesTheHostCannotDeposeIt(t *testing.T) {
	e := newEvening(t, 1, far)
	all := e.gather(3, netplay.Policy{HostMigration: true, Deadline: 100 * ms})
	for range 7 * time.Second / frame {
		e.routes[0].Down = true // it can still reach the other guest
		e.frame()
	}
	e.rewire()
	e.run(8 * time.Second)
	e.finish(all...)
	for _, f := range all {
		if len(among[netplay.HostChanged](f.events)) > 0 || len(f.replays) != 1 {
			e.fail("the host has changed")
		}
	}
}

func TestAPauseAndTheBotsOutliveTheHost(t *testing.T) {
	e := newEvening(t, 1, far)
	all := e.gather(3, netplay.Policy{Mode: netplay.Rollback, HostMigration: true, Bots: true, Pausing: netplay.OwnerPauses})
	all[0].Session().SetPaused(true)
	e.run(time.Second)
	tick := all[2].confirmed()
	e.crash(all[0])
	if e.run(5 * time.Second); all[2].confirmed() != tick || len(among[netplay.Unpaused](all[2].matchEvents)) > 0 {
		e.fail("the pause has ended")
	}
	all[1].Session().SetPaused(false)
	if e.run(time.Second); e.botShare(all[2], 0) < 0.95 {
		e.fail("no bot plays for the old host")
	}
	e.finish(all[1:]...)
}

// Run all with: go test ./netplay -run SeededHandovers -handovers 1000
func TestSeededHandovers(t *testing.T) {
	for seed := range uint64(*handovers) {
		t.Run(fmt.Sprint(*firstSeed+seed), func(t *testing.T) { playHandovers(t, *firstSeed+seed) })
	}
}

func playHandovers(t *testing.T, seed uint64) {
	e := newEvening(t, seed, memnet.Conditions{})
	c := &chaos{match: &match{random: e.random}}
	e.link = memnet.Conditions{RTT: 10*ms + c.upTo(150*ms), Jitter: c.upTo(10 * ms), Loss: 0.04 * e.random.Float64(), Reorder: 0.01, Duplicate: 0.01}
	count, kills := 3+e.random.IntN(4), 1+int(seed%3/2)
	policy := netplay.Policy{Mode: netplay.Mode(seed % 2), HostMigration: true, Quorum: count + 1, Bots: c.chance(4), Deadline: oneOf(c, 0, 0, 150*ms), SendEvery: oneOf(c, 0, 0, 2)}
	host := e.gatherUntil(count, policy, func(*friend) bool { return e.friends[1].Running() })[0]
	e.run(oneOf(c, c.upTo(600*ms), c.upTo(4*time.Second), c.upTo(4*time.Second))) // some die before the first tick
	if seed%5 == 0 {
		e.join(host, "latecomer", ready)
		e.run(c.upTo(1200 * ms))
	}
	alive := func() []*friend {
		return slices.DeleteFunc(slices.Clone(e.friends), func(f *friend) bool { return f.dead || f.Self().ID == 0 })
	}
	for kill := range kills {
		lose := oneOf(c, (*evening).quit, (*evening).crash, (*evening).vanish)
		lose(e, host)
		if kill == kills-1 {
			break
		}
		// The next in line dies before, during or after its hand-over.
		switch e.random.IntN(3) {
		case 0:
			e.run(c.upTo(noticeTime + 600*ms))
		case 1:
			e.until("a new host", func() bool { return slices.ContainsFunc(alive(), func(f *friend) bool { return f.Self().Host }) })
			e.run(c.upTo(300 * ms))
		default:
			e.untilPlaying(alive()...)
			e.run(c.upTo(2 * time.Second))
		}
		host = alive()[max(0, slices.IndexFunc(alive(), func(f *friend) bool { return f.Self().Host }))]
	}
	e.run(300 * ms) // for what was on its way
	took, most := e.untilPlaying(alive()...), noticeTime+3*time.Second
	if kills > 1 || !alive()[0].original() {
		most += 14 * time.Second
	}
	if took > most {
		e.fail(fmt.Sprint("they played on only after ", took))
	}
	e.run(2 * time.Second)
	e.finish(alive()...)
	for _, f := range alive() {
		// A new session would mean that a tick which it had confirmed has changed.
		if len(f.replays) != 1 || f.original() != alive()[0].original() {
			e.fail(f.name + " had to start again, or is in another match")
		}
	}
}

func TestAShortReconnectLetsTheOtherOfTwoGoOnSooner(t *testing.T) {
	e := newEvening(t, 1, far)
	all := e.gather(2, netplay.Policy{HostMigration: true, Reconnect: 2 * time.Second})
	e.vanish(all[0])
	took := e.untilPlaying(all[1])
	if t.Logf("it plays on after %v", took.Round(ms)); took > noticeTime+3*time.Second {
		t.Error("that is too long")
	}
	e.finish(all[1])
}

// A slowDialer counts the connections that it has been asked to make ahead of time.
type slowDialer struct {
	transport.Dialer
	prepared *int
}

func (d slowDialer) Prepare() func() {
	*d.prepared++
	return func() { *d.prepared-- }
}

func TestAWayToTheNextHostIsPreparedWhileThisOneLives(t *testing.T) {
	e, prepared := newEvening(t, 1, far), 0
	all := e.gather(2, netplay.Policy{HostMigration: true, Quorum: 3})
	third := e.join(all[0], "third", func(c *netplay.LobbyConfig) {
		dial := c.Dial
		c.Dial = func(address string) (transport.Dialer, error) { return slowDialer{must(dial(address)), &prepared}, nil }
	})
	if e.run(5 * time.Second); prepared != 1 {
		t.Errorf("%d connections are prepared", prepared)
	}
	if e.quit(third); prepared != 0 {
		t.Errorf("%d are left over", prepared)
	}
}

func TestANewHostThatHasStrayedIsOutvoted(t *testing.T) {
	for late := range int64(8) {
		e, faulty := newEvening(t, 1, far), guestBookGame
		faulty.Step = func(b *guestBook, t *lockstep.Tick[order]) {
			if guestBookGame.Step(b, t); t.Number == 200 {
				b.history++
			}
		}
		host, config := e.host(4, netplay.Policy{HostMigration: true}, autoStart), netplay.LobbyConfig{Ready: true}
		heir := e.prepare("heir", &config)
		heir.Lobby = must(netplay.JoinLobby(faulty, config, e.route(heir, host), heir.network))
		e.run(time.Second)
		sound := []*friend{e.join(host, "c", ready), e.join(host, "d", ready)}
		e.until("the fault", func() bool { return host.confirmed() >= 200+2*late })
		e.quit(host)
		e.run(5 * time.Second)
		for _, f := range sound {
			if told := among[netplay.Desync](f.matchEvents); len(told) == 0 || told[0].Minority != lockstep.SlotsOf(1) || !f.Self().Playing {
				e.fail("the majority was blamed")
			}
		}
	}
}

func TestAHostLostAtEitherEndOfAMatchLeavesNoTrace(t *testing.T) {
	for frames := range 30 {
		e := newEvening(t, 1, far)
		all := e.gatherUntil(3, netplay.Policy{HostMigration: true, Ticks: 60}, func(*friend) bool { return e.friends[1].Running() })
		if frames%2 == 1 {
			e.until("the last tick", func() bool { return all[0].confirmed() == 60 })
		}
		e.run(time.Duration(frames) * frame)
		e.crash(all[0])
		e.run(6 * time.Second)
		for _, f := range all[1:] {
			if ends := among[netplay.MatchEnded](f.events); f.Running() || len(ends) != 1 || !errors.Is(ends[0].Err, netplay.ErrFinished) {
				e.fail(fmt.Sprint("the host was lost after ", frames, " frames"))
			}
		}
	}
}

func TestALevelThatIsLostWithTheHostIsReported(t *testing.T) {
	e := newEvening(t, 1, far)
	host := e.host(2, netplay.Policy{HostMigration: true, Quorum: 1}, func(c *netplay.LobbyConfig) { c.Setup.Level = make([]byte, 4<<20) })
	guest := e.join(host, "guest")
	e.run(time.Second)
	e.quit(host)
	e.run(5 * time.Second)
	failsWith(t, lastProblem(guest.events), nil, "choose a level again")
	must(0, errors.Join(guest.Change(netplay.Settings{Players: 2, Level: []byte("new"), Policy: guest.Settings().Policy}), guest.Start()))
	e.until("the match", func() bool { return guest.confirmed() > 0 })
}

func TestSpectatorsWhoGoStopNothing(t *testing.T) {
	e := newEvening(t, 1, far)
	all := e.gather(2, netplay.Policy{HostMigration: true})
	for range 3 {
		e.join(all[0], "watcher", ready, func(c *netplay.LobbyConfig) { c.Spectate = true })
	}
	e.run(3 * time.Second)
	before := all[1].confirmed()
	for _, f := range e.friends[2:] {
		e.vanish(f)
	}
	if e.run(15 * time.Second); all[1].confirmed() < before+890 || !all[1].original() {
		e.fail("the players were held up")
	}
}

func TestAHostThatRestartsIsSentOnByAnyMember(t *testing.T) {
	for _, after := range []time.Duration{0, 5 * time.Second, 30 * time.Second} {
		e := newEvening(t, 1, far)
		all := e.gather(3, netplay.Policy{HostMigration: true, Bots: true})
		e.crash(all[0])
		e.run(after)
		again := e.join(all[2], "host", ready, func(c *netplay.LobbyConfig) { c.Token = among[netplay.Admitted](all[0].events)[0].Token })
		e.until("its seat", func() bool { return again.confirmed() > 0 && len(among[netplay.Bots](all[2].matchEvents)) == 2 })
		if e.finish(all[1], all[2], again); again.Self().Slots != 1 || len(among[netplay.Away](all[2].matchEvents)) > 0 {
			e.fail("it is not back in its seat")
		}
	}
}
