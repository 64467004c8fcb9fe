package job

import (
	"github.com/lockstep/lockstep/replay"
)

// Replay asks for work on replay files. Exactly one of its pointers is set. Paths are as the worker sees them.
type Replay struct {
	Record *Record `json:",omitempty"`
	Verify *Verify `json:",omitempty"`
	Dump   *Dump   `json:",omitempty"`
	Diff   *Diff   `json:",omitempty"`
	Bench  *Bench  `json:",omitempty"`
	Frames *Frames `json:",omitempty"`

	Upgrade *Upgrade `json:",omitempty"`
}

// Record asks for a match of bots to be recorded.
type Record struct {
	Ticks   int64
	Seed    uint64
	Players int
	Level   []byte
	Config  replay.Config
	Output  string
	Length  int64 `json:",omitempty"` // as in Check
}

// Verify asks for a replay, or else a solution, to be re-run.
type Verify struct {
	File     string
	Solution *replay.Solution
	ProbeLog string // where to list the probes that match; empty for nowhere
}

// Upgrade asks for a replay to be recorded again, if its play is the same. A library that cannot gives no verdict.
type Upgrade struct {
	File, Output string
	OutcomeOnly  bool
}

// Dump asks for the state at a tick to be written as text.
type Dump struct {
	File   string
	Tick   int64
	Output string
}

// Diff asks where two replays differ.
type Diff struct {
	Files [2]string
	Names [2]string // as the user wrote them

	Illustrate bool
}

// Bench asks for every Step of a replay to be timed.
type Bench struct {
	File string
	Runs int
}

// Replayed is the answer to a Replay, beside the Result's Report.
type Replayed struct {
	Verdict *replay.Verdict `json:",omitempty"`
	Timing  *Timing         `json:",omitempty"`
	Frames  *FrameCosts     `json:",omitempty"`
}

// Timing is how long the Steps of a replay took, in nanoseconds.
type Timing struct {
	Runs    []Run      `json:"runs"`
	Slowest []SlowTick `json:"slowest"`
}

// Run is one playing of a replay.
type Run struct {
	Mean float64 `json:"mean_ns"`
	P50  float64 `json:"p50_ns"`
	P90  float64 `json:"p90_ns"`
	P99  float64 `json:"p99_ns"`
	Max  float64 `json:"max_ns"`
}

// SlowTick is a tick with its best time over all runs, which leaves out pauses that were not its doing.
type SlowTick struct {
	Tick int64   `json:"tick"`
	Time float64 `json:"ns"`
}
