package quic

import (
	"errors"
	"syscall"
)

// askForReports turns on again what package net turns off.
func askForReports(fd uintptr, _ bool) {
	on, returned := [4]byte{1}, uint32(0)
	// Without reports, the time-outs still work.
	_ = syscall.WSAIoctl(syscall.Handle(fd), syscall.SIO_UDP_CONNRESET, &on[0], uint32(len(on)), nil, 0, &returned, nil, 0)
}

func takeReports(uintptr, error) bool { return false }

func isRefusal(err error) bool {
	const portUnreachable = syscall.Errno(1234) // how a read that was already waiting gets it
	return errors.Is(err, syscall.WSAECONNRESET) || errors.Is(err, portUnreachable)
}

func isLoss(error) bool { return false }
