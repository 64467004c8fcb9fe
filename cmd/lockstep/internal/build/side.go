package build

import (
	"context"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/job"
)

// Side is one build of the game in a comparison, with what it takes to build it again.
type Side struct {
	job.Peer
	Variant Variant
	Prefix  []string // the emulator, if there is one
	Fuses   bool     // the compiler may fuse a product into a sum
	Narrow  bool     // an int has 32 bits
	// Flags are those of the command that ask for this side.
	Flags []string
	// OtherSource is set for a build that this workspace cannot make again.
	OtherSource bool
}

// BuildSide builds the side's Variant, and returns the side ready to run.
func (w *Workspace) BuildSide(ctx context.Context, side Side) (Side, error) {
	path, err := w.Build(ctx, side.Variant)
	side.Args, side.Temp = append(slices.Clip(side.Prefix), path), w.Temp
	return side, err
}

// Peers returns how to run each of the sides.
func Peers(sides []Side) (peers []job.Peer) {
	for _, side := range sides {
		peers = append(peers, side.Peer)
	}
	return peers
}
