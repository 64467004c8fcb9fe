package state_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/state"
)

type windows struct {
	Views [][]int32
	ByKey map[int8][]int32
	Held  any
	Fixed [12]int32
	First *int32
}

func randomWindows(r *rand.Rand) *windows {
	w := &windows{ByKey: map[int8][]int32{}}
	buffers := [][]int32{make([]int32, 200), make([]int32, 9)}
	cut := func() []int32 {
		b := pick(r, buffers)
		bounds := []int{r.IntN(len(b)), r.IntN(len(b) + 1), r.IntN(len(b) + 1)}
		slices.Sort(bounds)
		return b[bounds[0]:bounds[1]:bounds[2]]
	}
	for range r.IntN(6) {
		w.Views = append(w.Views, cut())
	}
	w.Views = append(w.Views, w.Fixed[2:4:9], nil)
	w.ByKey[1], w.Held, w.First = cut(), cut(), &buffers[0][r.IntN(200)]
	return w
}

func (w *windows) grow(n int32) {
	for i := range w.Views {
		w.Views[i] = append(w.Views[i], n+int32(i))
	}
	w.ByKey[1], w.Held = append(w.ByKey[1], -n), append(w.Held.([]int32), 2*n)
}

func withCapacities[T any](t testing.TB, s *state.Schema[T], v *T) []byte {
	t.Helper()
	data, err := s.MarshalVersion(v, "")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestALoadedStateGrowsAsTheOriginalDoes(t *testing.T) {
	s := schemaOf[windows](t)
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		w, loaded := randomWindows(r), randomWindows(r)
		data := withCapacities(t, s, w)
		if err := s.Unmarshal(data, loaded); err != nil {
			t.Fatal(seed, err)
		}
		if !bytes.Equal(withCapacities(t, s, loaded), data) {
			t.Fatalf("seed %d: the loaded state saves as other bytes", seed)
		}
		for n := range int32(40) {
			w.grow(n)
			loaded.grow(n)
			if s.Checksum(w) != s.Checksum(loaded) {
				t.Fatalf("seed %d, after %d appends:\n%s", seed, n+1, s.Diff(w, loaded, 3))
			}
		}
	}
}

// withLabel replaces the empty list of labels at the end of a save.
func withLabel(data []byte, name string, numbers ...uint64) []byte {
	var payload []byte
	for _, n := range numbers {
		payload = binary.AppendUvarint(payload, n)
	}
	return sealed(appendLabel(append(slices.Clone(data[:len(data)-9]), 1), name, payload))
}

func appendLabel(b []byte, name string, payload []byte) []byte {
	label := name + " " + base64.RawStdEncoding.EncodeToString(payload)
	return append(binary.AppendUvarint(append(b, 0), uint64(len(label))), label...)
}

func TestCapacitiesAreALabelThatAnyReaderAccepts(t *testing.T) {
	s, v := schemaOf[[]int64](t), new(make([]int64, 1, 6))
	plain := marshal(t, s, v)
	if !bytes.Equal(withCapacities(t, s, v), withLabel(plain, "capacities/1", 1, 6, 0, 1, 2, 0, 0, 1, 4, 0, 0, 6)) {
		t.Error("the extension's bytes have changed")
	}
	if err := s.Unmarshal(withLabel(plain, "later/1", 1), v); err != nil {
		t.Errorf("an unknown extension: %v", err)
	}
}

func TestCapacitiesCannotAskForMuchMemory(t *testing.T) {
	s, loaded := schemaOf[[]int64](t), new(make([]int64, 0, 3))
	data := withLabel(marshal(t, s, &[]int64{7}), "capacities/1", 1, 1<<30, 0, 1, 2, 0, 0, 1, 4, 0, 0, 1<<30)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := s.Unmarshal(data, loaded)
	runtime.ReadMemStats(&after)
	if err != nil || cap(*loaded) != 3 || (*loaded)[0] != 7 || after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("error %v and capacity %d after allocating %d bytes", err, cap(*loaded), after.TotalAlloc-before.TotalAlloc)
	}
}

// Base64 hides the extensions from a fuzzer of whole files.
func FuzzExtensions(f *testing.F) {
	s := schemaOf[columns](f, state.Shared("spots", &sharedSpots))
	data := withCapacities(f, s, newColumns())
	payload := func(name string) []byte {
		_, rest, _ := bytes.Cut(data[:len(data)-8], []byte(name+" "))
		text, _, _ := bytes.Cut(rest, []byte{0})
		decoded, err := base64.RawStdEncoding.AppendDecode(nil, text)
		if err != nil {
			f.Fatal(err)
		}
		return decoded
	}
	head, _, _ := bytes.Cut(data, appendLabel(nil, "capacities/1", payload("capacities/1")))
	f.Add(payload("capacities/1"), payload("pointers/1"))
	f.Fuzz(func(t *testing.T, capacities, pointers []byte) {
		body := appendLabel(appendLabel(slices.Clone(head), "capacities/1", capacities), "pointers/1", pointers)
		var c columns
		if err := s.Unmarshal(sealed(body), &c); err != nil {
			if bytes.Equal(sealed(body), data) {
				t.Fatal(err)
			}
			return
		}
		if len(c.log) != 2 || cap(c.log) < 2 || len(c.Raw) != len(newColumns().Raw) {
			t.Fatalf("an extension changed the state: %+v", c)
		}
		saved(t, &c).Restore()
	})
}
