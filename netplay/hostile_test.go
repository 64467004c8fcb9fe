package netplay_test

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/state"
)

// dialling hands a test the guest's connection, to send on behind its back.
type dialling struct {
	transport.Dialer
	conn *transport.Conn
}

func (d dialling) Dial() transport.Conn {
	*d.conn = d.Dialer.Dial()
	return *d.conn
}

func grabbing(conn *transport.Conn) func(*netplay.Config, *transport.Dialer) {
	return func(_ *netplay.Config, d *transport.Dialer) { *d = dialling{*d, conn} }
}

func packet(seats int, ack, first, last int64, input func(tick int64) []byte) []byte {
	outbox := protocol.NewOutbox(seats)
	for tick := first; tick <= last; tick++ {
		outbox.Add(tick, seats-1, input(tick))
	}
	data, _, _ := outbox.Append(nil, protocol.UpHead{Ack: ack}, 1<<30)
	return data
}

func TestAPlayerWhoBreaksARuleIsRemovedAndTheRestPlayOn(t *testing.T) {
	sized := func(size int) func(int64) []byte {
		return func(tick int64) []byte { return bytes.Repeat([]byte{byte(tick)}, size) }
	}
	for phrase, messages := range map[string][]protocol.Message{
		"larger than 4 KiB":        {&protocol.Inputs{Packet: packet(1, 0, 150, 150, sized(netplay.MaxInputSize+1))}},
		"ahead of the match":       {&protocol.Inputs{Packet: packet(1, 0, 900, 900, sized(1))}},
		"after the last tick":      {&protocol.Inputs{Packet: packet(2, 0, 150, 150, sized(1))}}, // for a second slot
		"before it was sent":       {&protocol.Inputs{Packet: packet(1, 900, 1, 0, nil)}},
		"bytes a second":           {&protocol.Inputs{Packet: packet(1, 0, 130, 200, sized(4000))}},
		"only a host may":          {&protocol.Frames{First: 101, Data: []byte{0}}},
		"checksums are out of":     {&protocol.Checksums{Epoch: 1, First: 5, Sums: make([]byte, 8)}},
		"four packets a tick":      make([]protocol.Message, 5000),
		"the match waited 3s for ": nil,
	} {
		t.Run(phrase, func(t *testing.T) {
			config := withPolicy(3, netplay.Policy{Ticks: 400})
			config.Timeout = 3 * time.Second
			m := newMatch(t, 1, plainLedger, config)
			var conn transport.Conn
			honest := m.join(plainLedger, far)
			cheat := m.join(plainLedger, near, grabbing(&conn), altering(func(*protocol.Checksums) bool {
				return messages != nil || m.host().Stats().Confirmed < 100
			}))
			m.untilTick(100)
			for _, message := range messages {
				if message == nil {
					message = &protocol.Reject{}
				}
				conn.Send(transport.Reliable, new(protocol.Codec).Encode(message))
			}
			m.finish(plainLedger, m.host(), honest)
			failsWith(t, cheat.err, netplay.ErrRemoved, phrase)
		})
	}
}

func TestAnInputCannotBeRewrittenAndBytesThatAreNoInputReadAsZero(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Ticks: 200}))
	var conn transport.Conn
	cheat := m.join(plainLedger, near, grabbing(&conn))
	cheat.input = func(int) order { return order{Stick: 1} }
	m.untilTick(100)
	conn.Send(transport.Datagram, packet(1, 0, 1, 150, func(tick int64) []byte { return []byte{byte(tick), 0xff, 0xff, 0xff} }))
	m.finish(plainLedger, m.machines...)
	tick := 0
	for f := range framesOf(t, m.host()) {
		if tick++; tick <= 100 && f.Inputs[1][0] != 1 || tick == 150 && len(f.Inputs[1]) > 0 {
			t.Fatalf("tick %d has the input %v", tick, f.Inputs[1])
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestLocalProblemsAreEventsAndTheMatchGoesOn(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Ticks: 100}))
	guest, reads := m.join(plainLedger, near, with(func(c *netplay.Config) { c.Record = fullDisk{} })), 0
	guest.input = func(int) order {
		if reads++; reads == 50 {
			return order{Cargo: make([]byte, netplay.MaxInputSize)}
		}
		return order{}
	}
	m.finish(plainLedger, m.host())
	problems := eventsOf[netplay.Problem](guest)
	if len(problems) != 2 || !errors.Is(guest.Close(), io.ErrShortWrite) {
		t.Fatalf("the guest saw %v", guest.events)
	}
	failsWith(t, problems[0].Err, io.ErrShortWrite)
	failsWith(t, problems[1].Err, nil, "tick 50", "spread it")
}

