package state_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state"
)

// specified is the checksum as docs/state-format.md gives it, for a slice of flat structs.
func specified[T any](values []T) uint64 {
	stream := binary.LittleEndian.AppendUint32([]byte{1, 0, 0, 0, 2, 0, 0, 0}, uint32(len(values)))
	for _, v := range values {
		stream = appendFlat(stream, reflect.ValueOf(v))
	}
	stream = append(stream, 0) // no aliases
	var pages []byte
	for ; len(stream) >= 16384; stream = stream[16384:] {
		pages = binary.LittleEndian.AppendUint64(pages, xxh3.Hash(stream[:16384]))
	}
	return xxh3.Hash(binary.LittleEndian.AppendUint64(pages, xxh3.Hash(stream)))
}

func appendFlat(b []byte, v reflect.Value) []byte {
	var bits uint64
	size := int(v.Type().Size())
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			b = appendFlat(b, field)
		}
		return b
	case reflect.Float32:
		if bits = uint64(math.Float32bits(float32(v.Float()))); math.IsNaN(v.Float()) {
			bits = 0x7fc00000
		}
	case reflect.Float64:
		if bits = math.Float64bits(v.Float()); math.IsNaN(v.Float()) {
			bits = 0x7ff8000000000000
		}
	case reflect.Int:
		bits, size = uint64(v.Int()), 8
	default:
		bits = v.Uint()
	}
	return append(b, binary.LittleEndian.AppendUint64(nil, bits)[:size]...)
}

// checkFlat fills values with random bytes, so the padding is dirty and some floats are odd NaNs.
func checkFlat[T any](t *testing.T) {
	s, r := schemaOf[[]T](t), rand.New(rand.NewPCG(1, 2))
	size := int(reflect.TypeFor[T]().Size())
	for _, bytes := range []int{size, 127, 128, 16372, 16384, 40000, 70001} {
		for _, rareNaNs := range []bool{false, true} {
			values := make([]T, max(1, bytes/size))
			raw := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*size)
			for i := range raw {
				if raw[i] = byte(r.Uint32()); rareNaNs {
					raw[i] &= 0x3f
				}
			}
			for range 2 {
				copy(raw[r.IntN(len(raw)):], strings.Repeat("\xff", 24))
			}
			if got, want := s.Checksum(&values), specified(values); got != want {
				t.Errorf("%d of %T: checksum %x, want %x", len(values), values[0], got, want)
			}
			reloaded(t, s, &values)
		}
	}
}

func TestChecksumFollowsTheSpecification(t *testing.T) {
	checkFlat[uint8](t)
	checkFlat[int](t)
	checkFlat[float32](t)
	checkFlat[float64](t)
	checkFlat[struct{ x, y, z float32 }](t)
	checkFlat[struct {
		a    uint32
		x    float32
		mass float64
	}](t)
	checkFlat[struct {
		a uint8
		x float64
		b uint16
		y float32
		c uint8
	}](t)
	checkFlat[struct {
		a uint8
		b uint16
		c uint8
	}](t)
}

func TestChecksumIgnoresCapacityButNotShape(t *testing.T) {
	type world struct {
		list []int
		a, b *int
		any  any
	}
	s, shared := schemaOf[world](t), new(1)
	if s.Checksum(&world{list: append(make([]int, 0, 9), 1)}) != s.Checksum(&world{list: []int{1}}) {
		t.Error("capacity changes the checksum")
	}
	list := []int{1}
	var sums []uint64
	for _, w := range []world{
		{}, {list: []int{}}, {a: shared, b: shared}, {a: new(1), b: new(1)}, {list: list, a: &list[0]}, {list: list, a: new(1)},
		{any: int32(0)}, {any: uint32(0)}, {any: float32(0)}, {any: float32(math.Copysign(0, -1))}, {any: (*int)(nil)},
	} {
		if slices.Contains(sums, s.Checksum(&w)) {
			t.Errorf("%+v has the checksum of an earlier world", w)
		}
		sums = append(sums, s.Checksum(&w))
	}
}

