package seats

import (
	"strings"
	"testing"
)

func TestOnlyPossibleChangesPass(t *testing.T) {
	for name, c := range map[string]struct {
		players                       int
		present, joined, left, missed uint64
		want                          string
	}{
		"a join, a leave and a miss":   {3, 0b011, 0b100, 0b001, 0b010, ""},
		"a miss on the tick of a join": {2, 0b01, 0b10, 0, 0b10, ""},
		"the last of 64 slots":         {64, 0, 1 << 63, 0, 0, ""},
		"leaving an empty slot":        {2, 0b01, 0, 0b10, 0, "cannot leave"},
		"joining a taken slot":         {2, 0b01, 0b01, 0, 0, "cannot join"},
		"joining as another leaves":    {2, 0b01, 0b01, 0b01, 0, "cannot join"},
		"joining past the last slot":   {2, 0b01, 0b100, 0, 0, "cannot join"},
		"a miss on leaving":            {2, 0b11, 0, 0b01, 0b01, "cannot miss"},
	} {
		err := Check(c.players, c.present, c.joined, c.left, c.missed)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
