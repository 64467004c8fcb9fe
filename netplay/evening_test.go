package netplay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/replay"
)

// A guestBook is a ledger that also keeps the names of those who sit down.
type guestBook struct {
	ledger
	names    []string
	botTicks []int // for each slot
}

const botStick = 9

var guestBookGame = lockstep.Game[guestBook, order]{
	Name: "guest book", Version: "1",
	New: func(s lockstep.Setup) (*guestBook, error) {
		b := &guestBook{ledger: *must(plainLedger.New(s)), botTicks: make([]int, s.Players)}
		for slot := range s.Players {
			b.names = append(b.names, string(s.Profile(slot)))
		}
		return b, nil
	},
	Step: func(b *guestBook, t *lockstep.Tick[order]) {
		plainLedger.Step(&b.ledger, t)
		for slot := range t.Joined.All() {
			b.names[slot] = string(t.Profile(slot))
		}
		for slot, in := range t.Inputs {
			if in.Stick == botStick {
				b.botTicks[slot]++
			}
		}
	},
	Bot: func(*guestBook, int, *rand.Rand) order { return order{Stick: botStick} },
}

// An evening is machines in a lobby, any of which can reach any other.
type evening struct {
	t       testing.TB
	now     time.Time
	random  *rand.Rand
	link    memnet.Conditions
	friends []*friend
	routes  []route
}

type route struct {
	*memnet.Link
	from, to *friend
}

type friend struct {
	*netplay.Lobby[guestBook, order]
	name    string
	network *memnet.Network
	side    int // of a partition
	dead    bool
	paused  bool
	stick   uint8

	events, matchEvents []netplay.Event
	replays             []*savedReplay
	err                 error
}

type savedReplay struct {
	bytes.Buffer
	match  int
	closed bool
}

func (r *savedReplay) Close() error {
	r.closed = true
	return nil
}

func newEvening(t testing.TB, seed uint64, link memnet.Conditions) *evening {
	return &evening{t: t, now: time.Unix(0, 0), random: rand.New(rand.NewPCG(seed, 3)), link: link}
}

func (e *evening) prepare(name string, config *netplay.LobbyConfig) *friend {
	f := &friend{name: name, network: memnet.New(e.random.Uint64())}
	f.network.Advance(e.now.Sub(f.network.Now()))
	config.Profile, config.Address, config.Setup.Seed = []byte(name), strconv.Itoa(len(e.friends)), 1+e.random.Uint64N(1000)
	config.Dial = func(address string) (transport.Dialer, error) {
		return e.route(f, e.friends[must(strconv.Atoi(address))]), nil
	}
	config.RecordMatch = func(number int) (io.WriteCloser, error) {
		f.replays = append(f.replays, &savedReplay{match: number})
		return f.replays[len(f.replays)-1], nil
	}
	e.friends = append(e.friends, f)
	return f
}

func (e *evening) route(from, to *friend) *memnet.Link {
	e.routes = append(e.routes, route{to.network.Link(e.link), from, to})
	e.rewire()
	return e.routes[len(e.routes)-1].Link
}

// rewire takes down the links that cross a partition, or lead to a machine that has vanished.
func (e *evening) rewire() {
	for _, r := range e.routes {
		r.Down = r.from.side != r.to.side
	}
}

func (e *evening) host(players int, policy netplay.Policy, options ...func(*netplay.LobbyConfig)) *friend {
	config := netplay.LobbyConfig{Config: withPolicy(players, policy)}
	f := e.prepare("host", &config)
	for _, option := range options {
		option(&config)
	}
	f.Lobby = must(netplay.HostLobby(guestBookGame, config, f.network))
	return f
}

func (e *evening) join(at *friend, name string, options ...func(*netplay.LobbyConfig)) *friend {
	var config netplay.LobbyConfig
	f := e.prepare(name, &config)
	for _, option := range options {
		option(&config)
	}
	f.Lobby = must(netplay.JoinLobby(guestBookGame, config, e.route(f, at), f.network))
	return f
}

func ready(c *netplay.LobbyConfig)     { c.Ready = true }
func autoStart(c *netplay.LobbyConfig) { c.Ready, c.AutoStart = true, true }

// gather opens a lobby for some players, and plays a second of its first match.
func (e *evening) gather(count int, policy netplay.Policy) []*friend {
	return e.gatherUntil(count, policy, func(host *friend) bool { return host.confirmed() > 60 })
}

