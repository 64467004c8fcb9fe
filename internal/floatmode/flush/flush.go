//go:build amd64 || arm64

// Package flush sets the CPU's float mode as a C library would. Only tests use it.
package flush

import "runtime"

func control() uint64

func setControl(bits uint64)

// Set turns on the bits of one of Modes for the calling thread, and returns those that were set before.
func Set(bits uint64) (before uint64) {
	before = control()
	setControl(before | bits)
	return before
}

// During runs f on a thread that is in one of Modes.
func During(bits uint64, f func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer setControl(Set(bits))
	f()
}
