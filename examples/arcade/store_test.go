package main

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"testing"
)

// fakeVolume is full while its err is set.
type fakeVolume struct {
	mu    sync.Mutex
	files map[string][]byte
	err   error
}

func (v *fakeVolume) read(name string) ([]byte, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if data, ok := v.files[name]; ok {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func (v *fakeVolume) write(name string, data []byte) error { return v.extend(name, 0, data) }

func (v *fakeVolume) extend(name string, offset int, data []byte) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.err == nil {
		v.files[name] = slices.Concat(v.files[name][:offset], data)
	}
	return v.err
}

func (v *fakeVolume) remove(name string) error            { delete(v.files, name); return nil }
func (v *fakeVolume) names() ([]string, error)            { return slices.Collect(maps.Keys(v.files)), nil }
func (*fakeVolume) export(string, []byte) (string, error) { return "", nil }

func newFakeVolume() *fakeVolume { return &fakeVolume{files: map[string][]byte{}} }

// appOn is the arcade as it starts, with no window.
func appOn(v volume) *app {
	a := &app{screen: &menu{}, store: newStore(v, false), matchSeconds: 1}
	a.loadProfile()
	return a
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAFileThatIsNotStoredStaysInMemory(t *testing.T) {
	v := newFakeVolume()
	s := newStore(v, false)
	v.err = errStorageFull
	if err := s.write("a", []byte("one")); !errors.Is(err, errStorageFull) || !s.unsaved("a") {
		t.Fatalf("the write gave %v", err)
	}
	if data, names := must(s.read("a")), must(s.names()); string(data) != "one" || !slices.Equal(names, []string{"a"}) {
		t.Errorf("the store has %q in %v", data, names)
	}
	v.err = nil
	if err := s.write("a", []byte("two")); err != nil || s.unsaved("a") || string(must(s.read("a"))) != "two" {
		t.Errorf("with room again, the write gave %v", err)
	}
}

func TestARecordingIsStoredAsItGrowsAndNeverWithAGap(t *testing.T) {
	for _, slow := range []bool{false, true} {
		v := newFakeVolume()
		s := newStore(v, slow)
		r := s.record("r")
		add := func(text string, err error) {
			v.err = err
			must(r.Write([]byte(text)))
			s.flushes.Wait()
		}
		add("a", nil)
		add("b", nil)
		add("c", errStorageFull)
		add("d", nil)
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		s.flushes.Wait()
		if stored, whole := string(v.files["r"]), string(must(s.read("r"))); stored != "ab" || whole != "abcd" || !s.unsaved("r") {
			t.Errorf("the volume has %q, and the store %q", stored, whole)
		}
		if first, second := s.takeFailure(), s.takeFailure(); !errors.Is(first, errStorageFull) || second != nil {
			t.Errorf("the failures are %v and %v", first, second)
		}
	}
}

func TestAFinishedRecordingLeavesMemory(t *testing.T) {
	s := newStore(newFakeVolume(), true)
	r := s.record("r")
	for range 1000 {
		must(r.Write([]byte("x")))
	}
	err := r.Close()
	s.flushes.Wait()
	if data := must(s.read("r")); err != nil || len(data) != 1000 || len(s.memory) > 0 {
		t.Errorf("%v; %d bytes are stored, and %d files are in memory", err, len(data), len(s.memory))
	}
}

func TestTheProfileSurvivesARestart(t *testing.T) {
	v := newFakeVolume()
	a := appOn(v)
	a.me = profile{"Zoë", 5}
	a.saveProfile()
	if again := appOn(v).me; again != a.me {
		t.Errorf("it is %v", again)
	}
}
