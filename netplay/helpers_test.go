package netplay_test

import (
	"bytes"
	"errors"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/replay"
)

// A ledger folds all that Step is told into its state, so no mistake in any frame can heal.
type ledger struct {
	history uint64
	orders  []int64 // how many each slot has given
	ballast []byte
	onTick  func()
}

type order struct {
	Stick uint8
	Cargo []byte
}

// A stir is the effect of a stick at its limit.
type stir struct{ slot int }

type (
	ledgerGame = lockstep.Game[ledger, order]
	session    = netplay.Session[ledger, order]
)

var plainLedger = ledgerGame{
	Name: "ledger", Version: "1",
	New: func(s lockstep.Setup) (*ledger, error) {
		return &ledger{history: s.Seed + uint64(s.Vacant), orders: make([]int64, s.Players), ballast: s.Level}, nil
	},
	Step: func(l *ledger, t *lockstep.Tick[order]) {
		l.history = l.history*31 + uint64(t.Present+3*t.Joined+5*t.Left+7*t.Missed)
		for slot, in := range t.Inputs {
			l.history = l.history*31 + uint64(in.Stick)
			for _, b := range in.Cargo {
				l.history = l.history*31 + uint64(b)
			}
			if len(in.Cargo) > 0 {
				l.orders[slot]++
			}
			if in.Stick == 3 {
				t.Emit(stir{slot})
			}
		}
	},
}

// after runs fault at the end of every Step.
func after(game ledgerGame, fault func(*ledger, int64)) ledgerGame {
	step := game.Step
	game.Step = func(l *ledger, t *lockstep.Tick[order]) {
		step(l, t)
		fault(l, t.Number)
	}
	return game
}

func faultAt(game ledgerGame, tick int64) ledgerGame {
	return after(game, func(l *ledger, now int64) {
		if now == tick {
			l.history++
		}
	})
}

// withCallback makes a game's state one that cannot be encoded.
func withCallback(game ledgerGame) ledgerGame {
	inner := game.New
	game.New = func(s lockstep.Setup) (*ledger, error) {
		l, err := inner(s)
		l.onTick = func() {}
		return l, err
	}
	return game
}

const frame = time.Second / 60

// A match is machines on one simulated network. The first is the host, unless there is a server.
type match struct {
	t        testing.TB
	network  *memnet.Network
	random   *rand.Rand
	config   netplay.Config
	machines []*machine
	server   *host.Host
	apart    bool // each machine has frames of its own
}

type machine struct {
	*session
	link   *memnet.Link
	input  func(slot int) order
	paused bool
	record bytes.Buffer
	events []netplay.Event
	shown  map[lockstep.Effect]int // deliveries less withdrawals
	err    error
	screen
}

func newMatch(t testing.TB, seed uint64, game ledgerGame, config netplay.Config) *match {
	m := &match{t: t, network: memnet.New(seed), random: rand.New(rand.NewPCG(seed, 1)), config: config}
	p := m.add()
	config.Record, config.Setup.Seed = &p.record, seed
	p.session = must(netplay.Host(game, config, m.network))
	return m
}

func (m *match) add() *machine {
	sticks := map[int]uint8{}
	p := &machine{shown: map[lockstep.Effect]int{}, input: func(slot int) order {
		if m.random.IntN(10) == 0 {
			sticks[slot] = uint8(m.random.IntN(4))
		}
		return order{Stick: sticks[slot]}
	}}
	m.machines = append(m.machines, p)
	return p
}

func (m *match) host() *machine { return m.machines[0] }

// join adds a guest. Each option may change its config, or wrap its dialer.
func (m *match) join(game ledgerGame, link memnet.Conditions, options ...func(*netplay.Config, *transport.Dialer)) *machine {
	p := m.add()
	p.link = m.network.Link(link)
	config, dialer := netplay.Config{Setup: m.config.Setup, Record: &p.record, Timeout: m.config.Timeout}, transport.Dialer(p.link)
	for _, option := range options {
		option(&config, &dialer)
	}
	p.session = must(netplay.Join(game, config, dialer))
	return p
}

