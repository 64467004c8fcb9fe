package inspect

import (
	"slices"

	"github.com/lockstep/lockstep/state/internal/wire"
)

func (d *differ) entries() {
	inA, tiesA, sizeA := d.a.listEntries(d.current.a)
	inB, tiesB, sizeB := d.b.listEntries(d.current.b)
	if d.a.Blocks[d.current.a].Stride() == 0 {
		d.lengths(sizeA, sizeB)
		return
	}
	d.matchEntries(inA, inB)
	d.ties(tiesA, tiesB)
}

func (d *differ) matchEntries(inA, inB []entry) {
	byStep := make(map[string][]int, len(inB))
	for i, e := range inB {
		byStep[e.step] = append(byStep[e.step], i)
	}
	var onlyA, onlyB []entry
	taken := make([]bool, len(inB))
	for _, e := range inA {
		if same := byStep[e.step]; len(same) > 0 {
			byStep[e.step], taken[same[0]] = same[1:], true
			d.entry(e, inB[same[0]])
		} else {
			onlyA = append(onlyA, e)
		}
	}
	for i, e := range inB {
		if !taken[i] {
			onlyB = append(onlyB, e)
		}
	}
	for _, e := range onlyA {
		if i := d.likest(e, onlyB, len(onlyA)); i >= 0 {
			d.entry(e, onlyB[i])
			onlyB = slices.Delete(onlyB, i, i+1)
		} else {
			d.removed(step{text: e.step}, e.value)
		}
	}
	for _, e := range onlyB {
		d.added(step{text: e.step}, e.value)
	}
}

func (d *differ) entry(a, b entry) {
	d.push(step{text: a.step})
	d.value(a.value, b.value)
	d.valueAt(step{text: wire.KeyItself}, a.key, b.key)
	d.pop()
}

// Looking for look-alikes takes quadratic time.
const maxLookAlikes = 256

// likest finds the entry whose key is most like e's, for keys that point to objects with no other path.
// In a set of bullets, that turns one removed and one added bullet into the field that differs.
func (d *differ) likest(e entry, candidates []entry, unmatched int) int {
	a := d.a.ownedPointee(e.key)
	if a == nil || max(unmatched, len(candidates)) > maxLookAlikes {
		return -1
	}
	best, bestScore := -1, len(a)/2-1
	for i, c := range candidates {
		b, score := d.b.ownedPointee(c.key), 0
		for j := range min(len(a), len(b)) {
			if a[j] == b[j] {
				score++
			}
		}
		if b != nil && score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// ownedPointee returns the record that a key points to, if the key is that object's home.
func (h *homes) ownedPointee(key wire.Value) []byte {
	if key.Type.Kind != wire.Pointer && key.Type.Kind != wire.Interface || !h.isOwner(key) || h.Blocks[h.target(key)].Role != wire.AsData {
		return nil
	}
	b := &h.Blocks[h.target(key)]
	return h.Records[b.Start:][:b.Size()]
}

func (d *differ) ties(a, b []string) {
	surplus := map[string]int{}
	for _, tie := range a {
		surplus[tie]++
	}
	for _, tie := range b {
		surplus[tie]--
	}
	d.push(step{text: tiedStep})
	for _, tie := range slices.Concat(a, b) {
		if surplus[tie] > 0 {
			surplus[tie]--
			d.report(tie, "", "")
		} else if surplus[tie] < 0 {
			surplus[tie]++
			d.report("", tie, "")
		}
	}
	d.pop()
}
