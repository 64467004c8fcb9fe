package replay

import "errors"

// A witness says whether a run that went on from a restore is the run that play from the start would be. It need not be:
// a restore does not bring back captured variables, skipped fields or package variables that no rule declares.
//
// It knows the chain of checksums at the ticks that were lately played, which a file may have only once a second or not at all.
type witness struct {
	known    []knownTick // by tick, modulo its length
	restored bool        // since the last load or Reset
	unproven []uint64    // the chain at each tick since the run was last sure
	sure     bool
}

type knownTick struct{ next, chain uint32 } // next is the tick plus 1, so that the zero value is of no tick

const maxKnownTicks = 1 << 15

// The reasons to play again without a restore. None of them leaves the package.
var (
	errUnprovable  = errors.New("nothing can vouch for the tick after a restore")
	errDiffers     = errors.New("the run differs from the file after a restore, or panics")
	errContradicts = errors.New("the run differs from an earlier one after a restore")
)

func isDoubt(err error) bool {
	return errors.Is(err, errUnprovable) || errors.Is(err, errDiffers) || errors.Is(err, errContradicts)
}

// restart is for a run that begins at the start or at a keyframe.
func (w *witness) restart() {
	clear(w.known)
	w.restored, w.unproven, w.sure = false, w.unproven[:0], true
}

func (w *witness) noteRestore(sure bool) {
	w.restored, w.unproven, w.sure = true, w.unproven[:0], sure
}

func (w *witness) at(tick int64) *knownTick { return &w.known[tick%int64(len(w.known))] }

func (w *witness) knows(tick int64) bool { return w.at(tick).next == uint32(tick+1) }

// hear takes the chain after a tick, and the file's judgement of it.
func (w *witness) hear(tick int64, chain uint64, agrees, certain bool) error {
	switch {
	case !w.restored:
	case w.knows(tick) && w.at(tick).chain != uint32(chain):
		return errContradicts
	case w.knows(tick):
	case !agrees:
		return errDiffers
	case !certain:
		w.unproven, w.sure = append(w.unproven, chain), false
		return nil
	}
	// A chain vouches for every tick before it.
	w.unproven = append(w.unproven, chain)
	for i, earlier := range w.unproven {
		t := tick - int64(len(w.unproven)-1-i)
		*w.at(t) = knownTick{uint32(t + 1), uint32(earlier)}
	}
	w.unproven, w.sure = w.unproven[:0], true
	return nil
}
