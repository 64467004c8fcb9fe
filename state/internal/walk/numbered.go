package walk

import (
	"cmp"
	"slices"
	"sort"

	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// dropUnreachedNumbers has a sealed match show only the numbered objects that the rest of the state leads to,
// because which others are alive depends on the collector. The caller must call what it returns after its walk.
func (w *Walker) dropUnreachedNumbers(roots []Root, tables *Tables) (undo func()) {
	i := slices.IndexFunc(roots, func(r Root) bool { return r.Plan.Go == rules.MatchType })
	if i < 0 || w.compiler.Purpose != wire.ForLoading || !mem.As[seal.Match](roots[i].At).HasNumbers() {
		return func() {}
	}
	match := mem.As[seal.Match](roots[i].At)
	match.ShowNumbers(func(uintptr) bool { return false })
	w.walk(roots, tables, true)
	type span struct{ start, end uintptr }
	var spans []span
	for _, b := range w.blocks {
		if b.Role == uint8(wire.AsRoot) || b.Role == uint8(wire.AsData) || b.Role == sharedData {
			spans = append(spans, span{uintptr(b.At), uintptr(b.At) + uintptr(b.Count*b.Plan.Size)})
		}
	}
	w.release()
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(spans); i++ { // so that the last span before an address tells of all that start before it
		spans[i].end = max(spans[i].end, spans[i-1].end)
	}
	match.ShowNumbers(func(address uintptr) bool {
		after := sort.Search(len(spans), func(i int) bool { return spans[i].start > address })
		return after > 0 && address < spans[after-1].end
	})
	return func() { match.ShowNumbers(nil) }
}
