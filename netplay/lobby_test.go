package netplay_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

var rough = memnet.Conditions{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.05, Duplicate: 0.01, Reorder: 0.02}

func lastProblem(events []netplay.Event) error {
	if problems := among[netplay.Problem](events); len(problems) > 0 {
		return problems[len(problems)-1].Err
	}
	return nil
}

func TestAnEveningOfTwoMatchesOnOneConnection(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		e, level := newEvening(t, 1, rough), bytes.Repeat([]byte("cave"), 100_000)
		host := e.host(3, netplay.Policy{Mode: mode, Quorum: 2}, func(c *netplay.LobbyConfig) { c.Setup.Level = level })
		ann := e.join(host, "ann")
		e.until("the level", func() bool { return bytes.Equal(ann.Settings().Level, level) })
		must(0, host.Start())
		e.run(time.Second)
		failsWith(t, lastProblem(host.events), nil, "not ready")

		must(0, errors.Join(ann.SetProfile([]byte("Ann")), ann.Seat(ann.Self().ID, lockstep.SlotsOf(2)), ann.SetReady(true)))
		e.until("her to be ready", func() bool { return host.Members()[1].Ready })
		must(0, host.Start())
		e.until("the match", func() bool { return ann.confirmed() > 200 })
		late := e.join(host, "bo")
		if e.run(3 * time.Second); late.Session() != nil || !late.Running() {
			t.Fatal("a latecomer was put in the match before it was ready")
		}
		must(0, late.SetReady(true))
		e.until("the latecomer", func() bool { return len(among[netplay.Joined](host.matchEvents)) > 0 })
		e.run(time.Second)
		e.finish(host, ann, late)
		if got := late.book(); !slices.Equal(got.names, []string{"host", "bo", "Ann"}) || !bytes.Equal(got.ballast, level) {
			t.Errorf("the match had %q", got.names)
		}

		seed, settings := ann.Session().Sim().Setup().Seed, host.Settings()
		settings.Level, settings.AutoStart, settings.Policy.Ticks = []byte("beach"), true, 100
		must(0, host.Change(settings))
		e.until("the next level", func() bool { return string(late.Settings().Level) == "beach" })
		for _, f := range e.friends {
			must(0, f.SetReady(true))
		}
		e.until("the second match", func() bool { return len(among[netplay.MatchEnded](ann.events)) == 2 })
		e.finish(host, ann, late)
		if sim := ann.Session().Sim(); sim.Tick() != 100 || string(sim.State().ballast) != "beach" || sim.Setup().Seed == seed || len(ann.replays) != 2 {
			t.Errorf("the second match ran %d ticks of %+v", sim.Tick(), sim.Setup())
		}
		if len(among[netplay.Interrupted](ann.events)) > 0 || len(e.routes) != 2 {
			t.Errorf("the connection did not last: %s", describe(ann.events))
		}
	})
}

func texts(f *friend) (list []string) {
	for _, m := range among[netplay.Message](f.events) {
		list = append(list, fmt.Sprintf("%d %v %s", m.From, m.Private, m.Data))
	}
	return list
}

func TestMessagesArriveOnceAndInOneOrderThroughCutsAndLoss(t *testing.T) {
	e := newEvening(t, 2, rough)
	all := e.gather(3, netplay.Policy{})
	for i := range 150 {
		must(0, all[i%3].Send(fmt.Append(nil, i)))
		if e.run(50 * ms); i%20 == 7 {
			e.routes[i/20%2].Cut()
		}
	}
	e.run(3 * time.Second)
	heard := texts(all[0])
	for sender := range 3 {
		own := slices.DeleteFunc(slices.Clone(heard), func(s string) bool { return !strings.HasPrefix(s, fmt.Sprint(all[sender].Self().ID, " ")) })
		for i := range 50 {
			if want := fmt.Sprintf("%d false %d", all[sender].Self().ID, 3*i+sender); len(own) != 50 || own[i] != want || !slices.Equal(texts(all[sender]), heard) {
				t.Fatalf("machine %d sent %q, and heard %q", sender, own, texts(all[sender]))
			}
		}
	}
	must(0, all[1].SendTo(all[2].Self().ID, []byte("psst")))
	e.run(time.Second)
	if len(texts(all[0])) != 150 || len(texts(all[1])) != 150 || texts(all[2])[150] != "2 true psst" {
		t.Errorf("a private message went astray: %q", texts(all[2])[150:])
	}
	e.finish(all...)
}

