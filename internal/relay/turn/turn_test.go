//go:build !wasm

package turn

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/pion/logging"
	"github.com/pion/stun/v4"
	pion "github.com/pion/turn/v5"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t *testing.T, carry bool, perSource, all int) *Server {
	config := Defaults()
	config.Address, config.Carry, config.Allocations = "127.0.0.1:0", carry, all
	s := must(Start(config, perSource))
	t.Cleanup(s.Close)
	return s
}

// client talks only to the server, on loopback.
func client(t *testing.T, s *Server, name, password string) *pion.Client {
	conn := must(net.ListenPacket("udp4", "127.0.0.1:0"))
	c := must(pion.NewClient(&pion.ClientConfig{
		STUNServerAddr: s.public.String(), TURNServerAddr: s.public.String(), Conn: conn, Username: name, Password: password,
		LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard},
	}))
	must(0, c.Listen())
	t.Cleanup(func() {
		c.Close()
		_ = conn.Close()
	})
	return c
}

func allocate(t *testing.T, s *Server, name, password string) error {
	conn, err := client(t, s, name, password).Allocate()
	if err == nil {
		t.Cleanup(func() { _ = conn.Close() })
	}
	return err
}

func TestSTUNAloneCarriesNothing(t *testing.T) {
	s := start(t, false, 10, 10)
	if seen, err := client(t, s, "", "").SendBindingRequest(); err != nil || !strings.HasPrefix(seen.String(), "127.0.0.1:") {
		t.Errorf("STUN gives %v, %v", seen, err)
	}
	name, password := s.signer.issue(time.Now())
	if allocate(t, s, name, password) == nil || len(s.Servers()) != 1 {
		t.Errorf("TURN is on: %v", s.Servers())
	}
}

func TestOnlyAFreshCredentialAllocates(t *testing.T) {
	s := start(t, true, 10, 10)
	fresh := s.Servers()[1]
	if err := allocate(t, s, fresh.Username, fresh.Password); err != nil {
		t.Fatal(err)
	}
	oldName, oldPassword := s.signer.issue(time.Now().Add(-2 * allocateLife))
	otherName, otherPassword := newSigner().issue(time.Now())
	for name, password := range map[string]string{oldName: oldPassword, otherName: otherPassword, fresh.Username + "x": fresh.Password} {
		if allocate(t, s, name, password) == nil {
			t.Errorf("%s has allocated", name)
		}
	}
}

func TestAnOlderCredentialStillRenews(t *testing.T) {
	s := start(t, true, 1, 1)
	for age, want := range map[time.Duration]bool{renewLife - time.Hour: true, renewLife + time.Hour: false} {
		name, _ := s.signer.issue(time.Now().Add(-age))
		if _, _, ok := s.authenticate(&pion.RequestAttributes{Username: name, Method: stun.MethodRefresh}); ok != want {
			t.Errorf("after %v: %v", age, ok)
		}
	}
}

func TestEachQuotaRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		perSource, all, want int
		oneCredential        bool
	}{"address": {2, 10, 2, false}, "all": {10, 3, 3, false}, "credential": {10, 10, maxPerCredential, true}} {
		s := start(t, true, c.perSource, c.all)
		server := s.Servers()[1]
		for i := range c.want + 1 {
			if !c.oneCredential {
				server = s.Servers()[1]
			}
			if err := allocate(t, s, server.Username, server.Password); (err == nil) != (i < c.want) || err != nil && !strings.Contains(err.Error(), "486") {
				t.Errorf("%s: allocation %d gives %v", name, i+1, err)
			}
		}
	}
}

func TestTCPIsNotCarried(t *testing.T) {
	s := start(t, true, 10, 10)
	server := s.Servers()[1]
	if _, err := client(t, s, server.Username, server.Password).AllocateTCP(); err == nil || s.Stats().Allocations != 0 {
		t.Errorf("%v, with %d allocations", err, s.Stats().Allocations)
	}
}
