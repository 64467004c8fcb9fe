package command

import (
	"os"
	"runtime/debug"
)

// tune suits the process to many connections with tiny packets, where the environment does not say otherwise.
func tune() {
	// Play makes little garbage, so collecting twice as often costs little, and saves a fifth of a player's memory.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	// With segmentation offload, quic-go takes a buffer for a whole burst to send one packet. It has no other switch.
	if name := "QUIC_GO_DISABLE_GSO"; os.Getenv(name) == "" {
		_ = os.Setenv(name, "true") // the name is valid
	}
}
