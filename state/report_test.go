package state_test

import (
	"errors"
	"math"
	"math/big"
	"os"
	"reflect"
	"strings"
	"testing"
	"unique"
	"unsafe"

	"github.com/lockstep/lockstep/state"
)

type soldier struct {
	pos   point
	goal  *point
	order any
}

type battle struct {
	selected *soldier
	units    []*soldier
	threat   map[*soldier]int
	loot     map[pair]string
	arrows   map[*loose]struct{}
	turn     *uint64
}

func newBattle() *battle {
	b := &battle{loot: map[pair]string{{1, "a"}: "gold"}, turn: new(uint64(math.MaxUint64))}
	b.units = []*soldier{{pos: point{1, 2}}, {order: &sprite{3}}}
	b.selected, b.units[1].goal, b.threat = b.units[0], &b.units[0].pos, map[*soldier]int{b.units[1]: 5}
	b.arrows = map[*loose]struct{}{{serial: 1}: {}}
	return b
}

func TestDiffSpeaksInTheGamesNames(t *testing.T) {
	s := schemaOf[battle](t)
	for want, change := range map[string]func(*battle){
		"selected.pos.X  1 != 1.0000001  (0x3f800000 != 0x3f800001, 1 ulp)":    func(b *battle) { b.units[0].pos.X = math.Nextafter32(1, 2) },
		"units[1].pos.Y  0 != NaN  (0x0000000000000000 != 0x7ff8000000000000)": func(b *battle) { b.units[1].pos.Y = -math.NaN() },
		"selected  units[0] != units[1]":                                       func(b *battle) { b.selected = b.units[1] },
		"units[1].goal  &units[0].pos != &units[1].pos":                        func(b *battle) { b.units[1].goal = &b.units[1].pos },
		"units[1].goal  &units[0].pos != &point{X: 1, Y: 2}":                   func(b *battle) { b.units[1].goal = &point{1, 2} },
		"units[1].order.(*sprite).frame  3 != 4":                               func(b *battle) { b.units[1].order = &sprite{4} },
		"units[1].order  &sprite{frame: 3} != int8(3)":                         func(b *battle) { b.units[1].order = int8(3) },
		"units[2]  (absent) != units[1]":                                       func(b *battle) { b.units = append(b.units, b.units[1]) },
		"threat[units[1]]  5 != 6":                                             func(b *battle) { b.threat[b.units[1]]++ },
		`loot[pair{a: 1, b: "a"}]  "gold" != (absent)`:                         func(b *battle) { clear(b.loot) },
		"*turn  18446744073709551615 != 18446744073709551614":                  func(b *battle) { *b.turn-- },
		"arrows[&loose{serial: 1, owner: nil}].(key).serial  1 != 2":           func(b *battle) { b.arrows = map[*loose]struct{}{{serial: 2}: {}} },
	} {
		b := newBattle()
		change(b)
		if got := s.Diff(newBattle(), b, 10).String(); got != want+"\n" {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestDiffCountsWhatItLeavesOut(t *testing.T) {
	a, b := make([]int, 100), make([]int, 103)
	b[7], b[8] = 1, 1
	diff := schemaOf[[]int](t).Diff(&a, &b, 3)
	if want := "[7]    0 != 1\n[8]    0 != 1\n[100]  (absent) != 0\nand 2 more\n"; diff.String() != want {
		t.Errorf("got\n%swant\n%s", diff, want)
	}
}

func TestCapturesOfDifferentBuildsCompare(t *testing.T) {
	type before struct{ hp, mana int }
	type after struct{ hp, rage int }
	sent, err := state.ParseCapture(schemaOf[before](t).Capture(&before{1, 2}).Bytes())
	if err != nil {
		t.Fatal(err)
	}
	got := sent.Diff(schemaOf[after](t).Capture(&after{3, 4}), 5).String()
	if want := "hp    1 != 3\nmana  2 != (absent)\nrage  (absent) != 4\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestDump(t *testing.T) {
	const want = `selected = units[0]
len(units) = 2
units[0].pos.X = 1
units[0].pos.Y = 2
units[0].goal = nil
units[0].order = nil
units[1].pos.X = 0
units[1].pos.Y = 0
units[1].goal = &units[0].pos
units[1].order.(*sprite).frame = 3
len(threat) = 1
threat[units[1]] = 5
len(loot) = 1
loot[pair{a: 1, b: "a"}] = "gold"
len(arrows) = 1
arrows[&loose{serial: 1, owner: nil}] = struct {}{}
arrows[&loose{serial: 1, owner: nil}].(key).serial = 1
arrows[&loose{serial: 1, owner: nil}].(key).owner = nil
*turn = 18446744073709551615
`
	if got := dump(t, schemaOf[battle](t), newBattle()); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestDumpShowsEveryKeyAndNumberExactly(t *testing.T) {
	huge := new(big.Int).Lsh(big.NewInt(-1), 100)
	m := map[any]any{int64(math.MinInt64): *huge, true: "a\nb", 0.1: complex64(1i), [2]uint8{1, 2}: nil, nil: uintptr(7)}
	const want = `len((root)) = 5
[[2]uint8{1, 2}] = nil
[int64(-9223372036854775808)] = -1267650600228229401496703205376
[bool(true)].(string) = "a\nb"
[float64(0.1)].(complex64) = complex(0, 1)
[nil].(uintptr) = 7
`
	if got := dump(t, schemaOf[map[any]any](t), &m); got != want {
		t.Errorf("got\n%s", got)
	}
}

type haunted struct {
	units  []*callbacks
	events chan int
	raw    unsafe.Pointer
	log    *os.File
	name   unique.Handle[string]
}

type callbacks struct {
	onHit  func()
	unused func()
	held   []any
}

func TestAuditListsEachBlindSpotWithItsRule(t *testing.T) {
	hit := func() {}
	w := &haunted{
		[]*callbacks{{}, {onHit: hit}, {onHit: hit, held: []any{hit}}}, make(chan int), unsafe.Pointer(new(1)), os.Stdout, unique.Make("x"),
	}
	s := schemaOf[haunted](t)
	var got []string
	for _, u := range s.Audit(w) {
		got = append(got, strings.Join([]string{u.Path, u.Rule, strings.Repeat("*", u.Count), strings.Fields(u.Why)[1]}, " "))
	}
	want := []string{
		`events state.Skip[haunted]("events") * channel:`,
		`raw  * unsafe.Pointer:`,
		`log state.Skip[haunted]("log") * *os.File,`,
		`units[1].onHit state.Skip[callbacks]("onHit") ** callback:`,
		`units[2].held[0].(func()) state.Skip[callbacks]("held") * callback:`,
		`(root)  * holds`,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if _, err := s.Marshal(w); !errors.Is(err, state.ErrNotEncodable) || !strings.Contains(err.Error(), "events: a channel") {
		t.Errorf("Marshal: %v", err)
	}
	mended := schemaOf[haunted](t, state.Skip[haunted]("events", "raw", "log", "name"), state.Skip[callbacks]("onHit", "held"))
	if unseen := mended.Audit(w); len(unseen) > 0 {
		t.Errorf("with the rules pasted: %v", unseen)
	}
	sum := s.Checksum(w)
	if w.units[1].onHit = func() { t.Log() }; s.Checksum(w) != sum {
		t.Error("the identity of a callback is hashed")
	}
	if w.units[1].onHit = nil; s.Checksum(w) == sum {
		t.Error("a nil callback hashes like one that is set")
	}
}