func with(change func(*netplay.Config)) func(*netplay.Config, *transport.Dialer) {
	return func(c *netplay.Config, _ *transport.Dialer) { change(c) }
}

func (m *match) serve(now time.Time) {
	if m.server != nil {
		for len(m.network.Incoming()) > 0 {
			m.server.Accept(<-m.network.Incoming())
		}
		m.server.Update(now)
	}
}

func (m *match) frame(length time.Duration) {
	if m.apart {
		m.framesApart(length)
		return
	}
	now := m.network.Advance(length)
	m.serve(now)
	for _, p := range m.machines {
		if !p.paused {
			p.update(now)
		}
	}
}

func (p *machine) update(now time.Time) {
	p.err = p.Update(now, p.input)
	p.events = p.Events(p.events)
	for _, e := range p.Effects(nil) {
		if e.Withdrawn {
			e.Withdrawn = false
			p.shown[e]--
		} else {
			p.shown[e]++
		}
	}
}

func (m *match) run(d time.Duration) {
	for range d / frame {
		m.frame(frame)
	}
}

// until fails the test if something takes more than twenty minutes of the network's time.
func (m *match) until(what string, done func() bool) {
	m.t.Helper()
	for start := m.network.Now(); !done(); m.frame(frame) {
		if m.network.Now().Sub(start) > 20*time.Minute {
			for i, p := range m.machines {
				m.t.Logf("machine %d: %v %+v", i, p.err, p.Stats())
			}
			m.t.Fatalf("it hangs, waiting for %s", what)
		}
	}
}

func (m *match) untilTick(tick int64) {
	m.t.Helper()
	m.until("a tick", func() bool { return m.host().Stats().Confirmed >= tick })
}

func (m *match) untilEnd() {
	m.t.Helper()
	m.until("the end", func() bool {
		for _, p := range m.machines {
			if p.err == nil && !p.paused {
				return false
			}
		}
		return true
	})
}

// finish plays to the end, and checks that these machines finished in the state that each one's replay leads to offline.
func (m *match) finish(game ledgerGame, machines ...*machine) {
	m.t.Helper()
	m.untilEnd()
	for i, p := range machines {
		failsWith(m.t, p.err, netplay.ErrFinished)
		v := verified(m.t, game, p.record.Bytes())
		if v.Tick != m.config.Policy.Ticks || v.Checksum != p.Sim().Checksum() || v.Checksum != machines[0].Sim().Checksum() {
			m.t.Fatalf("machine %d ends at tick %d with %x, its replay at tick %d with %x, and the first with %x",
				i, p.Sim().Tick(), p.Sim().Checksum(), v.Tick, v.Checksum, machines[0].Sim().Checksum())
		}
	}
}

func parse(t testing.TB, data []byte) *replay.File {
	t.Helper()
	file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func framesOf(t testing.TB, p *machine) iter.Seq[lockstep.Frame[[]byte]] {
	return func(yield func(lockstep.Frame[[]byte]) bool) {
		for f, err := range parse(t, p.record.Bytes()).Frames() {
			if !yield(must(f, err)) {
				return
			}
		}
	}
}

func verified(t testing.TB, game ledgerGame, data []byte) *replay.Verdict {
	t.Helper()
	v, err := replay.Verify(t.Context(), game, parse(t, data), replay.VerifyConfig{})
	if err != nil || !v.OK() {
		t.Fatalf("the replay does not verify: %v %v", v, err)
	}
	return v
}

func eventsOf[E netplay.Event](p *machine) (list []E) {
	for _, e := range p.events {
		if e, ok := e.(E); ok {
			list = append(list, e)
		}
	}
	return list
}

func failsWith(t testing.TB, err, want error, phrases ...string) {
	t.Helper()
	if err == nil || want != nil && !errors.Is(err, want) {
		t.Fatalf("the error is %v, want %v", err, want)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("no %q in: %v", phrase, err)
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func withPolicy(players int, policy netplay.Policy) netplay.Config {
	return netplay.Config{Setup: lockstep.Setup{Players: players}, Policy: policy}
}

var (
	near = memnet.Conditions{RTT: 20 * time.Millisecond}
	far  = memnet.Conditions{RTT: 100 * time.Millisecond}
)
