package quic

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// headStart is how long an address is tried alone before the next one joins in, as RFC 8305 advises.
	headStart    = 250 * time.Millisecond
	maxAddresses = 8
)

// candidates orders a host's addresses: the one that worked last, and then IPv4 and IPv6 in turn.
func candidates(found []net.IPAddr, port int, known *net.UDPAddr) (list []*net.UDPAddr) {
	var v4, v6 []*net.UDPAddr
	for _, ip := range found {
		switch address := (&net.UDPAddr{IP: ip.IP, Zone: ip.Zone, Port: port}); {
		case known != nil && address.String() == known.String():
			list = []*net.UDPAddr{known}
		case ip.IP.To4() != nil:
			v4 = append(v4, address)
		default:
			v6 = append(v6, address)
		}
	}
	families := [][]*net.UDPAddr{v4, v6}
	if len(list) > 0 && known.IP.To4() != nil {
		slices.Reverse(families)
	}
	for i := range max(len(v4), len(v6)) {
		for _, family := range families {
			if i < len(family) {
				list = append(list, family[i])
			}
		}
	}
	return list[:min(len(list), maxAddresses)]
}

// memory is what a Dialer knows from its last connection.
type memory struct {
	address   *net.UDPAddr // nil before the first
	goneAt    time.Time    // when that found the host gone
	roundTrip time.Duration
}

// silenceLimit returns how much silence at an address stands for a refusal, or 0 if none does. A machine refuses only about
// one packet a second from each address, and the connection that has just failed will have used those up.
func (m memory) silenceLimit(to *net.UDPAddr, now time.Time) time.Duration {
	if to != m.address || now.Sub(m.goneAt) > 2*time.Second+8*m.roundTrip {
		return 0
	}
	return 100*time.Millisecond + m.roundTrip*3/2
}

// race returns the first of the addresses to shake hands.
//
// A host that was never reached may be about to listen, so it is tried until the handshake's time-out.
// One that refuses at the known address has gone, unless another address answers soon.
func race(ctx context.Context, addresses []*net.UDPAddr, known memory, secure *tls.Config) (*path, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	paths, errs := make([]*path, len(addresses)), make([]error, len(addresses))
	var attempts sync.WaitGroup
	for i, to := range addresses {
		turn, next := context.WithTimeout(ctx, headStart)
		attempts.Go(func() {
			defer next()
			paths[i], errs[i] = openPath(ctx, to, secure, known.silenceLimit(to, time.Now()), func() {
				next()
				if to == known.address {
					time.AfterFunc(time.Duration(min(len(addresses)-1, 2))*headStart, func() { stop(goneError(to)) })
				}
			})
			if errs[i] == nil {
				stop(nil)
			}
		})
		<-turn.Done()
		if ctx.Err() != nil {
			break
		}
	}
	attempts.Wait()
	if paths = slices.DeleteFunc(paths, func(p *path) bool { return p == nil }); len(paths) > 0 {
		for _, late := range paths[1:] {
			late.close()
		}
		return paths[0], nil
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return nil, slices.MaxFunc(errs, func(a, b error) int { return relevance(a) - relevance(b) })
}

// relevance ranks the failures of a host's addresses. Silence outranks a refusal, since the host may live behind it.
func relevance(err error) int {
	timeout, isNet := errors.AsType[net.Error](err)
	_, isLocal := errors.AsType[*net.OpError](err)
	switch {
	case isLocal: // as where this machine has no IPv6
		return 0
	case errors.Is(err, transport.ErrGone):
		return 1
	case isNet && timeout.Timeout():
		return 2
	}
	return 3 // the host answered
}
