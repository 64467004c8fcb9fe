package state_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/ordered"
)

type journal struct {
	Dice  rand.PCG
	Text  string
	Bytes []byte
	Spots ordered.Pool[spot]
	Names ordered.Map[string, *spot]
}

func newJournal() *journal {
	j := &journal{Text: strings.Repeat("é", 2500), Bytes: bytes.Repeat([]byte("a"), 5000)}
	for i := range 70 {
		j.Spots.Add(spot{X: i})
	}
	for i, name := range []string{"imp", "orc", "elf"} {
		j.Names.Set(name, &spot{Y: i})
	}
	return j
}

func TestDifferencesAreReadable(t *testing.T) {
	for want, change := range map[string]func(*journal){
		`Text  …"éééééééééééééééééééééééé"… != …"éééééééé!"  (they part at byte 3000 of 5000 and 3001)`: func(j *journal) { j.Text = j.Text[:3000] + "!" },
		`Bytes[4990]  97 != (absent)  (the first of 10 bytes that differ, of 5000 and 4990: …"aaaaaaaaaaaaaaaaaaaaaaaaaa" != …"aaaaaaaaaaaaaaaa")`: func(j *journal) {
			j.Bytes = j.Bytes[:4990]
		},
		"Bytes[7]  97 != 0": func(j *journal) { j.Bytes[7] = 0 },
		"Spots[69].Y  0 != 1\nDice.hi      0 != 1": func(j *journal) {
			j.Dice.Seed(1, 0)
			j.Spots.Get(ordered.Handle[spot]{Index: 69, Generation: 1}).Y = 1
		},
		"Spots[70].(generation)  0 != 1\nSpots[70].(status)      0 != 1": func(j *journal) { j.Spots.Add(spot{}) },
		`Names["imp"]  &spot{X: 0, Y: 0} != (absent)`:                    func(j *journal) { j.Names.Delete("imp") },
		`Names["elf"].Y  2 != 3`:                                         func(j *journal) { j.Names.Set("elf", &spot{Y: 3}) },
		`Names  "imp" != "orc"  (the keys are in another order from these on)`: func(j *journal) {
			j.Names.Delete("imp")
			j.Names.Set("imp", &spot{})
		},
	} {
		changed := newJournal()
		change(changed)
		if got := schemaOf[journal](t).Diff(newJournal(), changed, 5).String(); got != want+"\n" {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
	if got := dump(t, schemaOf[journal](t), newJournal()); !strings.Contains(got, "\nSpots[69].X = 69\n") || !strings.Contains(got, "\nNames[\"elf\"].Y = 2\n") {
		t.Errorf("the dump has other paths:\n%s", got[len(got)-500:])
	}
}

func TestALongKeyIsShortened(t *testing.T) {
	key := "<" + strings.Repeat("é", 2500) + ">"
	a, b := map[string]*spot{key: {X: 1}}, map[string]*spot{key: {X: 2}}
	got := schemaOf[map[string]*spot](t).Diff(&a, &b, 5).String()
	if len(got) > 200 || !strings.HasPrefix(got, `["<é`) || !strings.Contains(got, "é…é") || !strings.HasSuffix(got, `é>"].X  1 != 2`+"\n") {
		t.Errorf("got %s", got)
	}
}
