package quic

import (
	"net"
	"sync/atomic"
	"syscall"
)

// socket is a guest's UDP socket. It notices when the host's machine answers that nothing listens on the port.
//
// Every system would tell that to a connected socket, but one keeps its local address when the player changes networks.
// A probe from a second socket would rarely get an answer, since machines send about one a second to each address.
type socket struct {
	// Only these methods are passed on, or quic-go would read and write behind ours.
	plainSocket
	refused chan struct{}
	heard   atomic.Bool // a packet has come
}

type plainSocket interface {
	net.PacketConn
	syscall.Conn
	SetReadBuffer(bytes int) error
	SetWriteBuffer(bytes int) error
}

func newSocket(to *net.UDPAddr) (*socket, error) {
	network := "udp6"
	if to.IP.To4() != nil {
		network = "udp4"
	}
	udp, err := net.ListenUDP(network, nil)
	if err != nil {
		return nil, err
	}
	s := &socket{plainSocket: udp, refused: make(chan struct{}, 1)}
	s.control(func(fd uintptr) { askForReports(fd, network == "udp6") })
	return s, nil
}

func (s *socket) control(use func(fd uintptr)) {
	if raw, err := s.SyscallConn(); err == nil {
		_ = raw.Control(use) // it fails only once the socket is closed
	}
}

// absorb reports whether an error is the network's report on an earlier packet, and so no failure of the call that got it.
func (s *socket) absorb(err error) (absorbed bool) {
	if err == nil {
		return false
	}
	s.control(func(fd uintptr) { absorbed = takeReports(fd, err) })
	if isRefusal(err) {
		s.noteRefusal()
		return true
	}
	return absorbed
}

func (s *socket) noteRefusal() {
	select {
	case s.refused <- struct{}{}:
	default:
	}
}

func (s *socket) ReadFrom(packet []byte) (int, net.Addr, error) {
	for {
		n, from, err := s.plainSocket.ReadFrom(packet)
		if err == nil {
			s.heard.Store(true)
		}
		if !s.absorb(err) {
			return n, from, err
		}
	}
}

// writeTries tells a report, which fails one call, from a lost route, which fails all with the same error.
const writeTries = 4

func (s *socket) WriteTo(packet []byte, to net.Addr) (n int, err error) {
	for range writeTries {
		n, err = s.plainSocket.WriteTo(packet, to)
		if !s.absorb(err) {
			return n, err
		}
	}
	if isLoss(err) || isRefusal(err) {
		return len(packet), nil
	}
	return n, err
}
