package why

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSmallestFindsExactlyTheGuilty(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		all := dice.Perm(1 + dice.IntN(200))
		guilty := dice.Perm(len(all))[:1+dice.IntN(min(3, len(all)))]
		tries := 0
		holds := func(set []int) bool {
			tries++
			return len(without(guilty, set)) == 0
		}
		misses := func(set []int) bool { return holds(set) && (len(guilty) == 1 || dice.IntN(4) > 0) }
		got := smallest(all, misses, holds)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(guilty))) {
			t.Fatalf("got %v, want %v", got, guilty)
		}
		if len(guilty) == 1 && tries > 9 {
			t.Fatalf("%d tries for one among %d", tries, len(all))
		}
	}
}
