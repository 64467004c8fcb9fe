package state_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state"
)

type withLibraries struct {
	Face    *texture
	Columns *columns
	Stored  *stored
}

func TestHandlesAndUntypedPointersKeepTheirBytes(t *testing.T) {
	const name, checksum = "testdata/libraries.bin", uint64(0x5ea32f10db5c5fde)
	sprites := map[string]*texture{"imp": newTexture(), "orc": newTexture()}
	s := schemaOf[withLibraries](t, state.Handles("sprites", &sprites), state.Shared("spots", &sharedSpots), state.Pointees("components", func(s *store) []any { return slices.Clip(s.typed()) }))
	v := &withLibraries{sprites["imp"], newColumns(), newStored()}
	data := storedSave(t, name, s, v)
	if s.Checksum(v) != checksum || !bytes.Equal(marshal(t, s, v), data) {
		t.Errorf("the checksum is %#x, or the encoding has changed", s.Checksum(v))
	}
	id := xxh3.HashString(`sprites["imp"]`) >> 3
	if words := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, 1<<30+uint32(id>>31)), uint32(id)&(1<<31-1)); !bytes.Contains(data, words) {
		t.Error("the handle is not stored as the manual says")
	}
	var loaded withLibraries
	if err := s.Unmarshal(data, &loaded); err != nil {
		t.Fatal(err)
	}
	if loaded.Face != sprites["imp"] || *(*int)(loaded.Columns.Raw["last"]) != 7 || (*spot)(loaded.Stored.Store.spots[1]).X != 2 {
		t.Error("the stored state loads as something else")
	}
}

func TestTheVersionIsALabel(t *testing.T) {
	s, v := schemaOf[int64](t), new(int64(7))
	data, err := s.MarshalVersion(v, "1.2")
	if err != nil || !bytes.Contains(data, appendLabel(nil, "version/1", []byte("\x031.2"))) {
		t.Errorf("got %q, %v", data, err)
	}
}
