//go:build !linux

package worker

import "context"

// CanConfine says whether [Confine] holds a process to its limit on this system.
const CanConfine = false

// Confine returns the command as it is.
func Confine(_ context.Context, args []string, _ string, _ int64, _ func()) []string { return args }
