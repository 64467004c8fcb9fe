package callbacks

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/state"
)

// These need a sealed build.

func played(t testing.TB, ticks int) *lockstep.Sim[world, bool] {
	sim, err := lockstep.NewSim(Game, lockstep.Setup{})
	for i := 0; i < ticks && err == nil; i++ {
		err = sim.Step(true)
	}
	if err != nil {
		t.Fatal(err)
	}
	return sim
}

// withChecksum ends a body as an encoding does, so that a change to it gets past the first check.
func withChecksum(body []byte) []byte {
	return binary.LittleEndian.AppendUint64(slices.Clip(body), xxh3.Hash(body))
}

// renamed makes an encoding name another callback, whose name is as long.
func renamed(t *testing.T, data []byte, from, to string) []byte {
	start := bytes.Index(data, []byte("func cases/"))
	name := string(data[start : start+int(data[start-1])])
	if !strings.Contains(name, from) {
		t.Fatalf("the callback is %q", name)
	}
	hash := func(name string) []byte {
		stem := regexp.MustCompile(`#[0-9a-f]+`).ReplaceAllString(name, "")
		return binary.LittleEndian.AppendUint64(nil, xxh3.HashString(stem)|1)
	}
	other := strings.Replace(name, from, to, 1)
	return withChecksum(bytes.ReplaceAll(bytes.Replace(data[:len(data)-8], []byte(name), []byte(other), 1), hash(name), hash(other)))
}

type holder[F any] struct{ Slot F }

func encode[F any](t *testing.T, f F) []byte {
	schema, _ := state.NewSchema[holder[F]]()
	data, err := schema.Marshal(&holder[F]{f})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func adder[N int32 | int64](n N) source { return func() int64 { n++; return int64(n) } }

func one() int64 { return 1 }

func TestASaveNamesOnlyARegisteredCallbackOfTheRightShape(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"another type": {encode(t, strings.ToUpper), "is a func(string) string and not a func() int64"},
		"no such name": {renamed(t, encode[source](t, one), "callbacks.one", "callbacks.two"), "this build does not have"},
		"other layout": {renamed(t, encode(t, adder(int32(1))), "[int32]", "[int64]"), "the data has int32"},
	} {
		schema, _ := state.NewSchema[holder[source]]()
		target := holder[source]{adder(int64(40))}
		if err := schema.Unmarshal(c.data, &target); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "Slot") {
			t.Errorf("%s: %v", name, err)
		}
		if got := target.Slot(); got != 41 {
			t.Errorf("%s: the target was changed, and gives %d", name, got)
		}
	}
}

func TestADifferenceShowsACapture(t *testing.T) {
	a, b := played(t, 3), played(t, 3)
	b.State().due[4][0]()
	b.State().Results, b.State().due[5] = a.State().Results, b.State().due[5][:len(a.State().due[5])]
	if diff := a.Schema().Diff(a.State(), b.State(), 5); len(diff.Differences) != 1 || diff.Differences[0].Path != "due[4][0].bounces" {
		t.Errorf("%+v", diff)
	}
}

func TestTwoLiteralsThatLookAlikeDiffer(t *testing.T) {
	schema, _ := state.NewSchema[holder[func()]]()
	var a, b holder[func()]
	n := 0
	a.Slot = func() { n++ }
	b.Slot = func() { n-- }
	if schema.Checksum(&a) == schema.Checksum(&b) {
		t.Error("they have one checksum")
	}
}

func FuzzLoad(f *testing.F) {
	sim := played(f, 5)
	schema := sim.Schema()
	data, err := schema.Marshal(sim.State())
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data[:len(data)-8])
	f.Fuzz(func(t *testing.T, body []byte) {
		var w world
		if err := schema.Unmarshal(withChecksum(body), &w); err != nil {
			if w.sources != nil || w.due != nil || w.Results != nil {
				t.Fatalf("the target was changed, with the error %v", err)
			}
			return
		}
		// Captures of the wrong type would crash one of these.
		var snapshot state.Snapshot
		schema.Checksum(&w)
		schema.Save(&w, &snapshot)
		snapshot.Restore()
	})
}

func TestCallbacksLoadAcrossVersions(t *testing.T) {
	old := played(t, 3)
	data, err := old.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	patched, heard := Game, false
	patched.Version, patched.Migrate = "later", func(*world, *state.Old, lockstep.Setup) error {
		heard = true
		return nil
	}
	sim, err := lockstep.NewSim(patched, lockstep.Setup{})
	if err == nil {
		err = sim.Unmarshal(data)
	}
	for err == nil && sim.Tick() < 8 {
		err = sim.Step(true)
	}
	if err != nil || !heard || sim.Checksum() != played(t, 8).Checksum() {
		t.Fatalf("it plays on in another way: %v", err)
	}
	before := old.Capture()
	for _, now := range []*lockstep.Sim[world, bool]{played(t, 3), sim} {
		now.With(func(w *world) {
			if diff, _, err := now.Schema().DiffSince(before, w, 5); err != nil || diff.Empty() != (now != sim) {
				t.Errorf("at tick %d: %v\n%s", now.Tick(), err, diff)
			}
		})
	}
}
