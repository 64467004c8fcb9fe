package state_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state"
)

type parcel struct {
	weight int16
	next   *parcel
}

type yard struct {
	x      float32
	tiles  [40]int8
	crates []parcel
	held   any
	owners map[string]uint64
	cache  int `lockstep:"-"`
}

func numbersOf(t *testing.T, reader toolbox.NumberReader, y *yard) map[string]float64 {
	t.Helper()
	schema, err := state.NewSchema[yard]()
	if err != nil {
		t.Fatal(err)
	}
	toolbox.Of(schema).Walk(reader, y)
	numbers := map[string]float64{}
	for i, number := range reader.Read(false) {
		if field := reader.Fields()[i]; number != 0 && !field.Label {
			numbers[field.Path] = number
		}
	}
	return numbers
}

func TestAStateReadsAsItsNumbers(t *testing.T) {
	y := &yard{x: 1.5, tiles: [40]int8{39: -3}, crates: []parcel{{weight: -7, next: &parcel{weight: 8}}}, held: parcel{weight: 9}, owners: map[string]uint64{"ann": 4}, cache: 5}
	y.crates[0].next.next = y.crates[0].next
	want := map[string]float64{
		".x": 1.5, ".tiles[39]": -3, ".crates": 1, ".crates[0].weight": -7, ".crates[0].next": 1, ".crates[0].next^.weight": 8, ".crates[0].next^.next": 1,
		".held.(state_test.parcel).weight": 9, ".owners": 1, `.owners["ann"]`: 1, `.owners["ann"]^`: 4,
	}
	if got := numbersOf(t, toolbox.NewNumberReader(), y); !maps.Equal(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestAReaderThatRemembersReadsAsANewOne(t *testing.T) {
	type lists struct {
		rows  [][]int32
		board *[3][8]int32
	}
	schema, err := state.NewSchema[lists]()
	if err != nil {
		t.Fatal(err)
	}
	r, reader, v, followed := rand.New(rand.NewPCG(1, 1)), toolbox.NewNumberReader(), &lists{rows: make([][]int32, 3)}, map[string]float64{}
	for range 2000 {
		switch row := &v.rows[r.IntN(3)]; r.IntN(6) {
		case 0:
			*row = (*row)[:r.IntN(len(*row)+1)]
		case 1, 2:
			*row = append(*row, r.Int32N(3))
		case 3:
			v.board = []*[3][8]int32{nil, {}}[r.IntN(2)]
		case 4:
			if v.board != nil {
				v.board[r.IntN(3)][r.IntN(8)]++
			}
		}
		toolbox.Of(schema).Walk(reader, v)
		numbers := reader.Read(r.IntN(8) == 0)
		for _, i := range reader.Changed() {
			followed[reader.Fields()[i].Path] = numbers[i]
		}
		fresh, want := toolbox.NewNumberReader(), map[string]float64{}
		toolbox.Of(schema).Walk(fresh, v)
		for i, number := range fresh.Read(true) {
			want[fresh.Fields()[i].Path] = number
		}
		for _, m := range []map[string]float64{followed, want} {
			maps.DeleteFunc(m, func(_ string, number float64) bool { return number == 0 })
		}
		if !maps.Equal(followed, want) {
			t.Fatalf("%+v reads as %v, want %v", v, followed, want)
		}
	}
}
