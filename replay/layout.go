package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state"
)

// fieldCheck takes over from the checksums when a change of layout has made them all differ.
type fieldCheck struct {
	on          bool
	outcomeOnly bool  // the user accepts that there is no keyframe to compare
	agreed      int64 // the last keyframe at which the common fields were equal, or -1
	mismatch    *Mismatch
	uncompared  []string
}

// A forged file can list any number of fields.
const maxLayoutChanges = 100

// stateIn returns the game's state in what Sim.Marshal wrote, which comes after a header and its length.
func stateIn(save []byte) []byte {
	const start = 9
	if len(save) < start {
		return nil
	}
	return save[start+min(int64(binary.LittleEndian.Uint32(save[start-4:])), int64(len(save)-start)):]
}

func appendNew(list, more []string) []string {
	for _, text := range more {
		if len(list) < maxLayoutChanges && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

// noteLayout reports whether a keyframe must be compared field by field.
func (v *verifier[S, I]) noteLayout(recorded *state.Capture) bool {
	changes := toolbox.Of(v.player.sim.Schema()).ChangesSince(recorded)
	v.Layout, v.fields.uncompared = appendNew(v.Layout, changes.List), appendNew(v.fields.uncompared, changes.Uncompared)
	v.fields.on = v.fields.on || changes.Shifted || changes.Tables
	return v.fields.on || len(changes.List) > 0
}

func (v *verifier[S, I]) compareFields(recorded *state.Capture, tick int64) (diff state.Diff, err error) {
	sim, compared := v.player.sim, 0
	sim.With(func(now *S) { diff, compared, err = sim.Schema().DiffSince(recorded, now, shownDifferences) })
	switch {
	case err != nil:
	case !diff.Empty():
		v.fields.mismatch = &Mismatch{Tick: tick, Agreed: v.fields.agreed}
	case compared == 0:
		err = errors.New("it has no field in common with this build's state")
	default:
		v.fields.agreed = tick
	}
	return diff, err
}

func (v *verifier[S, I]) mismatch() *Mismatch {
	if v.fields.on {
		return v.fields.mismatch
	}
	return v.player.mismatch
}

// concludeFields reports whether the checksums differ, and the fields have shown that the play does not.
func (v *verifier[S, I]) concludeFields(file *File) bool {
	if !v.fields.on || v.Mismatch != nil || v.player.mismatch == nil {
		return false
	}
	if names := v.fields.uncompared; len(names) > 0 {
		v.uncheck("these fields, which are gone or have a type that cannot be compared with the old one: " + strings.Join(names, ", "))
	}
	switch agreed := v.fields.agreed; {
	case agreed >= min(v.Tick, file.LastTick):
	case v.fields.outcomeOnly:
		v.uncheck("the states along the way, because the replay has no keyframes")
	case agreed > file.FirstTick || v.Panic != nil:
		v.uncheck(fmt.Sprintf("the ticks after %d, which is the last keyframe that was compared", max(agreed, file.FirstTick)))
	default:
		v.Mismatch = v.player.mismatch
		v.uncheck("whether the play has changed or only the layout, because no later keyframe could be compared")
	}
	return v.Mismatch == nil
}
