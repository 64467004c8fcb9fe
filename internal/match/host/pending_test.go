package host

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

func TestAPendingConnectionIsHandedOverOnce(t *testing.T) {
	var p pendingConns
	polite, rude, silent := saying(helloFor(2, 1)), saying(&protocol.Reject{}), new(fakeConn)
	for _, conn := range []*fakeConn{polite, rude, silent} {
		p.add(conn, time.Second)
	}
	var admitted []transport.Conn
	refused := map[transport.Conn]protocol.Reason{}
	poll := func(now time.Duration) {
		p.poll(now, func(c transport.Conn, _ *protocol.Hello) { admitted = append(admitted, c) },
			func(c transport.Conn, end *protocol.End) { refused[c] = end.Reason })
	}
	poll(time.Second + HelloTimeout)
	if len(refused) != 1 || refused[rude] != protocol.Violation {
		t.Errorf("before the time-out, refused: %v", refused)
	}
	poll(time.Second + HelloTimeout + 1)
	if len(admitted) != 1 || admitted[0] != polite || refused[silent] != protocol.TimedOut || len(p.conns) != 0 {
		t.Errorf("admitted %v, refused %v, and %d are left", admitted, refused, len(p.conns))
	}
}

func TestTheOldestPendingConnectionMakesRoom(t *testing.T) {
	var p pendingConns
	oldest := new(fakeConn)
	p.add(oldest, 0)
	for range maxPending - 1 {
		if p.add(new(fakeConn), 0) != nil {
			t.Fatal("one was evicted below the limit")
		}
	}
	newest := new(fakeConn)
	if p.add(newest, 0) != oldest {
		t.Error("the oldest was not evicted")
	}
	if closing := p.close(); len(closing) != maxPending || !newest.closed {
		t.Errorf("%d were closed", len(closing))
	}
}
