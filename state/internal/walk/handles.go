package walk

import (
	"fmt"

	"github.com/lockstep/lockstep/state/internal/handles"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// internPointer is intern for a pointer that may be a handle. Handles of one type that are in no table
// are all one block: whether two of them are the same is a library's business, and may depend on its caches.
func (w *Walker) internPointer(p *plan.Plan, at mem.Ptr) uint32 {
	place := w.handles.Find(p.Go, at)
	if place == nil && !p.Handle {
		return w.intern(at, p.Target, p.TargetCount, wire.AsData)
	}
	if place != nil {
		// Before and after a table is filled again, one place has two handles.
		if w.places == nil {
			w.places = map[uint64]*handles.Place{}
		}
		if w.places[place.ID] == nil {
			w.places[place.ID] = place
		}
		place = w.places[place.ID]
	}
	position, _ := w.index.Intern(&w.blocks, block{At: mem.Of(place), Plan: p.Target, Count: p.TargetCount, Role: handle})
	return uint32(position + 1)
}

func idOf(place *handles.Place) uint64 {
	if place == nil {
		return 0
	}
	return place.ID
}

func (w *Walker) writeHandle(b block) {
	place := mem.As[handles.Place](b.At)
	host, offset := wire.HandleWords(idOf(place))
	w.words(uint32(b.Count)|wire.Flag, host, offset)
	if place == nil && !w.hashing {
		why := fmt.Sprintf("a *%s that is in no table of state.Handles (%s), so it is not compared and cannot be encoded; "+
			"keep it in a package variable with such a rule, or out of the state", b.Plan.Go, w.compiler.Rules.Handles.Names())
		w.notes.Flaws = append(w.notes.Flaws, Flaw{Block: w.next + 1, Why: why, Merged: true})
	}
}

// handleLabels names the handles, so that a capture can be read without the tables.
func (w *Walker) handleLabels() []wire.Label {
	var labels []wire.Label
	for i := 0; w.handles.Active() && i < len(w.blocks); i++ {
		if b := &w.blocks[i]; b.Role == handle && b.At == nil {
			labels = append(labels, wire.Label{Block: i + 1, Path: "(a handle in no table)"})
		} else if b.Role == handle {
			labels = append(labels, wire.Label{Block: i + 1, Path: mem.As[handles.Place](b.At).Path})
		}
	}
	return labels
}
