package shrink

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// A walker on a line must touch -6, and then 9. Capitals do what small letters do, and the second player does nothing.
func walk(frames []track.Frame) (keys []uint64, length int) {
	at, hasKey := 0, 0
	for i, f := range frames {
		keys = append(keys, uint64(2*at+hasKey))
		if at += map[string]int{"l": -1, "r": 1}[strings.ToLower(inputAt(f, 0))]; at == -6 {
			hasKey = 1
		} else if at == 9 && hasKey == 1 {
			return keys, i + 1
		}
	}
	return keys, 0
}

func TestAWanderingMatchBecomesTheShortest(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		var frames []track.Frame
		for length := 0; length == 0; _, length = walk(frames) {
			frames = nil
			for range 3000 {
				frames = append(frames, track.Frame{Inputs: []string{[]string{"l", "L", "r", "R", ""}[r.IntN(5)], "x"}, Missed: lockstep.Slots(r.IntN(2) * 2)})
			}
		}
		_, length := walk(frames)
		got := ""
		for _, f := range Match(Game{
			Setup: lockstep.Setup{Players: 2}, Spent: func() bool { return false },
			Test: func(frames []track.Frame) int { _, length := walk(frames); return length },
			Keys: func(frames []track.Frame) [][]uint64 { keys, _ := walk(frames); return [][]uint64{keys} },
			Simpler: func(in string) []string {
				if lower := strings.ToLower(in); lower != in {
					return []string{lower}
				}
				return nil
			},
		}, frames[:length]) {
			if got += strings.Join(f.Inputs, ""); track.HasEvents(f) || inputAt(f, 0) == "" {
				got += "?"
			}
		}
		if want := strings.Repeat("l", 6) + strings.Repeat("r", 15); got != want {
			t.Fatalf("seed %d: from %d ticks to %s", seed, length, got)
		}
	}
}
