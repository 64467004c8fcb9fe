package state_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state"
)

func TestLoadKeepsSlicesThatShareMemory(t *testing.T) {
	type world struct {
		live, front, back []int
		pool              [6]int
		window            *[2]int
	}
	w, buffer := &world{pool: [6]int{1, 2, 3}}, []int{1, 2, 3, 4, 5}
	w.live, w.front, w.back, w.window = w.pool[:0], buffer[:3], buffer[2:], (*[2]int)(buffer[3:])
	loaded := reloaded(t, schemaOf[world](t), w)
	loaded.live, loaded.front = append(loaded.live, 7), append(loaded.front, 8)
	if loaded.pool[0] != 7 || loaded.back[1] != 8 || loaded.window[0] != 8 {
		t.Errorf("appends did not reach the shared memory: %+v", loaded)
	}
}

func TestLoadKeepsTheRoomThatNewMade(t *testing.T) {
	type level struct{ bullets, sparks []int }
	type world struct{ level *level }
	fresh := func() *world { return &world{&level{make([]int, 0, 100), make([]int, 0, 50)}} }
	s, w, loaded := schemaOf[world](t), fresh(), fresh()
	w.level.bullets = append(w.level.bullets, 1)
	if err := s.Unmarshal(marshal(t, s, w), loaded); err != nil {
		t.Fatal(err)
	}
	if cap(loaded.level.bullets) != 100 || cap(loaded.level.sparks) != 50 {
		t.Errorf("capacities %d and %d", cap(loaded.level.bullets), cap(loaded.level.sparks))
	}
}

func TestRootInsideItsOwnStateIsRefused(t *testing.T) {
	type part struct{ siblings []part }
	parts := make([]part, 2)
	parts[1].siblings = parts
	if _, err := schemaOf[part](t).Marshal(&parts[1]); err == nil || !strings.Contains(err.Error(), "outermost") {
		t.Errorf("Marshal: %v", err)
	}
}

func loadAs[T any](t *testing.T, data []byte) error { return schemaOf[T](t).Unmarshal(data, new(T)) }

func TestWrongLayoutNamesTheField(t *testing.T) {
	type army[U any] struct{ units map[int][]U }
	type unit struct{ hp, mana int32 }
	data := marshal(t, schemaOf[army[unit]](t), &army[unit]{})
	for want, err := range map[string]error{
		"units[…][…].hp: the data has int32 here, and this build has float32": loadAs[army[struct{ hp, mana float32 }]](t, data),
		"units[…][…].mana: the data has this field":                           loadAs[army[struct{ hp int32 }]](t, data),
		"units[…][…].xp: this build has this field":                           loadAs[army[struct{ hp, mana, xp int32 }]](t, data),
		"units[…][…].mana: the fields are in another order":                   loadAs[army[struct{ mana, hp int32 }]](t, data),
		"format version 9": loadAs[int](t, []byte("LSST\x09L")),
		"do not start as":  loadAs[int](t, nil),
		"is a capture":     loadAs[int](t, schemaOf[int](t).Capture(new(1)).Bytes()),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestIntTooWideForThisCPUIsRefused(t *testing.T) {
	data := marshal(t, schemaOf[struct{ gold int64 }](t), &struct{ gold int64 }{1 << 40})
	err := loadAs[struct{ gold int }](t, data)
	if refused := err != nil && strings.Contains(err.Error(), "gold: 1099511627776 does not fit"); refused != (strconv.IntSize == 32) {
		t.Errorf("with %d-bit ints: %v", strconv.IntSize, err)
	}
}

func TestDamagedDataLeavesTheTargetAlone(t *testing.T) {
	s, target := schemaOf[battle](t), newBattle()
	data, before := marshal(t, s, target), *target
	var messages []string
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		for _, bad := range [][]byte{data[:i], flipped} {
			err := s.Unmarshal(bad, target)
			if err == nil || target.selected != before.selected || target.turn != before.turn {
				t.Fatalf("damage at byte %d: error %v", i, err)
			}
			messages = append(messages, err.Error())
		}
	}
	for _, want := range []string{"units[1].pos.Y: the data ends here", "units[1].goal: it refers to the wrong thing", "does not match its checksum"} {
		if !strings.Contains(strings.Join(messages, "\n"), want) {
			t.Errorf("no error says %q", want)
		}
	}
}

// sealed gives data a valid checksum, as a forger would.
func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint64(slices.Clone(body), xxh3.Hash(body))
}

func TestSmallDataCannotAskForMuchMemory(t *testing.T) {
	type roomy struct {
		scratch [1 << 20]byte `lockstep:"-"`
	}
	data := marshal(t, schemaOf[[]struct{}](t), new(make([]struct{}, 1<<30)))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := loadAs[[]roomy](t, data)
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), "far more memory") || after.TotalAlloc-before.TotalAlloc > 10<<20 {
		t.Errorf("error %v after allocating %d bytes", err, after.TotalAlloc-before.TotalAlloc)
	}
	if _, err := schemaOf[[]roomy](t).Marshal(&[]roomy{20: {scratch: [1 << 20]byte{}}}); err == nil {
		t.Error("Marshal wrote what Unmarshal would refuse")
	}
}

type everything struct {
	graph   *graph
	tenants *tenants
}

func newEverything() *everything {
	e := &everything{randomGraph(11), newTenants()}
	e.tenants.step()
	return e
}

var update = flag.Bool("update", false, "write the stored files of a new format version")

// Run on other CPUs, this shows that they write and read the same bytes.
func TestStoredFormatNeverChanges(t *testing.T) {
	const name, checksum = "testdata/version1.bin", uint64(0x366c00e03858e065)
	s, e := schemaOf[everything](t), newEverything()
	stored := storedSave(t, name, s, e)
	if s.Checksum(e) != checksum || !bytes.Equal(marshal(t, s, e), stored) {
		t.Errorf("the checksum is %#x, or the encoding has changed", s.Checksum(e))
	}
	var loaded everything
	if err := s.Unmarshal(stored, &loaded); err != nil {
		t.Fatal(err)
	}
	if describe(loaded.graph) != describe(e.graph) || loaded.tenants.step() != e.tenants.step() {
		t.Error("the stored state loads as something else")
	}
}

func FuzzUnmarshal(f *testing.F) {
	s := schemaOf[everything](f)
	valid := s.Capture(newEverything())
	for _, e := range []*everything{newEverything(), {graph: randomGraph(1)}, {graph: randomGraph(2)}, {tenants: &tenants{}}} {
		data := marshal(f, s, e)
		f.Add(data[:len(data)-8])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		data := sealed(body)
		if capture, err := state.ParseCapture(data); err == nil {
			capture.Diff(valid, 10)
			valid.Diff(capture, 10)
			if err := capture.Dump(io.Discard); err != nil {
				t.Fatal(err)
			}
		}
		var e everything
		if err := s.Unmarshal(data, &e); err != nil {
			if e != (everything{}) {
				t.Fatalf("the target was changed, with the error %v", err)
			}
			return
		}
		// A value of the wrong type anywhere would crash one of these.
		s.Checksum(&e)
		saved(t, &e).Restore()
	})
}

// storedSave reads a save from testdata, after writing it under -update.
func storedSave[T any](t *testing.T, name string, s *state.Schema[T], v *T) []byte {
	t.Helper()
	if *update {
		if err := os.WriteFile(name, marshal(t, s, v), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return stored
}