func TestALobbyRefusesWhatIsPastItsLimits(t *testing.T) {
	e := newEvening(t, 3, near)
	host := e.host(2, netplay.Policy{})
	guest := e.join(host, "guest")
	failsWith(t, guest.Send(nil), nil, "wait for the event Admitted")
	e.run(time.Second)
	failsWith(t, guest.Send(make([]byte, netplay.MaxMessageSize+1)), nil, "the most is 1024")
	failsWith(t, guest.SetProfile(make([]byte, lockstep.MaxProfileSize+1)), nil, "the most is 1024")
	failsWith(t, guest.SendTo(9, nil), nil, "no member 9")
	for _, err := range []error{guest.Start(), guest.Finish(), guest.Kick(1), guest.Change(guest.Settings()), guest.Seat(1, 0)} {
		failsWith(t, err, nil, "only the lobby's owner")
	}
	failsWith(t, guest.Seat(guest.Self().ID, lockstep.SlotsOf(0)), nil, "taken")
	failsWith(t, guest.Seat(guest.Self().ID, lockstep.SlotsOf(2)), nil, "only 2 seats")
	failsWith(t, host.Change(netplay.Settings{Players: 1}), nil, "2 seats are taken")
	failsWith(t, host.Change(netplay.Settings{Players: 2, Policy: netplay.Policy{HostMigration: true}}), nil, "keeps the Policy.HostMigration")

	sent := 0
	for range 600 {
		for guest.Send([]byte("spam")) == nil {
			sent++
		}
		e.frame()
	}
	failsWith(t, errors.Join(guest.Send(nil), guest.Send(nil)), nil, "send fewer")
	if e.run(10 * time.Second); guest.err != nil || sent > 200 || len(texts(host)) < sent {
		t.Errorf("%d messages were taken in ten seconds, and %d arrived: %v", sent, len(texts(host)), guest.err)
	}

	third := e.join(host, "third")
	e.run(time.Second)
	failsWith(t, third.err, netplay.ErrRefused, "0 free seats")
	for range netplay.MaxMembers - 1 {
		e.join(host, "watcher", func(c *netplay.LobbyConfig) { c.Spectate = true })
	}
	e.run(5 * time.Second)
	if failsWith(t, e.friends[len(e.friends)-1].err, netplay.ErrRefused, "most of 80"); len(guest.Members()) != netplay.MaxMembers {
		t.Errorf("it has %d members", len(guest.Members()))
	}
}

func TestAKickedMemberLeavesTheMatchAndALockKeepsOthersOut(t *testing.T) {
	e := newEvening(t, 4, far)
	all := e.gather(3, netplay.Policy{})
	settings := all[0].Settings()
	settings.Locked = true
	must(0, errors.Join(all[0].Kick(all[2].Self().ID), all[0].Change(settings)))
	e.run(time.Second)
	failsWith(t, all[2].err, netplay.ErrKicked)
	token := among[netplay.Admitted](all[2].events)[0].Token
	again, stranger := e.join(all[0], "again", func(c *netplay.LobbyConfig) { c.Token = token }), e.join(all[0], "stranger")
	e.run(time.Second)
	failsWith(t, again.err, netplay.ErrKicked)
	failsWith(t, stranger.err, netplay.ErrRefused, "locked")
	if left := among[netplay.MemberLeft](all[1].events); len(left) != 1 || string(left[0].Member.Profile) != "guest 2" || len(among[netplay.Left](all[1].matchEvents)) != 1 {
		t.Errorf("the others were told %s", describe(all[1].events))
	}
	e.verify(all[2].replays[0])
	e.finish(all[:2]...)
}

