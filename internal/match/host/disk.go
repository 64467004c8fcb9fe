package host

import (
	"errors"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// spill moves the older part of the match to the Config's disks.
func (h *Host) spill() {
	if c := &h.config; c.FrameDisk != nil && h.sequencer.started() && h.diskErr == nil {
		h.diskErr = errors.Join(h.sequencer.log.Spill(c.FrameDisk), h.verifier.agreed.Spill(c.SumDisk))
	}
}

// catchDiskError is deferred by all that may read the older part of the match.
func (h *Host) catchDiskError() {
	if h.config.FrameDisk == nil {
		return // so that other panics keep their own stack
	}
	switch fault := recover().(type) {
	case nil:
	case protocol.DiskError:
		h.diskErr = fault.Err
	default:
		panic(fault)
	}
}

// unlessDiskFails runs a step that a host which is closing can do without.
func (h *Host) unlessDiskFails(step func()) {
	defer h.catchDiskError()
	if h.diskErr == nil {
		step()
	}
}
