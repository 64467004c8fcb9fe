package replay

import (
	"slices"

	"github.com/lockstep/lockstep/replay/internal/delta"
)

// A crashLog holds its newest keyframe whole, and each older one as its changes from the next, so that forgetting the
// oldest costs nothing. Such a keyframe has a delta in the place of its state.

// minShrunk is the size below which a keyframe is not worth the work.
const minShrunk = 4 << 10

// shrink makes a held keyframe lean on a newer one, if that saves memory.
func (c *heldChunk) shrink(newer *keyframe) error {
	if len(c.payload) < minShrunk {
		return nil
	}
	k, state, err := unpackKeyframe(c.payload)
	if err != nil {
		return err
	}
	base, err := newer.state.Unpack(nil)
	if err != nil {
		return err
	}
	if shrunk := k.append(nil, delta.Make(base, state)); len(shrunk) < len(c.payload) {
		c.payload, c.stateSize = slices.Clone(shrunk), len(state)
	}
	return nil
}

// expandKeyframes undoes every shrink.
func expandKeyframes(chunks []heldChunk) error {
	var newer []byte
	for i, c := range slices.Backward(chunks) {
		if !c.starts {
			continue
		}
		k, state, err := unpackKeyframe(c.payload)
		if err != nil {
			return err
		}
		if c.stateSize > 0 {
			if state, err = delta.Apply(newer, state, c.stateSize); err != nil {
				return err
			}
			chunks[i] = heldChunk{kind: c.kind, payload: k.append(nil, state), starts: true}
		}
		newer = state
	}
	return nil
}

func unpackKeyframe(payload []byte) (k keyframe, state []byte, err error) {
	if k, err = parseKeyframe(payload); err == nil {
		state, err = k.state.Unpack(nil)
	}
	return k, state, err
}
