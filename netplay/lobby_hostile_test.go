package netplay_test

import (
	"crypto/ed25519"
	"crypto/sha256"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/transport"
)

// A rogue speaks the lobby's protocol as it likes.
type rogue struct {
	*evening
	conn    transport.Conn
	private ed25519.PrivateKey
	heard   []protocol.Message
	serial  int64
}

func (r *rogue) send(m protocol.Message) {
	r.conn.Send(transport.Reliable, new(protocol.Codec).Encode(m))
}

func (r *rogue) command(c protocol.Command) {
	r.serial++
	c.Serial = r.serial
	r.send(&c)
}

func (r *rogue) listen(d time.Duration) {
	r.run(d)
	for channel, data, _ := r.conn.Receive(); data != nil; channel, data, _ = r.conn.Receive() {
		if channel == transport.Reliable {
			r.heard = append(r.heard, must(new(protocol.Codec).Decode(slices.Clone(data))))
		}
	}
}

func heardBy[M protocol.Message](r *rogue) (list []M) {
	for _, m := range r.heard {
		if m, ok := m.(M); ok {
			list = append(list, m)
		}
	}
	return list
}

// knock calls at a machine with a key, which is its own if that is zero, and proves what it can.
func (e *evening) knock(at *friend, key protocol.Key, term int64) *rogue {
	r := &rogue{evening: e, conn: at.network.Link(near).Dial(), private: ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))}
	if key == (protocol.Key{}) {
		key = protocol.Key(r.private.Public().(ed25519.PublicKey))
	}
	r.send(&protocol.Hello{
		Protocol: protocol.Version, Revision: protocol.Revision, Knock: protocol.Knock{Key: key},
		Terms: protocol.Terms{Game: guestBookGame.Name, Version: guestBookGame.Version, TickRate: 60, Players: 2},
	})
	r.listen(100 * ms)
	c := heardBy[*protocol.Challenge](r)[0]
	r.send(&protocol.Proof{Signature: [64]byte(ed25519.Sign(r.private, slices.Concat([]byte("Lockstep lobby"), c.Key[:], c.Nonce[:]))), Term: term})
	r.listen(200 * ms)
	return r
}

func TestTheHostRefusesAGuestWhatIsTheOwners(t *testing.T) {
	e := newEvening(t, 1, near)
	all := e.gather(2, netplay.Policy{})
	r := e.knock(all[0], protocol.Key{}, 0)
	orders := []protocol.Command{
		{Op: protocol.OpKick, Member: 2}, {Op: protocol.OpFinish, Number: 1}, {Op: protocol.OpStart, Number: 1},
		{Op: protocol.OpSit, Member: 2}, {Op: protocol.OpChange, Settings: protocol.Settings{Players: 9}},
	}
	for _, c := range orders {
		r.command(c)
	}
	r.command(protocol.Command{Op: protocol.OpOut, Number: 1}) // the host's entry
	r.listen(time.Second)
	for _, denial := range heardBy[*protocol.Denial](r) {
		failsWith(t, denial, nil, "only the lobby's owner")
	}
	if len(heardBy[*protocol.Denial](r)) != len(orders) || !all[0].Self().Playing || !all[1].Self().Playing {
		e.fail("an order was obeyed")
	}
	e.finish(all...)
}

func TestAGuestCannotPoseAsAnother(t *testing.T) {
	e := newEvening(t, 1, near)
	all := e.gather(2, netplay.Policy{})
	r := e.knock(all[0], protocol.Key{}, 0)
	victim := heardBy[*protocol.Roster](r)[0].Members[1]

	failsWith(t, heardBy[*protocol.End](e.knock(all[0], victim.Key, 0))[0], nil, "does not hold the key")
	r.send(&protocol.Lane{ID: 1, Open: true, Entry: victim.Entry})
	r.listen(200 * ms)
	failsWith(t, heardBy[*protocol.End](r)[0], nil, "without this machine")
	r.send(&protocol.Chat{Serial: 1, From: victim.ID, Data: "I resign"})
	r.listen(200 * ms)
	failsWith(t, heardBy[*protocol.Goodbye](r)[0], nil, "may not send it")

	if len(texts(all[0])) > 0 || len(among[netplay.Interrupted](all[1].events)) > 0 {
		e.fail("the victim was disturbed")
	}
	e.finish(all...)
}

func TestAGuestThatFloodsIsRemovedInWords(t *testing.T) {
	e := newEvening(t, 1, near)
	all := e.gather(2, netplay.Policy{})
	r := e.knock(all[0], protocol.Key{}, 0)
	for range 1000 {
		r.command(protocol.Command{Op: protocol.OpSay, Data: "spam"})
	}
	r.listen(time.Second)
	if failsWith(t, heardBy[*protocol.Goodbye](r)[0], nil, "more than 10 messages"); len(texts(all[1])) > 100 {
		t.Errorf("%d got through", len(texts(all[1])))
	}
	e.finish(all...)
}

