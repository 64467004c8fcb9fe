package quic

import (
	"errors"
	"syscall"
)

func askForReports(fd uintptr, v6 bool) {
	level, option := syscall.IPPROTO_IP, syscall.IP_RECVERR
	if v6 {
		level, option = syscall.IPPROTO_IPV6, syscall.IPV6_RECVERR
	}
	_ = syscall.SetsockoptInt(int(fd), level, option, 1) // without reports, the time-outs still work
}

// takeReports empties the queue of reports, which would otherwise fill the receive buffer.
// A report can be nearly any errno, and an open UDP socket has no lasting one for a read.
func takeReports(fd uintptr, err error) bool {
	if _, ok := errors.AsType[syscall.Errno](err); !ok {
		return false
	}
	for err = nil; err == nil; {
		_, _, err = syscall.Recvfrom(int(fd), nil, syscall.MSG_ERRQUEUE|syscall.MSG_DONTWAIT)
	}
	return true
}

func isRefusal(err error) bool { return errors.Is(err, syscall.ECONNREFUSED) }

// isLoss is for a packet that a full interface dropped, which only a socket that asks for reports is told.
func isLoss(err error) bool { return errors.Is(err, syscall.ENOBUFS) }
