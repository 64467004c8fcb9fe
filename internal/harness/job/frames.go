package job

import "time"

// Frames asks what a frame costs when it rolls back.
type Frames struct {
	Replay   string // empty for a match of bots
	Ticks    int64
	Seed     uint64
	Players  int
	Level    []byte
	Rollback int64 // how many ticks each frame runs again
	Runs     int
}

// FrameCosts is the answer to Frames. Each call in a frame counts at its best over all runs.
type FrameCosts struct {
	Rollback int64       `json:"rollback"`
	Frames   int         `json:"frames"`
	Typical  Frame       `json:"typical"` // the median
	Worst    Frame       `json:"worst"`
	Fields   []FieldCost `json:"fields"` // in the worst frame, the dearest first
}

// Frame is one restore, a Step and a save for each tick that runs again and for a new one, and one checksum.
type Frame struct {
	Tick  int64         `json:"tick"` // the new one
	Total time.Duration `json:"total_ns"`
	Step  time.Duration `json:"step_ns"`
	Upkeep
}

// Upkeep is what Lockstep adds to the Steps of a frame.
type Upkeep struct {
	Save     time.Duration `json:"save_ns"`
	Restore  time.Duration `json:"restore_ns"`
	Checksum time.Duration `json:"checksum_ns"`
}

// Sum adds up the three.
func (u Upkeep) Sum() time.Duration { return u.Save + u.Restore + u.Checksum }

// Less subtracts, but not below zero, where noise could take it.
func (u Upkeep) Less(other Upkeep) Upkeep {
	return Upkeep{max(0, u.Save-other.Save), max(0, u.Restore-other.Restore), max(0, u.Checksum-other.Checksum)}
}

// FieldCost is one field's part in a frame's upkeep. Fields that mostly lead to the same objects are one, with no Type.
type FieldCost struct {
	Path string `json:"path"`
	Type string `json:"type,omitempty"`
	Upkeep
	Bytes   int    `json:"bytes"`         // in a saved copy, at the most
	Changed int    `json:"changed_bytes"` // saved for each tick, on average and rounded up
	Cure    string `json:"cure,omitempty"`
}
