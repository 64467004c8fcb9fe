//go:build js

package main

import (
	"fmt"
	"syscall/js"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

// redial gives up on a dial, dials again, and reads until that fails.
func redial(address string) {
	dialer := must(websocket.NewDialer(address))
	first := dialer.Dial()
	time.Sleep(time.Second)
	first.Close()
	second := dialer.Dial()
	for ; ; nextFrame() {
		_, data, err := second.Receive()
		if err != nil {
			fmt.Println("ended:", err)
			return
		}
		if data != nil {
			fmt.Printf("got %s\n", data)
		}
	}
}

// flood paces a transfer by Buffered until the link has been stuck for a second, and then sends datagrams.
func flood(address string) {
	const piece, most = 64 << 10, 64 << 20
	conn, sent := must(websocket.NewDialer(address)).Dial(), 0
	for last := time.Now(); sent < most && (sent == piece || time.Since(last) < time.Second); time.Sleep(time.Millisecond) {
		if conn.Buffered() == 0 {
			conn.Send(transport.Reliable, make([]byte, piece))
			sent, last = sent+piece, time.Now()
		}
	}
	for range 200 {
		conn.Send(transport.Datagram, []byte{1})
		time.Sleep(time.Millisecond)
	}
	fmt.Println("stuck after", sent)
	conn.Send(transport.Reliable, []byte("end"))
}

// deafHost counts a session's updates. It has no socket whose messages could wake the page.
type deafHost struct{ updates int }

func (h *deafHost) Dial() transport.Conn         { return h }
func (*deafHost) Send(transport.Channel, []byte) {}
func (*deafHost) Buffered() int                  { return 0 }
func (*deafHost) Notify(chan<- struct{})         {}
func (*deafHost) Close() <-chan struct{}         { return nil }

func (h *deafHost) Receive() (transport.Channel, []byte, error) {
	h.updates++
	js.Global().Set("updates", h.updates)
	return 0, nil, nil
}
