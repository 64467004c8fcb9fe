package job

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// Explore asks a build that counts its blocks to search, or to shrink what a search has found.
type Explore struct {
	Setups              []lockstep.Setup
	Blocks, Comparisons int
	Unordered           bool // the game may run its blocks in another order each time, and be none the worse
	Words               Dictionary

	Search *Search `json:",omitempty"`
	Shrink *Shrink `json:",omitempty"`
}

// Dictionary holds the constants of a game's source. One that matters more is listed more often.
type Dictionary struct {
	Integers []int64
	Floats   []float64
	Texts    []string
	// Named and NamedTexts have the constants of each named type, such as "game.Button".
	Named      map[string][]int64
	NamedTexts map[string][]string
}

// Search makes the process one of a search's workers. It takes an Order and gives a Yield in each round, through files in Dir.
type Search struct {
	Dir        string
	Worker     int
	FirstRound int
	Seed       uint64
	MaxTicks   int // of a match, past the end of the longest that it is given
	Memory     int // in bytes
}

// Order is one round's work.
type Order struct {
	Ticks int64 // 0 to end
	// Starts must all be played, and Shared may be.
	Starts []Start
	Shared []track.Path
	Known
}

// Start is a match that the search goes on from.
type Start struct {
	track.Path
	Name          string
	Game, Version string // that recorded it
	Whole         bool   // it is to be kept as it is, if at all
}

// Known is the faults that have been found.
type Known struct {
	Signatures []string
	Hung       []int // blocks of endless loops
	Fences     []int // blocks that lead to the end of the process, and so are not run
}

// Mark is a reason to keep a match in the corpus. Of those with one Key, the highest Score wins.
type Mark struct {
	Key   string
	Score float64
}

// Keeper is a match that is offered for the corpus.
type Keeper struct {
	track.Path
	Start string // the name of the Start that it is the whole of
	Marks []Mark
}

// Yield is what a worker has to tell after a round. Its counts are of that round alone.
type Yield struct {
	Game     replay.Header
	Ticks    int64
	Places   int
	Reached  []int
	Keepers  []Keeper
	Suspects []Suspect
	Played   []string          // starts
	Refused  map[string]string // starts, with the reason
	Hints    map[string]int
	Steered  []string
	Warnings []string
	Skipped  []report.Skip
	// Stuck is set if the game fails at tick 0, so that nothing can be searched.
	Stuck bool
	Time  report.TimeShares
}

// Symptom is the way in which a match goes wrong.
type Symptom int

// The symptoms.
const (
	Diverges Symptom = iota // two runs of it differ
	Stops                   // its last tick panics, or breaks the invariant
	Hangs
	Crashes // the process
	Reaches // a line that reads something from outside
)

// Suspect is a match that has gone wrong, and has yet to be confirmed by the checks.
type Suspect struct {
	track.Path
	Symptom Symptom
	// Signature is the same for each match that Stops or Hangs by one fault.
	Signature string
	Blocks    []int // the endless loop, the fence that the crash lies behind, or the line that it Reaches
	Message   string
}

// Shrink asks for a shorter and simpler match with the same fault.
type Shrink struct {
	Suspect
	Known
	// Judge are the checks that give Finding, if it takes them to tell.
	Judge   *Check
	Finding report.Finding
	Game    replay.Header
	Limit   time.Duration
}
