package splice

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEditsMatchAPlainSlice(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var list List[uint64]
	for round := range 3000 {
		var edits []Edit
		var want []uint64
		gaps, rarity := map[int]bool{}, 2+r.IntN(60)
		for at := range len(list.Items()) + 1 {
			for r.IntN(rarity) == 0 && len(want) < 300 {
				gaps[len(want)] = true
				edits, want = append(edits, Edit{int32(at), 1}), append(want, r.Uint64())
			}
			if at < len(list.Items()) && r.IntN(rarity) == 0 {
				edits = append(edits, Edit{int32(at), -1})
			} else if at < len(list.Items()) {
				want = append(want, list.Items()[at])
			}
		}
		list.Apply(edits)
		for at := range gaps {
			list.Items()[at] = want[at]
		}
		if !slices.Equal(list.Items(), want) {
			t.Fatalf("round %d: the list is %v, want %v", round, list.Items(), want)
		}
		slices.Sort(want)
		key := r.Uint64()
		if at, _ := slices.BinarySearch(want, key); Seek(want, r.IntN(at+1), key) != at {
			t.Fatalf("round %d: Seek misses index %d", round, at)
		}
	}
}

func TestTheLongestStretchStaysInPlace(t *testing.T) {
	list := Of(make([]int, 1000))
	list.Apply([]Edit{{0, 1}})
	middle := &list.Items()[500]
	if list.Apply([]Edit{{3, 1}, {5, 1}, {990, -1}}); &list.Items()[502] != middle {
		t.Error("the middle of the list was moved")
	}
}
