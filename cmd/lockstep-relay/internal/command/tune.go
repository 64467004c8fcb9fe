package command

import (
	"os"
	"runtime"
	"runtime/debug"
)

// garbagePerCore is about ten seconds' worth for 100 matches. Most of it is quic-go's, a few small objects for each packet.
const garbagePerCore = 32 << 20

// ballast raises the size at which the heap is collected, by half its own. It is never touched, so it takes no memory itself.
var ballast []byte //nolint:unused // it only has to be alive

// tune suits the process to many connections with tiny packets, where the environment does not say otherwise.
func tune() {
	// A collection delays every match by several milliseconds, so it must be rare. A high percentage would do that too,
	// but would multiply the memory that large levels and snapshots take.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
		if os.Getenv("GOMEMLIMIT") == "" { // which would count the ballast
			ballast = make([]byte, 2*garbagePerCore*min(runtime.GOMAXPROCS(0), 8))
		}
	}
	// With segmentation offload, quic-go takes a buffer for a whole burst to send one packet. It has no other switch.
	if name := "QUIC_GO_DISABLE_GSO"; os.Getenv(name) == "" {
		_ = os.Setenv(name, "true") // the name is valid
	}
}