func TestAnInputThatOnlyThisProcessCanReadIsNeverSent(t *testing.T) {
	game := lockstep.Game[int, any]{New: func(lockstep.Setup) (*int, error) { return new(int), nil }, Step: func(*int, *lockstep.Tick[any]) {}}
	play := func() (err error) {
		network, s := memnet.New(1), must(netplay.Host(game, withPolicy(1, netplay.Policy{Ticks: 10})))
		for i := 0; err == nil && i < 600; i++ {
			err = s.Update(network.Advance(frame), func(int) any { return stir{1} })
		}
		return err
	}
	failsWith(t, play(), nil, "state.Register", "stir")
	game.Rules = []state.Rule{state.Register[stir]("stir")}
	failsWith(t, play(), netplay.ErrFinished)
}

func TestAConfigPastALimitIsRefused(t *testing.T) {
	for phrase, config := range map[string]netplay.Config{
		"Seats is 3": {Seats: 3}, "Delay is 500": {Delay: 500}, "Token": {Token: netplay.Token{1}}, "65 players": withPolicy(65, netplay.Policy{}),
		"Policy.Quorum is 9": withPolicy(2, netplay.Policy{Quorum: 9}), "Policy.MaxRollback is -1": withPolicy(2, netplay.Policy{MaxRollback: -1}),
	} {
		_, err := netplay.Host(plainLedger, config)
		failsWith(t, err, nil, phrase)
	}
}

// sendScript reads a script as a length with the channel in its top bit, and then that many bytes, again and again.
func sendScript(m *match, conn transport.Conn, script []byte) {
	for len(script) > 1 {
		size := min(max(1, int(script[0]&127)), len(script)-1)
		conn.Send(transport.Channel(script[0]>>7), script[1:1+size])
		script = script[1+size:]
		m.frame(frame)
	}
	m.run(time.Second / 2)
}

func addScripts(f *testing.F) {
	for _, message := range []protocol.Message{
		&protocol.Inputs{Packet: packet(1, 0, 30, 40, func(tick int64) []byte { return []byte{byte(tick), 0} })},
		&protocol.Checksums{Epoch: 1, First: 13, Sums: make([]byte, 16)}, &protocol.Reject{Epoch: 1}, &protocol.End{},
		&protocol.Piece{Content: protocol.Snapshot, ID: 2, Size: 1, Data: []byte{1}}, &protocol.Load{Epoch: 2, Tick: 5}, &protocol.Load{Epoch: 2},
		&protocol.Frames{First: 20, Data: []byte{0, 0, 1, 0, 2, 0, 1, 2, 0, 0, 0}}, &protocol.Verified{Tick: 14}, &protocol.Start{Vacant: 1},
		&protocol.Request{Content: protocol.Capture, ID: 1, Tick: 14}, &protocol.Desync{Serial: 1, Tick: 900, Yours: true}, &protocol.Welcome{},
	} {
		data := new(protocol.Codec).Encode(message)
		f.Add(append([]byte{128 | byte(len(data))}, data...))
	}
	down := (&protocol.Down{Sequence: 90, After: 20, Clock: 1 << 30, Frames: []byte{0}, Hints: []byte{0, 3, 1, 1, 7, 0}}).Append(nil)
	f.Add(append([]byte{byte(len(down))}, down...))
}

var fuzzedMatch = withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Recover: true, Deadline: frame})

func FuzzHost(f *testing.F) {
	addScripts(f)
	f.Fuzz(func(t *testing.T, script []byte) {
		m := newMatch(t, 1, plainLedger, fuzzedMatch)
		var conn transport.Conn
		guest := m.join(plainLedger, near, grabbing(&conn))
		m.untilTick(20)
		guest.paused = true
		if sendScript(m, conn, script); m.host().err != nil || m.host().Stats().Confirmed < 30 {
			t.Fatalf("a guest stopped the host at tick %d: %v", m.host().Stats().Confirmed, m.host().err)
		}
	})
}

// listening is a listener whose last connection a test can send on.
type listening chan transport.Conn

func (l listening) Incoming() <-chan transport.Conn { return l }

func (listening) Close() error { return nil }

func FuzzGuest(f *testing.F) {
	addScripts(f)
	f.Fuzz(func(t *testing.T, script []byte) {
		m, door := newMatch(t, 1, plainLedger, fuzzedMatch), make(listening, 1)
		m.host().session = must(netplay.Host(plainLedger, fuzzedMatch, door))
		guest := m.join(plainLedger, near)
		conn := <-m.network.Incoming()
		door <- conn
		m.untilTick(20)
		m.host().paused = true
		sendScript(m, conn, script)
		if err := guest.Close(); err != nil || len(eventsOf[netplay.Ended](&machine{events: guest.Events(guest.events)})) != 1 {
			t.Fatalf("the guest closes with %v after %v", err, guest.events)
		}
	})
}
