//go:build !wasm

package quic

import (
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

func addresses(ips ...string) (found []net.IPAddr) {
	for _, ip := range ips {
		found = append(found, net.IPAddr{IP: net.ParseIP(ip)})
	}
	return found
}

// dualStack returns a Dialer for a listener's port, under a name that has both loopback addresses.
func dualStack(l *Listener) *Dialer {
	_, port, _ := net.SplitHostPort(l.Addr().String())
	d := must(NewDialer(l.Invite("host.test:"+port), nil))
	d.resolver = fixedNames(addresses("::1", "127.0.0.1"))
	return d
}

func needIPv6(t *testing.T) {
	socket, err := net.ListenPacket("udp6", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6 loopback")
	}
	_ = socket.Close()
}

func needReports(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		t.Skip("this system does not report a closed port")
	}
}

func TestAHostIsReachedInEitherFamily(t *testing.T) {
	needIPv6(t)
	for own, other := range map[string]string{"[::1]": "127.0.0.1", "127.0.0.1": "[::1]"} {
		for _, silent := range []bool{false, true} {
			t.Run(fmt.Sprint(own, ", the other silent: ", silent), func(t *testing.T) {
				l := listening(t, own+":0")
				d := dualStack(l)
				if silent {
					hole, err := net.ListenPacket("udp", fmt.Sprint(other, ":", d.port))
					if err != nil {
						t.Skip("the port is taken in the other family")
					}
					defer hole.Close() //nolint:errcheck // the test is over
				}
				for range 2 {
					accept(t, l, dial(t, d))
				}
			})
		}
	}
}

func TestAddressesAreTriedInAlternateFamiliesAfterTheKnownOne(t *testing.T) {
	found := addresses("::1", "::2", "127.0.0.1", "127.0.0.2", "127.0.0.3")
	for known, want := range map[*net.UDPAddr]string{
		nil:                        "[127.0.0.1:7 [::1]:7 127.0.0.2:7 [::2]:7 127.0.0.3:7]",
		{IP: found[1].IP, Port: 7}: "[[::2]:7 127.0.0.1:7 [::1]:7 127.0.0.2:7 127.0.0.3:7]",
		{IP: found[3].IP, Port: 7}: "[127.0.0.2:7 [::1]:7 127.0.0.1:7 [::2]:7 127.0.0.3:7]",
	} {
		if got := fmt.Sprint(candidates(found, 7, known)); got != want {
			t.Errorf("after %v: %s", known, got)
		}
	}
}

func TestAHostThatDiesIsGone(t *testing.T) {
	needReports(t)
	for _, own := range []string{"127.0.0.1", "[::1]"} {
		t.Run(own, func(t *testing.T) {
			t.Parallel()
			needIPv6(t)
			l := listening(t, own+":0")
			d := dualStack(l)
			guest := dial(t, d)
			accept(t, l, guest)
			_ = l.socket.Close() // as the system does for a process that is killed
			if err := await(t, guest, func() { guest.Send(transport.Datagram, []byte{1}) }); !errors.Is(err, transport.ErrGone) {
				t.Errorf("the connection ends with %v", err)
			}
			if err := await(t, dial(t, d), func() {}); !errors.Is(err, transport.ErrGone) {
				t.Errorf("the next dial ends with %v", err)
			}
		})
	}
}

func TestAHostThatDiedStaysGoneWhenItsMachineStopsSayingSo(t *testing.T) {
	t.Parallel()
	needReports(t)
	l := listening(t, "")
	d := must(NewDialer(l.Invite(""), nil))
	guest := dial(t, d)
	accept(t, l, guest)
	_ = l.socket.Close()
	_ = await(t, guest, func() { guest.Send(transport.Datagram, []byte{1}) })
	defer must(net.ListenPacket("udp", l.Addr().String())).Close() //nolint:errcheck // the test is over
	known := d.known.Load().(memory)
	if known.silenceLimit(known.address, known.goneAt.Add(time.Minute)) != 0 {
		t.Error("silence still counts as a refusal a minute later")
	}
	if err := await(t, dial(t, d), func() {}); !errors.Is(err, transport.ErrGone) {
		t.Errorf("the next dial ends with %v", err)
	}
}

func TestAStrayRefusalEndsNoConnection(t *testing.T) {
	t.Parallel()
	l := listening(t, "")
	p := must(must(NewDialer(l.Invite(""), nil)).connect(t.Context()))
	defer p.close()
	host := <-l.Incoming()
	must(must(p.conn.OpenStream()).Write([]byte{1, 1}))
	ctx, cancel := context.WithTimeout(t.Context(), 4*settleTime)
	defer cancel()
	go func() {
		for sleep(ctx, settleTime/100) {
			host.Send(transport.Datagram, []byte{1})
		}
	}()
	p.socket.refused <- struct{}{}
	if p.awaitGone(ctx) {
		t.Error("a host that still talks is taken for gone")
	}
}

func TestAGuestMayDialBeforeTheHostListens(t *testing.T) {
	t.Parallel()
	needReports(t)
	l, vacant := listening(t, ""), must(net.ListenPacket("udp", "127.0.0.1:0"))
	_ = vacant.Close()
	guest := dial(t, must(NewDialer(l.Invite(vacant.LocalAddr().String()), nil)))
	sleep(t.Context(), 3*headStart) // long enough to be refused, and for a dial that then gives up to do so
	new(link).open(t, vacant.LocalAddr().String(), l)
	accept(t, l, guest)
}

func TestAHostThatNeverListensIsNamedAsGoneUnlessItMayBeSilent(t *testing.T) {
	needReports(t)
	needIPv6(t)
	t.Parallel()
	closed, silent := listening(t, ""), listening(t, "")
	_, _ = closed.Close(), silent.Close()
	defer must(net.ListenPacket("udp", silent.Addr().String())).Close() //nolint:errcheck // the test is over
	refused, unanswered := dial(t, dualStack(closed)), dial(t, dualStack(silent))
	if err := await(t, refused, func() {}); !errors.Is(err, transport.ErrGone) {
		t.Errorf("with both addresses refusing: %v", err)
	}
	if err := await(t, unanswered, func() {}); errors.Is(err, transport.ErrGone) || !strings.Contains(err.Error(), "nothing answers") {
		t.Errorf("with one address silent: %v", err)
	}
}

// fixedNames gives every name the same addresses.
type fixedNames []net.IPAddr

func (f fixedNames) LookupIPAddr(context.Context, string) ([]net.IPAddr, error) { return f, nil }