func TestANewProcessIsTheSameMemberAndTakesItsSeatBack(t *testing.T) {
	e := newEvening(t, 5, far)
	all := e.gather(2, netplay.Policy{})
	must(0, all[1].Send([]byte("before")))
	e.run(3 * time.Second)
	e.crash(all[1])
	again := e.join(all[0], "other", func(c *netplay.LobbyConfig) { c.Token = among[netplay.Admitted](all[1].events)[0].Token })
	e.until("its return", func() bool { return again.confirmed() > 400 })
	must(0, again.Send([]byte("after")))
	e.run(time.Second)
	if e.finish(all[0], again); len(among[netplay.Left](all[0].matchEvents)) > 0 || !slices.Equal(texts(all[0]), []string{"2 false before", "2 false after"}) {
		t.Errorf("the host saw %s and %q", describe(all[0].matchEvents), texts(all[0]))
	}
}

func TestLeavingAMatchIsNotLeavingTheLobby(t *testing.T) {
	e := newEvening(t, 6, far)
	all := e.gather(2, netplay.Policy{})
	must(0, all[0].Session().Close())
	before := all[1].confirmed()
	if e.run(3 * time.Second); all[1].confirmed() < before+150 || all[0].Self().Playing || all[0].err != nil {
		e.fail("the last player does not play on")
	}
	must(0, all[0].SetReady(true))
	e.until("the host to be back", func() bool { return all[1].Session().Sim().Present().Len() == 2 })
	e.finish(all...)
}

func TestWithoutMigrationALobbyEndsWithItsHost(t *testing.T) {
	for name, c := range map[string]struct {
		lose func(*evening, *friend)
		want error
		most time.Duration
	}{
		"quits":    {(*evening).quit, netplay.ErrClosed, 200 * ms},
		"crashes":  {(*evening).crash, netplay.ErrHostLost, 2 * time.Second},
		"vanishes": {(*evening).vanish, netplay.ErrHostLost, 91 * time.Second},
	} {
		e := newEvening(t, 7, far)
		all := e.gather(2, netplay.Policy{})
		c.lose(e, all[0])
		if took := e.until("the end", func() bool { return all[1].err != nil }); took > c.most {
			t.Errorf("a host that %s is lost after %v", name, took)
		}
		failsWith(t, all[1].err, c.want)
		e.verify(all[1].replays[0])
	}
}

func TestALobbyAndASingleMatchRefuseEachOtherInWords(t *testing.T) {
	e := newEvening(t, 8, near)
	host := e.host(2, netplay.Policy{})
	plain := must(netplay.Join(guestBookGame, netplay.Config{}, host.network.Link(near)))
	var err error
	e.until("a refusal", func() bool {
		err = plain.Update(e.now, nil)
		return err != nil
	})
	failsWith(t, err, netplay.ErrRefused, "runs a lobby")

	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{}))
	lobby := must(netplay.JoinLobby(plainLedger, netplay.LobbyConfig{}, m.network.Link(near)))
	m.until("a refusal", func() bool { return lobby.Update(m.network.Now(), nil) != nil })
	failsWith(t, lobby.Update(m.network.Now(), nil), netplay.ErrRefused, "no lobby")

	other := guestBookGame
	other.Version = "2"
	newer := must(netplay.JoinLobby(other, netplay.LobbyConfig{}, host.network.Link(near)))
	e.until("a refusal", func() bool { return newer.Update(e.now, nil) != nil })
	if mismatch, _ := errors.AsType[*netplay.MismatchError](newer.Update(e.now, nil)); mismatch == nil || mismatch.Term != netplay.TermVersion {
		t.Errorf("another version gets %v", mismatch)
	}
}

func TestABuildThatWouldDesyncIsKeptOutOfTheMatchAndTheRestPlay(t *testing.T) {
	e := newEvening(t, 9, near)
	host, other := e.host(3, netplay.Policy{Quorum: 3}, autoStart), guestBookGame
	other.Step = func(b *guestBook, _ *lockstep.Tick[order]) { b.history++ }
	config := netplay.LobbyConfig{Ready: true}
	odd := e.prepare("odd", &config)
	odd.Lobby = must(netplay.JoinLobby(other, config, e.route(odd, host), odd.network))
	good := e.join(host, "good", ready)
	if took := e.until("the match", func() bool { return good.confirmed() > 0 }); took > 2*time.Second {
		t.Errorf("it took %v", took)
	}
	if failsWith(t, among[netplay.MatchEnded](odd.events)[0].Err, netplay.ErrRefused, "self-test"); odd.err != nil {
		t.Error(odd.err)
	}
	e.finish(host, good)
}

