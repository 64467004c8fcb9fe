package nettest

import (
	"context"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// Link is what happens to one player's packets, alike in both directions.
type Link struct {
	RTT, Jitter time.Duration
	Loss        float64
}

// Headers of IPv4 with UDP, and with TCP and its timestamps.
const (
	udpHeaders = 28
	tcpHeaders = 52
)

// proxy stands between one player and the host until its context ends.
type proxy struct {
	Link
	address  string       // for the player to dial
	upstream atomic.Int64 // bytes from the player, with headers, lost or not

	mu   sync.Mutex
	dice *rand.Rand
}

func (p *proxy) roll() (delay time.Duration, lost bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.RTT/2 + time.Duration(p.dice.Float64()*float64(p.Jitter)), p.dice.Float64() < p.Loss
}

var loopback = net.IPv4(127, 0, 0, 1)

func closeWith(ctx context.Context, socket interface{ Close() error }) {
	context.AfterFunc(ctx, func() { _ = socket.Close() }) // nothing is left to do about it
}

func (p *proxy) serveUDP(ctx context.Context, host net.Addr) error {
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: loopback})
	if err != nil {
		return err
	}
	closeWith(ctx, socket)
	p.address = socket.LocalAddr().String()
	go func() {
		var player net.Addr
		for buffer := make([]byte, 2<<10); ; {
			n, from, err := socket.ReadFrom(buffer)
			if err != nil && ctx.Err() != nil {
				return
			} else if err != nil {
				continue // Windows reports here that an earlier packet met a closed port
			}
			to, packet := player, append([]byte(nil), buffer[:n]...)
			if from.String() != host.String() {
				player, to = from, host
				p.upstream.Add(int64(n + udpHeaders))
			}
			if delay, lost := p.roll(); !lost && to != nil {
				time.AfterFunc(delay, func() { _, _ = socket.WriteTo(packet, to) }) // a failure is one more loss
			}
		}
	}()
	return nil
}

func (p *proxy) serveTCP(ctx context.Context, host net.Addr) error {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: loopback})
	if err != nil {
		return err
	}
	closeWith(ctx, listener)
	p.address = listener.Addr().String()
	go func() {
		for player, err := listener.Accept(); err == nil; player, err = listener.Accept() {
			closeWith(ctx, player)
			server, err := net.Dial("tcp", host.String())
			if err != nil {
				_ = player.Close() // which tells the player
				continue
			}
			closeWith(ctx, server)
			go p.forward(player, server, &p.upstream)
			go p.forward(server, player, new(atomic.Int64))
		}
	}()
	return nil
}

// forward copies a stream late. A lost segment cannot be dropped from here, so it comes a round trip later
// and holds up those behind it, as it would after TCP had sent it again.
func (p *proxy) forward(from, to net.Conn, count *atomic.Int64) {
	type segment struct {
		data []byte
		due  time.Time
	}
	segments := make(chan segment, 1024)
	go func() {
		for s := range segments {
			time.Sleep(time.Until(s.due))
			_, _ = to.Write(s.data) // the copy in the other direction sees the same failure
		}
		_ = to.Close()
	}()
	defer close(segments)
	for buffer := make([]byte, 1448); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		delay, lost := p.roll()
		for count.Add(int64(n + tcpHeaders)); lost; _, lost = p.roll() {
			delay += p.RTT
			count.Add(int64(n + tcpHeaders))
		}
		segments <- segment{append([]byte(nil), buffer[:n]...), time.Now().Add(delay)}
	}
}
