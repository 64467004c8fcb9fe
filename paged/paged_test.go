package paged_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/paged"
	"github.com/lockstep/lockstep/parallel"
	"github.com/lockstep/lockstep/state"
)

type tile struct {
	Solid bool
	Heat  float32
	Owner int
}

func schemaOf[T any](t *testing.T) *state.Schema[T] {
	t.Helper()
	s, err := state.NewSchema[T]()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func Example() {
	type world struct{ ground *paged.Grid[int8] }
	w := &world{paged.NewGrid[int8](2000, 2000)}
	schema, _ := state.NewSchema[world]()
	var before state.Snapshot
	schema.Save(w, &before)

	w.ground.Set(5, 1000, 7)
	fmt.Println(w.ground.ReadRow(1000)[:8])
	before.Restore() // it looks at one page
	fmt.Println(w.ground.At(5, 1000))
	// Output:
	// [0 0 0 0 0 7 0 0]
	// 0
}

func TestChecksumFollowsTheSpecification(t *testing.T) {
	le, a := binary.LittleEndian, paged.NewArray[tile](150)
	s := schemaOf[paged.Array[tile]](t)
	s.Checksum(a)
	a.Set(149, tile{true, float32(math.Copysign(math.NaN(), -1)), -2})

	// A tile stores 13 bytes, so a page has 64.
	records := slices.Concat(make([]byte, 149*13), le.AppendUint64(le.AppendUint32([]byte{1}, 0x7fc00000), math.MaxUint64-1))
	var sum uint64
	for page, bytes := range slices.Collect(slices.Chunk(records, 64*13)) {
		sum += xxh3.HashSeed(bytes, uint64(page))
	}
	stream := append(le.AppendUint64(le.AppendUint32([]byte{1, 0, 0, 0, 2, 0, 0, 0}, 150), sum), 0)
	if got, want := s.Checksum(a), xxh3.Hash(le.AppendUint64(nil, xxh3.Hash(stream))); got != want {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestAGridIsSavedLoadedAndCompared(t *testing.T) {
	type world struct {
		Ground, Same *paged.Grid[tile]
		Empty        *paged.Array[tile]
		Zero         paged.Array[tile]
	}
	s, w, loaded := schemaOf[world](t), &world{Ground: paged.NewGrid[tile](30, 20), Empty: paged.NewArray[tile](0)}, new(world)
	w.Same = w.Ground
	w.Ground.WriteRow(3)[4].Owner = 9
	data, err := s.Marshal(w)
	if err == nil {
		err = s.Unmarshal(data, loaded)
	}
	if err != nil || s.Checksum(loaded) != s.Checksum(w) || loaded.Same != loaded.Ground || loaded.Ground.At(4, 3).Owner != 9 || loaded.Ground.Height() != 20 {
		t.Fatalf("%v: loaded %v", err, loaded.Ground)
	}
	sum := s.Checksum(loaded)
	loaded.Ground.Edit(29, 19).Heat = 1
	if diff := s.Diff(w, loaded, 5).Differences; s.Checksum(loaded) == sum || len(diff) != 1 || diff[0].Path != "Ground.cells[599].Heat" {
		t.Errorf("a write after the load shows as %v", diff)
	}
}

// A write that goes round the array is the proof that a page was not read.
func TestOnlyWrittenPagesAreRead(t *testing.T) {
	s, a := schemaOf[paged.Array[int32]](t), paged.NewArray[int32](100_000)
	var snapshot state.Snapshot
	h := toolbox.Of(s).NewHistory()
	h.Insert(0, a)
	s.Save(a, &snapshot)
	sum := s.Checksum(a)
	a.Read(0, a.Len())[90_000] = 1
	for _, restore := range []func(){snapshot.Restore, func() { h.Restore(0) }} {
		a.Set(5, 1)
		if restore(); a.At(5) != 0 || a.At(90_000) != 1 || s.Checksum(a) != sum {
			t.Errorf("the cells are %d and %d", a.At(5), a.At(90_000))
		}
	}
	if toolbox.Of(s).FindStrayWrite(a) == nil {
		t.Error("the write is not found")
	}
}

func TestWorkersMayWriteToOnePage(t *testing.T) {
	s, a := schemaOf[paged.Array[uint8]](t), paged.NewArray[uint8](70_000)
	for round := range 20 {
		s.Checksum(a)
		parallel.For(parallel.Loop{Items: 64, ChunkSize: 4}, func(c parallel.Chunk) {
			for i := c.Start; i < c.End; i++ {
				a.Set(i*(1+round*50), uint8(round+1))
			}
		})
		if s.Checksum(a) != schemaOf[paged.Array[uint8]](t).Checksum(a) {
			t.Fatalf("round %d: a write was lost", round)
		}
	}
}

func TestMisuseSaysWhatToDo(t *testing.T) {
	g := paged.NewGrid[tile](3, 2)
	for want, misuse := range map[string]func(){
		"cannot hold a string":         func() { paged.NewArray[struct{ Names [2]string }](1) },
		"holds nothing":                func() { paged.NewArray[struct{}](1) },
		"cannot be -1 cells":           func() { paged.NewArray[tile](-1) },
		"cannot be 4294967296 cells":   func() { paged.NewGrid[uint8](1<<16, 1<<16) },
		"a grid of -2 by -2":           func() { paged.NewGrid[tile](-2, -2) },
		"3, 0 is outside a grid of 3":  func() { g.At(3, 0) },
		"0, -1 is outside a grid of 3": func() { g.WriteRow(-1) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want %s", got, want)
				}
			}()
			misuse()
		}()
	}
}
