//go:build !js

package webrtc

import (
	"testing"

	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/webrtc/internal/netns"
)

func TestAPeerHasNoServersAndNeverResendsADatagram(t *testing.T) {
	netns.Require(t)
	made, err := newPeer(signalling.Options{}, newConn())
	if err != nil {
		t.Fatal(err)
	}
	defer made.close()
	p := made.(*nativePeer)
	if servers := p.conn.GetConfiguration().ICEServers; len(servers) > 0 {
		t.Errorf("it would use %v", servers)
	}
	if c := p.channels[transport.Datagram]; c.Ordered() || c.MaxRetransmits() == nil || *c.MaxRetransmits() != 0 {
		t.Error("a lost datagram would hold up the rest")
	}
}
