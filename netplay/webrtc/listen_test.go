package webrtc

import (
	"strings"
	"testing"

	"github.com/lockstep/lockstep/netplay/signalling"
)

func TestStalledCallsMakeWayAndOpenConnectionsAreBounded(t *testing.T) {
	l := Listen(signalling.NewPasteAnswerer())
	defer l.stop()
	oldest := newConn()
	l.add(oldest)
	for range maxPending {
		if oldest.Context().Err() != nil {
			t.Fatal("the oldest call was ended early")
		}
		l.add(newConn())
	}
	if oldest.Context().Err() == nil || len(l.pending) != maxPending {
		t.Fatalf("%d calls are pending", len(l.pending))
	}
	for range maxOpen {
		c := newConn()
		if why := l.add(c); why != "" {
			t.Fatal(why)
		}
		l.deliver(c)
	}
	if why := l.add(newConn()); !strings.Contains(why, "as many connections") {
		t.Errorf("one more gets %q", why)
	}
}