func TestTheNextLevelCanBeChosenAsSoonAsAMatchHasFinished(t *testing.T) {
	e := newEvening(t, 1, far)
	all := e.gather(3, netplay.Policy{Ticks: 100})
	e.until("the end", func() bool { return len(among[netplay.MatchEnded](all[0].events)) > 0 })
	if err := all[0].Change(netplay.Settings{Players: 3, Level: []byte("next")}); err != nil {
		t.Error(err)
	}
}

func TestInputIsAskedForOnlyOnceTheGameHasTheMatch(t *testing.T) {
	network, config := memnet.New(1), netplay.LobbyConfig{Config: withPolicy(2, netplay.Policy{Ticks: 30}), Ready: true, AutoStart: true}
	lobbies := []*netplay.Lobby[ledger, order]{must(netplay.HostLobby(plainLedger, config, network))}
	lobbies = append(lobbies, must(netplay.JoinLobby(plainLedger, config, network.Link(memnet.Conditions{}))))
	var running [2]bool
	asked, ended := 0, 0
	for frames := 0; ended < 4 && frames < 2000; frames++ {
		now := network.Advance(frame)
		for i, l := range lobbies {
			if i == 1 && frames%10 != 0 { // so that it is admitted and started in one Update
				continue
			}
			must(0, l.Update(now, func(int) (in order) {
				if asked++; !running[i] || l.Session().Sim() == nil {
					t.Fatalf("member %d is asked for input before it has heard of the match", i)
				}
				return in
			}))
			for _, event := range l.Events(nil) {
				switch event.(type) {
				case netplay.MatchStarted:
					running[i] = true
				case netplay.MatchEnded:
					running[i], ended = false, ended+1
					must(0, l.SetReady(true))
				}
			}
		}
	}
	if ended < 4 || asked == 0 {
		t.Errorf("%d ends and %d inputs", ended, asked)
	}
}

func TestAMemberWhoHangsAsTheMatchEndsStopsOnItsLastTick(t *testing.T) {
	for _, hang := range []int{6, 14} {
		e := newEvening(t, 1, near)
		all, frames := e.gather(2, netplay.Policy{Mode: netplay.Rollback, Deadline: 100 * ms, Ticks: 180}), 0
		all[1].dead = true
		e.until("the end of the hang", func() bool { frames++; return frames > hang*60 })
		all[1].dead = false
		e.until("the end", func() bool { return len(among[netplay.MatchEnded](all[1].events)) > 0 })
		if among[netplay.Admitted](all[1].matchEvents)[0].Token != among[netplay.Admitted](all[1].events)[0].Token {
			t.Error("the match gives another token than the lobby")
		}
		failsWith(t, among[netplay.MatchEnded](all[1].events)[0].Err, netplay.ErrFinished)
		if got := all[1].Session().Sim(); got.Tick() != 180 || got.Checksum() != all[0].Session().Sim().Checksum() {
			t.Errorf("after a hang of %d s, it stops at tick %d", hang, got.Tick())
		}
	}
}

func TestADelayedSpectatorWatchesOneMatchToItsEndBeforeTheNext(t *testing.T) {
	e := newEvening(t, 1, far)
	host := e.gather(1, netplay.Policy{Ticks: 600, SpectatorDelay: 5 * time.Second})[0]
	watcher := e.join(host, "watcher", ready, func(c *netplay.LobbyConfig) { c.Spectate = true })
	e.until("the end", func() bool { return !host.Running() })
	must(0, host.SetReady(true))
	e.until("the next match", func() bool { return len(among[netplay.MatchStarted](watcher.events)) == 2 })
	if failsWith(t, among[netplay.MatchEnded](watcher.events)[0].Err, netplay.ErrFinished); e.verify(watcher.replays[0]).Tick != 600 {
		t.Error("it has missed the end")
	}
}
