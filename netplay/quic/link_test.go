//go:build !wasm

package quic

import (
	"bytes"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

// link forwards one guest's packets on loopback, as a network with a bottleneck would.
type link struct {
	delay  time.Duration // one way
	rate   float64       // bytes a second; 0 is no limit
	buffer time.Duration // of the queue before the bottleneck

	front *net.UDPConn
	guest atomic.Pointer[net.UDPAddr]
}

// open listens on an address, and forwards to a listener.
func (k *link) open(t testing.TB, address string, to *Listener) *link {
	k.front = must(net.ListenUDP("udp", must(net.ResolveUDPAddr("udp", address))))
	back := must(net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	t.Cleanup(func() { _, _ = k.front.Close(), back.Close() })
	go k.forward(k.front, k.guest.Store, func(packet []byte) { _, _ = back.WriteTo(packet, to.Addr()) })
	go k.forward(back, func(*net.UDPAddr) {}, func(packet []byte) { _, _ = k.front.WriteTo(packet, k.guest.Load()) })
	return k
}

func (k *link) forward(from *net.UDPConn, heard func(*net.UDPAddr), send func([]byte)) {
	type packet struct {
		data []byte
		due  time.Time
	}
	_ = from.SetReadBuffer(4 << 20)
	flying := make(chan packet, 1<<16)
	defer close(flying)
	go func() {
		for p := range flying {
			time.Sleep(time.Until(p.due))
			send(p.data)
		}
	}()
	var free time.Time
	for buffer := make([]byte, 1500); ; {
		n, sender, err := from.ReadFromUDP(buffer)
		if err != nil {
			return
		}
		heard(sender)
		now := time.Now()
		if free.Before(now) {
			free = now
		}
		if free.Sub(now) > k.buffer {
			continue
		}
		if k.rate > 0 {
			free = free.Add(time.Duration(float64(n) / k.rate * float64(time.Second)))
		}
		flying <- packet{bytes.Clone(buffer[:n]), free.Add(k.delay)}
	}
}

func (k *link) address() string { return k.front.LocalAddr().String() }

func listening(t testing.TB, address string) *Listener {
	l := must(Listen(Config{Address: address}))
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// dial returns a connection that has said hello, and is cut when the test ends.
func dial(t testing.TB, d *Dialer) transport.Conn {
	conn := d.Dial()
	t.Cleanup(func() { conn.Close() })
	conn.Send(transport.Reliable, []byte("hello"))
	return conn
}

// accept returns the host's end of a guest's connection, once the hello has come.
func accept(t testing.TB, l *Listener, guest transport.Conn) transport.Conn {
	t.Helper()
	for start := time.Now(); time.Since(start) < patience; {
		select {
		case host := <-l.Incoming():
			if err := await(t, host, func() {}); err != nil {
				t.Fatal(err)
			}
			return host
		case <-time.After(10 * time.Millisecond):
			if _, _, err := guest.Receive(); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Fatal("nobody came")
	return nil
}

// await calls frame, as a game would, until something arrives.
func await(t testing.TB, conn transport.Conn, frame func()) error {
	t.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(5 * time.Millisecond) {
		if _, data, err := conn.Receive(); data != nil || err != nil {
			return err
		}
		frame()
	}
	t.Fatal("nothing came")
	return nil
}
