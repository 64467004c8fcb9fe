//go:build !linux && !windows

package quic

// These systems report only to a connected socket, so a host that has gone is left to the time-outs.

func askForReports(uintptr, bool)     {}
func takeReports(uintptr, error) bool { return false }
func isRefusal(error) bool            { return false }
func isLoss(error) bool               { return false }
