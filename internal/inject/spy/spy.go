// Package spy is what rewritten code calls. It imports only the standard library, since any package may import it.
package spy

import (
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
)

var (
	dir        string
	simulating atomic.Bool
)

// Start tells the package the command's scratch directory.
func Start(scratch string) { dir = scratch }

// Stop writes down what was seen.
func Stop() {
	var flags []byte
	for i := range reached {
		if reached[i] {
			flags = append(append(flags, make([]byte, i-len(flags))...), 1)
		}
	}
	if len(flags) > 0 {
		_ = os.WriteFile(filepath.Join(dir, ReachedPrefix+strconv.Itoa(os.Getpid())), flags, 0o600) // the command reports a missing file
	}
}

// Simulate notes that New, Step or Loaded is running, until the result is called.
func Simulate() (done func()) {
	simulating.Store(true)
	return func() { simulating.Store(false) }
}

// ReachedPrefix starts the names of the files that hold a byte for each statement.
const ReachedPrefix = "reached-"

// MaxStatements is how many statements can be counted.
const MaxStatements = 1 << 22

var reached [MaxStatements]bool

// Reach notes that a statement is about to run.
func Reach(statement int) {
	if simulating.Load() {
		reached[statement] = true
	}
}