func TestAGuestCannotSeizeTheRoleOfALivingHost(t *testing.T) {
	for players := 2; players <= 3; players++ {
		e := newEvening(t, 1, near)
		all := e.gather(players, netplay.Policy{HostMigration: true})
		e.knock(all[0], protocol.Key{}, 0) // a member now, which never answers a beat
		for round := range int64(5) {
			for _, f := range all {
				r := e.knock(f, protocol.Key{}, (round+5)<<24)
				r.send(&protocol.Canvass{Term: (round + 6) << 24})
				r.send(&protocol.Goodbye{HandOver: true, Successor: players + 1})
				r.send(&protocol.Enter{ID: 1, Term: 1 << 30})
			}
		}
		e.run(15 * time.Second)
		e.finish(all...)
		for _, f := range all {
			if len(among[netplay.HostChanged](f.events)) > 0 {
				e.fail("the host has changed")
			}
		}
	}
}

// fuzzSeeds is a sound message of each kind, with a byte for its length before it.
func fuzzSeeds(f *testing.F, messages ...protocol.Message) {
	var all []byte
	for _, m := range messages {
		data := new(protocol.Codec).Encode(m)
		all = append(append(all, byte(len(data))), data...)
		f.Add(append([]byte{byte(len(data))}, data...))
	}
	f.Add(all)
}

// feed sends each piece of a fuzzer's bytes as a message, or if it begins with a small number and has an odd length, as a datagram.
func feed(conn transport.Conn, data []byte, between func()) {
	for count := 0; len(data) > 1 && count < 20; count++ {
		size := min(max(1, int(data[0])), len(data)-1)
		channel := transport.Reliable
		if data[1] < 2 && size%2 == 1 {
			channel = transport.Datagram
		}
		conn.Send(channel, data[1:1+size])
		data = data[1+size:]
		between()
	}
}

func FuzzAMemberCannotHarmTheLobby(f *testing.F) {
	fuzzSeeds(f, &protocol.Command{Serial: 1, Op: protocol.OpSit, Member: 3, Slots: 4}, &protocol.Command{Serial: 2, Op: protocol.OpReady, Number: 1},
		&protocol.Lane{ID: 1, Open: true, Entry: 3}, &protocol.Hello{Protocol: 1, Terms: protocol.Terms{TickRate: 60, Players: 3}},
		&protocol.LevelWanted{}, &protocol.LevelPart{}, &protocol.Pause{On: true}, &protocol.BotInput{}, &protocol.Goodbye{})
	f.Fuzz(func(t *testing.T, data []byte) {
		e := newEvening(t, 1, near)
		all := e.gatherUntil(2, netplay.Policy{HostMigration: true, Bots: true, Quorum: 3}, func(host *friend) bool { return host.confirmed() > 0 })
		feed(e.knock(all[0], protocol.Key{}, 0).conn, data, func() { e.run(4 * frame) })
		e.finish(all...)
	})
}

func FuzzAHostCannotCrashAMember(f *testing.F) {
	roster := &protocol.Roster{Term: 1, Version: 1, Host: 1, Owner: 1, LastID: 2, Match: 1, Running: true, Members: []protocol.Member{{ID: 1, Key: protocol.Key{1}}, {ID: 2, Slots: 1, Entry: 1}},
		Settings: protocol.Settings{Players: 2, Level: sha256.Sum256(nil), Policy: protocol.Policy{Additions: protocol.Additions{HostMigration: true}}}}
	fuzzSeeds(f, roster, &protocol.Lane{ID: 1, Open: true}, &protocol.Welcome{Slots: 1, Revision: 1, Policy: roster.Settings.Policy},
		&protocol.Start{Profiles: "\x00\x00"}, &protocol.Load{Epoch: 1}, &protocol.Pause{On: true}, &protocol.Presence{Bots: 2, Deputy: 1},
		&protocol.Chat{Serial: 1}, &protocol.LevelPart{}, &protocol.Goodbye{HandOver: true, Successor: 2})
	f.Fuzz(func(t *testing.T, data []byte) {
		e := newEvening(t, 1, near)
		fake := e.prepare("host", new(netplay.LobbyConfig))
		fake.dead = true
		guest := e.join(fake, "guest")
		r := &rogue{evening: e, conn: <-fake.network.Incoming()}
		r.send(new(protocol.Challenge))
		r.send(&protocol.Enter{ID: 2, Term: 1})
		feed(r.conn, data, func() { e.run(2 * frame) })
		e.run(3 * time.Second)
		if err := guest.Close(); err != nil || len(among[netplay.Ended](guest.Events(guest.events))) != 1 {
			t.Errorf("it closes with %v after %s", err, describe(guest.events))
		}
	})
}