// gatherUntil takes a Quorum above count for the number of seats.
func (e *evening) gatherUntil(count int, policy netplay.Policy, done func(host *friend) bool) []*friend {
	players := max(count, policy.Quorum)
	policy.Quorum = count
	host := e.host(players, policy, autoStart)
	for i := 1; i < count; i++ {
		guest := e.join(host, fmt.Sprint("guest ", i), ready)
		e.until("a guest to enter", func() bool { return guest.Self().ID != 0 })
	}
	e.until("the match to run", func() bool { return done(host) })
	return e.friends
}

// vanish is a machine that loses its power.
func (e *evening) vanish(f *friend) {
	f.dead, f.side = true, -1-int(f.Self().ID)
	e.rewire()
}

// crash is a process that dies on a machine that lives.
func (e *evening) crash(f *friend) {
	f.dead = true
	for _, r := range e.routes {
		if r.from == f || r.to == f {
			r.Cut()
		}
	}
	must(0, f.network.Close())
}

func (e *evening) quit(f *friend) {
	f.dead = true
	must(0, f.Close())
}

func (e *evening) frame() {
	e.now = e.now.Add(frame)
	for _, f := range e.friends {
		f.network.Advance(frame)
	}
	for _, f := range e.friends {
		if f.dead || f.paused {
			continue
		}
		before := f.Session()
		f.err = f.Update(e.now, func(int) order {
			if e.random.IntN(10) == 0 {
				f.stick = uint8(e.random.IntN(4))
			}
			return order{Stick: f.stick}
		})
		f.events = f.Events(f.events)
		for _, s := range []*netplay.Session[guestBook, order]{before, f.Session()} {
			if s != nil {
				f.matchEvents = s.Events(f.matchEvents)
			}
		}
	}
}

func (e *evening) run(d time.Duration) {
	for range d / frame {
		e.frame()
	}
}

// until returns how long it took, and fails the test past three minutes.
func (e *evening) until(what string, done func() bool) time.Duration {
	e.t.Helper()
	start := e.now
	for ; !done(); e.frame() {
		if e.now.Sub(start) > 3*time.Minute {
			e.fail("it hangs, waiting for " + what)
		}
	}
	return e.now.Sub(start)
}

func (e *evening) fail(text string) {
	e.t.Helper()
	for _, f := range e.friends {
		e.t.Logf("%s: dead %v, %v, tick %d, %+v\n\t%s\n\t%s", f.name, f.dead, f.err, f.confirmed(), f.Self(), describe(f.events), describe(f.matchEvents))
	}
	e.t.Fatal(text)
}

func describe(events []netplay.Event) (text string) {
	for _, e := range events[max(0, len(events)-14):] {
		switch e.(type) {
		case netplay.Admitted, netplay.MemberJoined, netplay.MemberLeft:
			text += fmt.Sprintf("%T ", e)
		default:
			text += fmt.Sprintf("%T%v ", e, e)
		}
	}
	return strings.ReplaceAll(text, "netplay.", "")
}

func (f *friend) confirmed() int64 {
	if f.Session() == nil {
		return 0
	}
	return f.Session().Stats().Confirmed
}

func (f *friend) book() *guestBook { return f.Session().Sim().State() }

func among[E netplay.Event](events []netplay.Event) []E { return eventsOf[E](&machine{events: events}) }

// finish has the owner end the match, and checks that these machines end alike, each in the state that its replay leads to offline.
func (e *evening) finish(friends ...*friend) {
	e.t.Helper()
	for _, f := range friends {
		if f.Self().Owner {
			must(0, f.Finish())
		}
	}
	e.until("the end of the match", func() bool {
		return !slices.ContainsFunc(friends, func(f *friend) bool { return f.Running() || !f.replays[len(f.replays)-1].closed })
	})
	for _, f := range friends {
		ends, sim := among[netplay.MatchEnded](f.events), f.Session().Sim()
		v := e.verify(f.replays[len(f.replays)-1])
		if !errors.Is(ends[len(ends)-1].Err, netplay.ErrFinished) || v.Tick != sim.Tick() || v.Checksum != sim.Checksum() || v.Checksum != friends[0].Session().Sim().Checksum() {
			e.fail(fmt.Sprintf("%s ends at tick %d, and its replay at %d", f.name, sim.Tick(), v.Tick))
		}
		if len(among[netplay.Desync](f.matchEvents)) > 0 {
			e.fail(f.name + " raised a false alarm")
		}
	}
}

func (e *evening) verify(r *savedReplay) *replay.Verdict {
	e.t.Helper()
	file := parse(e.t, r.Bytes())
	v, err := replay.Verify(e.t.Context(), guestBookGame, file, replay.VerifyConfig{})
	if err != nil || !v.OK() {
		e.fail(fmt.Sprintf("a replay does not verify: %v %v", v, err))
	}
	return v
}
