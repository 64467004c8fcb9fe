//go:build !wasm

package webrtc_test

import (
	"errors"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/transport"
)

type recordingDialer struct {
	transport.Dialer
	conns []transport.Conn
}

func (d *recordingDialer) Dial() transport.Conn {
	d.conns = append(d.conns, d.Dialer.Dial())
	return d.conns[len(d.conns)-1]
}

func TestASessionRedialsAndPlaysOn(t *testing.T) {
	_, listener, inner := startRelay(t).open(t)
	dialer, config := &recordingDialer{Dialer: inner}, netplay.Config{Policy: netplay.Policy{Ticks: 60}}
	host, guest := relaytest.Must(netplay.Host(relaytest.Game, config, listener)), relaytest.Must(netplay.Join(relaytest.Game, config, dialer))
	var hostErr, guestErr error
	inputs := 0
	relaytest.Until(t, "the end of the match", func() bool {
		hostErr = host.Update(time.Now(), func(int) uint8 { return 1 })
		guestErr = guest.Update(time.Now(), func(int) uint8 {
			if inputs++; inputs == 20 {
				dialer.conns[0].Close()
			}
			return uint8(inputs)
		})
		return hostErr != nil && guestErr != nil
	})
	if !errors.Is(hostErr, netplay.ErrFinished) || !errors.Is(guestErr, netplay.ErrFinished) || len(dialer.conns) < 2 || host.Sim().Checksum() != guest.Sim().Checksum() {
		t.Errorf("after %d dials: %v, and %v", len(dialer.conns), hostErr, guestErr)
	}
	if err := errors.Join(guest.Close(), host.Close()); err != nil {
		t.Error(err)
	}
}