func TestMapsOfEveryShapeAreIndependentOfOrder(t *testing.T) {
	type id uint32
	type world struct {
		a map[id]*int
		b map[int64]float32
		c map[string]bool
		d map[int8][]int
		e map[[2]int]int64
		f map[float64]int
	}
	build := func(order []int) *world {
		w := &world{map[id]*int{}, map[int64]float32{}, map[string]bool{}, map[int8][]int{}, map[[2]int]int64{}, map[float64]int{}}
		for _, i := range order {
			w.a[id(i*7919)], w.b[int64(i-500)<<30], w.c[strings.Repeat("k", i)] = new(i), float32(i), i%3 == 0
			w.d[int8(i)], w.e[[2]int{i, -i}] = []int{int(int8(i))}, int64(i)
			w.f[math.NaN()] = i % 5
		}
		return w
	}
	s, r := schemaOf[world](t), rand.New(rand.NewPCG(1, 2))
	a, b := build(r.Perm(1000)), build(r.Perm(1000))
	if s.Checksum(a) != s.Checksum(b) {
		t.Fatal(s.Diff(a, b, 5))
	}
	var snapshot state.Snapshot
	s.Save(a, &snapshot)
	clear(a.a)
	clear(a.f)
	a.b[1], a.c["new"] = 2, true
	snapshot.Restore()
	for _, w := range []*world{a, reloaded(t, s, a)} {
		if len(w.f) != 1000 || !reflect.DeepEqual([]any{w.a, w.b, w.c, w.d, w.e}, []any{b.a, b.b, b.c, b.d, b.e}) {
			t.Error("a map came back with other entries")
		}
	}
}

func TestTiedKeysHashAlikeAndAreRefused(t *testing.T) {
	type bullet struct{ speed *int }
	type world struct{ live, hit map[*bullet]bool }
	build := func(speeds ...int) *world {
		w := &world{map[*bullet]bool{}, map[*bullet]bool{}}
		for _, speed := range speeds {
			w.live[&bullet{&speed}] = true
		}
		return w
	}
	s := schemaOf[world](t)
	for range 50 {
		if s.Checksum(build(1, 1, 2, 2, 3)) != s.Checksum(build(3, 2, 1, 2, 1)) {
			t.Fatal("the order of tied keys changes the checksum")
		}
	}
	if diff := s.Diff(build(1, 1), build(2, 2), 5); diff.Empty() || s.Checksum(build(1, 1)) == s.Checksum(build(2, 2)) {
		t.Error("the content of tied keys is not compared")
	}
	w := build(1, 1)
	if _, err := s.Marshal(w); err == nil || !strings.Contains(err.Error(), "live: some of its keys") {
		t.Errorf("Marshal of tied keys: %v", err)
	}
	for b := range w.live {
		w.hit[b] = true
		break
	}
	reloaded(t, s, w) // the second map tells them apart
}

func TestDeepStatesNeedNoStack(t *testing.T) {
	type link struct {
		next  *link
		boxed any
		n     int32
	}
	length := 1_000_000
	if testing.Short() {
		length = 50_000
	}
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	last := &link{}
	head := last
	for i := range length {
		if head = (&link{next: head}); i%2 == 0 && i < 1000 {
			head.next, head.boxed = nil, *head.next
		}
	}
	last = head
	for range length / 2 {
		last = last.next
	}
	s := schemaOf[link](t)
	var snapshot state.Snapshot
	s.Save(head, &snapshot)
	loaded := reloaded(t, s, head)
	last.n++
	if diff := s.Diff(head, loaded, 5); len(diff.Differences) != 1 || len(diff.String()) > 300 {
		t.Errorf("diff of one deep field:\n%.1000s", diff)
	}
	if snapshot.Restore(); last.n != 0 {
		t.Error("the deep field was not restored")
	}
}
