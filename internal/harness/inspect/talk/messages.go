package talk

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// Shown is what happened in one tick.
type Shown struct {
	Checksum uint64   `json:"checksum,string"`
	Seats    []Seat   `json:"seats"`
	Effects  []string `json:"effects"`
	Probes   []Probe  `json:"probes"`
	Omitted  int      `json:"omitted"` // effects and probes past the limit
	Outcome  string   `json:"outcome"`
}

// Seat is one player's part in a tick.
type Seat struct {
	Present bool    `json:"present"`
	Joined  bool    `json:"joined"`
	Left    bool    `json:"left"`
	Missed  bool    `json:"missed"`
	Input   []Field `json:"input"`
}

// Field is a field of an input, or with no name, the whole of an input that is not a struct.
type Field struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	Text string `json:"text"`
}

// Probe is one passing of a probe.
type Probe struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	File  string `json:"file"`
	Line  int    `json:"line"`
}

// Picture describes pixels, or says why there are none.
type Picture struct {
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Note   string `json:"note"`
}

// Span is the ticks from one to another, with both.
type Span struct{ From, To int64 }

// Scan asks for the value at a path on the first tick of a span, and on each later one that changes it.
type Scan struct {
	Path string
	Span
}

// Scanned is the answer to a Scan, which stops early so that the process is never busy for long.
type Scanned struct {
	Samples []Sample
	Reached int64
}

// Sample is a value from one tick on.
type Sample struct {
	Tick   int64
	Text   string   `json:",omitempty"` // empty if the state has no such value
	Number *float64 `json:",omitempty"` // if it is finite
}

// Edit gives some fields of a player's input other values over some ticks.
type Edit struct {
	Player int     `json:"player"`
	From   int64   `json:"from"`
	To     int64   `json:"to"`
	Fields []Field `json:"fields"`
}

// Survey asks for the match to be played from its start with no keyframe, measured, and recorded as this build plays it.
// Each answer covers a short while, and the same question asks for the next.
type Survey struct {
	Output string
	Edits  []Edit
	Until  int64 // the last tick to play
}

// Surveyed is the next part of a survey.
type Surveyed struct {
	Ticks    []Measure // the first of all is the tick at which the file starts
	Recorded int64     // the last tick that the output has
	Saves    bool      // the output has keyframes
	Mismatch *replay.Mismatch
	Done     bool
}

// Measure is one tick in a survey. There are millions, so the keys are short.
type Measure struct {
	Checksum uint64         `json:"c"`
	Inputs   uint32         `json:"i,omitempty"` // a hash of the frame
	Cost     float32        `json:"t,omitempty"` // of Step, in microseconds
	Effects  uint16         `json:"e,omitempty"`
	Probes   uint16         `json:"p,omitempty"`
	Changed  lockstep.Slots `json:"n,omitempty"` // whose input is another than on the tick before
	Joined   lockstep.Slots `json:"j,omitempty"`
	Left     lockstep.Slots `json:"l,omitempty"`
	Missed   lockstep.Slots `json:"m,omitempty"`
}
