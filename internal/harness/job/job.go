// Package job hands work to a process that has the game linked in, and gets the result back.
//
// They talk through files in a directory. That works alike natively, under an emulator and in WebAssembly,
// and leaves the standard streams to the game.
package job

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/toolbox"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// DirVariable is the environment variable that gives a worker its directory.
const DirVariable = "LOCKSTEP_JOB"

// protocol changes when a command can no longer work with a game built on another release of the library.
const protocol = 1

// Revision grows when the checks gain something that a command should say an older library lacks.
const Revision = 1

const (
	requestFile  = "request.json"
	resultFile   = "result.json"
	positionFile = "position"
)

// Request is one piece of work. Exactly one of its pointers is set.
type Request struct {
	Protocol int
	// Timeout is how long one call into the game may take.
	Timeout time.Duration

	Check  *Check  `json:",omitempty"`
	Follow *Follow `json:",omitempty"`
	Replay *Replay `json:",omitempty"`

	Explore *Explore `json:",omitempty"`
}

// Check asks for the checks to be run.
type Check struct {
	Ticks   int64
	Seed    uint64
	Seeds   int           // 0 for as many as fit in For
	For     time.Duration // no new seed or repeat is started after this
	Players int
	Level   []byte
	// Length places the bots' miss, leave and join, so that they stay put when an experiment lowers Ticks. 0 means Ticks.
	Length int64

	// Replay is the path of a replay whose setup and first Ticks frames are played, in place of bots.
	Replay string
	// Corpus are the paths of more replays, each played whole. With NoBots they are all that is played.
	Corpus []string `json:",omitempty"`
	NoBots bool     `json:",omitempty"`

	// Only makes it an experiment, which runs twin and these checks and gives no warnings. nil means all.
	Only []report.Check
	// Repeats plays each seed up to this many times, for a fault that shows only in some runs.
	Repeats int
	// Illustrate asks for pictures of each divergence, and for how it grows.
	Illustrate bool
	// Checkpoints asks for a Checkpoint from shortly before the earliest finding. From starts every run at one.
	Checkpoints bool
	From        *Checkpoint
	// Solo asks for no checks, but for the match to be played once.
	Solo bool

	Self  Program  // starts this game in a fresh process
	Peers []Peer   // other builds to compare with
	Reads []string // environment variables that the game's source names
}

// Checkpoint is a saved match, and the inputs that follow.
type Checkpoint struct {
	Tick, LastTick int64
	Save           []byte
	Frames         []byte
	Joins          JoinProfiles `json:",omitempty"`
}

// Aftermath is how one run goes on from the tick at which it diverged.
type Aftermath struct {
	First, Last []byte   // PNG pictures, if the game draws
	Captures    [][]byte // of that tick and the following ones
}

// Peer is another build of the game.
type Peer struct {
	Program
	Name  report.Check
	How   string // natively, or under which emulator
	Where string // as in "differs on arm64"
	Why   string // what may make it differ
	// Optional makes it a skip, and not an error, if the program cannot be started.
	Optional bool
	// OtherVersion is set for another commit, whose types may differ.
	OtherVersion bool `json:",omitempty"`
}

// Follow asks for a match to be played on given inputs, and compared with given checksums.
type Follow struct {
	Check     report.Check // on whose behalf
	Seed      uint64
	Players   int
	Vacant    uint64
	Level     []byte
	Frames    []byte // as package state encodes them
	Checksums []uint64
	// Profiles are those of the setup.
	Profiles [][]byte     `json:",omitempty"`
	Joins    JoinProfiles `json:",omitempty"`
	// Save is the state that the frames and checksums start from, if that is not tick 0.
	Save       []byte `json:",omitempty"`
	Illustrate bool   `json:",omitempty"`
	Brief      bool   `json:",omitempty"` // stop at a divergence, with no outcome
	Length     int64  `json:",omitempty"` // as in Check
	// For the saveload check, SaveTick is the tick of Save, and Samples are further saves that must load.
	SaveTick int64        `json:",omitempty"`
	Samples  []Checkpoint `json:",omitempty"`
	// ZoneOffset is the local time zone to pretend to, in seconds. Not every system reads TZ.
	ZoneOffset *int `json:",omitempty"`
}

// JoinProfiles has the profiles of a list of frames, by each frame's place in it.
// They travel beside the frames, whose layout every release must be able to read.
type JoinProfiles map[int][][]byte

// Result is a worker's answer.
type Result struct {
	Revision int        // of the library that answered
	Replayed *Replayed  `json:",omitempty"`
	Shrunk   track.Runs `json:",omitempty"`

	Error      string         `json:",omitempty"` // why the work could not be done
	Report     *report.Report `json:",omitempty"`
	Verdict    *Verdict       `json:",omitempty"`
	Checkpoint *Checkpoint    `json:",omitempty"`
	// Unregistered are the types that a Check met in interfaces, and that need a rule.
	Unregistered []toolbox.UnregisteredType `json:",omitempty"`
}

// Verdict is how a Follow went.
type Verdict struct {
	Diverged bool
	Tick     int64
	Capture  []byte // at that tick
	Checksum uint64 // at the end
	Outcome  string
	After    *Aftermath      `json:",omitempty"`
	Stopped  *report.Finding `json:",omitempty"` // the game panicked or hung
	Refused  *report.Finding `json:",omitempty"` // a save did not load
}

// Serve does the work that the directory holds. work is told where to keep its position.
func Serve(dir string, work func(Request, *Marker) Result) error {
	EndWithParent()
	var request Request
	if err := readJSON(filepath.Join(dir, requestFile), &request); err != nil {
		return err
	}
	if request.Protocol != protocol {
		return writeJSON(filepath.Join(dir, resultFile), Result{Error: "the lockstep command and the library in the game's go.mod " +
			"are from releases that cannot work together; run the command with: go run " + report.Module + "/cmd/lockstep"})
	}
	file, err := os.Create(filepath.Join(dir, positionFile))
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only progress is written to it
	return writeJSON(filepath.Join(dir, resultFile), work(request, &Marker{file: file}))
}

func readJSON[T any](name string, into *T) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func writeJSON[T any](name string, v T) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o600)
}

// ForReplay returns the same checks on the match in a file.
func (c Check) ForReplay(file string, setup lockstep.Setup, ticks int64) Check {
	c.Replay, c.Ticks, c.Length = file, ticks, ticks
	c.Seed, c.Players, c.Level = setup.Seed, setup.Players, setup.Level
	return c
}
