// Package effects acts on the world outside, and uses standard functions that hide a hazard.
package effects

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"iter"
	"log/slog"
	"os"
	"slices"

	"github.com/lockstep/lockstep"
)

type ledger struct{ Stock map[string]int32 }

type world struct {
	ledger, copied ledger
	list           []int32
	n              uint32
	next           func() int32
}

const tracing = false

var logFile, scores *os.File

var (
	file, _  = os.Create("scores")
	buffered = bufio.NewWriter(file)
	remove   = os.Remove // want side-effect
)

var Game = lockstep.Game[world, bool]{
	New: func(lockstep.Setup) (*world, error) {
		next, _ := iter.Pull(slices.Values([]int32{1})) // want coroutine
		w := &world{ledger: ledger{map[string]int32{}}, list: []int32{1}}
		w.next = func() int32 { n, _ := next(); return n }
		return w, os.MkdirAll("saves", 0o700)
	},
	Step: func(w *world, _ *lockstep.Tick[bool]) { harmless(w); harmful(w) },
}

func digestList(v any) uint32 {
	h := fnv.New32a()
	_ = gob.NewEncoder(h).Encode(v)
	return h.Sum32()
}

func digest(v any) uint32 {
	h := fnv.New32a()
	_ = gob.NewEncoder(h).Encode(v) // want map-order
	return h.Sum32()
}

func harmless(w *world) {
	if tracing && w.n > 0 {
		_ = os.WriteFile("trace", nil, 0o600)
	}
	slog.Info("tick", "n", w.n)
	fmt.Fprintln(logFile, w.n)
	f, _ := os.OpenFile("match.log", os.O_APPEND, 0)
	_, _ = f.WriteString("tick")
	_, _ = os.Stderr.WriteString("tick")
	text, _ := json.Marshal(w.ledger)
	w.n += uint32(text[3]) + digestList(w.list)
	var buffer bytes.Buffer
	_ = gob.NewEncoder(&buffer).Encode(w.ledger)
	_ = gob.NewDecoder(&buffer).Decode(&w.copied)
	next, stop := iter.Pull(slices.Values(w.list))
	defer stop()
	w.list[0], _ = next()
}

func harmful(w *world) {
	w.n += digest(&w.ledger) + uint32(w.next())
	_ = os.WriteFile("best", nil, 0o600) // want side-effect
	_, _ = buffered.WriteString("best")  // want side-effect
	_ = remove("best")
	fmt.Fprintln(scores, w.n) // want side-effect
}
