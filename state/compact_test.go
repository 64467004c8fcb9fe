package state_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/state"
)

type (
	gamepad struct {
		Heading       uint16
		thrust, brake uint8
		Local         int `lockstep:"-"`
	}
	marchOrder struct{ x, y int }
	orderSheet struct {
		urgent bool
		units  []int32
		angle  float32
		note   string
		then   *orderSheet
		orders []any
		stock  map[any]uint64
		price  big.Int
		spin   [2]complex64
	}
)

func compactSchema[T any](t testing.TB, rules ...state.Rule) *state.Schema[T] {
	t.Helper()
	schema, err := state.NewSchema[T](rules...)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func recodeCompact[T any](t testing.TB, v T, rules ...state.Rule) (out *T, data []byte) {
	t.Helper()
	schema, out := compactSchema[T](t, rules...), new(T)
	data, err := schema.AppendCompact(nil, &v)
	if err = errors.Join(err, schema.UnmarshalCompact(data, out)); err != nil {
		t.Fatal(err)
	}
	return out, data
}

func pinCompact[T any](t *testing.T, v T, want string) {
	t.Helper()
	out, data := recodeCompact(t, v, state.Register[marchOrder]("m"))
	if hex.EncodeToString(data) != strings.ReplaceAll(want, " ", "") || !reflect.DeepEqual(*out, v) {
		t.Errorf("%#v gave % x, which reads as %#v; want %s", v, data, *out, want)
	}
}

func TestCompactBytesAreAStoredFormat(t *testing.T) {
	pinCompact(t, gamepad{Heading: 0x1234, thrust: 5, brake: 6}, "3412 05 06")
	pinCompact(t, []marchOrder(nil), "00")
	pinCompact(t, []marchOrder{}, "01")
	pinCompact(t, []marchOrder{{1, -1}, {64, 0}}, "03 02 01 8001 00")
	pinCompact(t, []any{marchOrder{1, 2}, nil, marchOrder{3, 4}}, "04 01016d 0204 00 02 0608")
	pinCompact(t, map[string]bool{"b": true, "a": false}, "03 0161 00 0162 01")
	pinCompact(t, new(float32(1)), "01 0000803f")
	pinCompact(t, struct{}{}, "")
}

func fullSheet() orderSheet {
	return orderSheet{
		urgent: true, units: []int32{-1, 7}, angle: 0.5, note: "né", then: &orderSheet{note: "next"},
		orders: []any{marchOrder{1, 2}, &marchOrder{3, 4}, "halt", []any{1.5}},
		stock:  map[any]uint64{"wood": 1, 3: math.MaxUint64, marchOrder{}: 2}, price: *big.NewInt(-99), spin: [2]complex64{1i},
	}
}

func TestCompactKeepsEveryKindOfValue(t *testing.T) {
	sheet := fullSheet()
	out, data := recodeCompact(t, sheet)
	if diff := compactSchema[orderSheet](t).Diff(&sheet, out, 5); !diff.Empty() || len(data) > 200 {
		t.Errorf("%d bytes, differing in:\n%s", len(data), diff)
	}
	const oddNaN = 0xfff8_0000_0000_0123
	if nan, _ := recodeCompact(t, math.Float64frombits(oddNaN)); math.Float64bits(*nan) != oddNaN {
		t.Errorf("a NaN became %x", math.Float64bits(*nan))
	}
}

var marchTable = []marchOrder{{1, 1}, {2, 2}}

func TestCompactKeepsTheShapeOfAGraph(t *testing.T) {
	ring := &orderSheet{}
	ring.then = ring
	if out, _ := recodeCompact(t, ring); (*out).then != *out {
		t.Error("a cycle was lost")
	}
	list := []int{1, 2, 3}
	if out, _ := recodeCompact(t, [2][]int{list, list[1:]}); &out[0][1] != &out[1][0] {
		t.Error("an overlap was lost")
	}
	if out, _ := recodeCompact(t, &marchTable[1], state.Shared("table", &marchTable)); *out != &marchTable[1] {
		t.Error("a reference to a shared table became a copy")
	}
	type lookalike struct {
		first [4]byte
		Rest  []int
	}
	if out, _ := recodeCompact(t, lookalike{first: [4]byte([]byte("LSST"))}); string(out.first[:]) != "LSST" {
		t.Error("a value that starts as Marshal's output does was misread")
	}
	type fork struct{ left, right *fork }
	var tip *fork
	for range 30 {
		tip = &fork{tip, tip}
	}
	if _, data := recodeCompact(t, tip); len(data) > 1000 {
		t.Errorf("30 nodes took %d bytes", len(data))
	}
	callback := []func(){func() {}}
	if _, err := compactSchema[[]func()](t).AppendCompact(nil, &callback); !errors.Is(err, state.ErrNotEncodable) {
		t.Errorf("a callback gave %v", err)
	}
}

func refuseCompact[T any](t *testing.T, data, want string) {
	t.Helper()
	var out T
	raw, _ := hex.DecodeString(data)
	if err := compactSchema[T](t).UnmarshalCompact(raw, &out); err == nil || !strings.Contains(err.Error(), want) || !reflect.ValueOf(&out).Elem().IsZero() {
		t.Errorf("%s as a %T gave %v and %v; want %q", data, out, out, err, want)
	}
}

func TestCompactRefusesBadData(t *testing.T) {
	type chain *chain
	refuseCompact[gamepad](t, "010203", "ends early")
	refuseCompact[gamepad](t, "0102030405", "after its end")
	refuseCompact[bool](t, "02", "not written as")
	refuseCompact[int](t, "8000", "not written as")
	refuseCompact[map[uint8]bool](t, "0302000100", "not written as")
	refuseCompact[[]struct{}](t, "ffffffff0f", "more memory")
	refuseCompact[[]any](t, "02010178", "state.Register")
	refuseCompact[[]error](t, "020103696e7400", "cannot stand in")
	refuseCompact[chain](t, strings.Repeat("01", 100), "more than 32 deep")
}

func TestCompactAllocatesNothingForFlatTypes(t *testing.T) {
	type flat struct {
		Pad  gamepad
		aim  marchOrder
		Axes [2]float64
	}
	schema, v, data := compactSchema[flat](t), &flat{aim: marchOrder{300, -2}}, make([]byte, 0, 64)
	if allocations := testing.AllocsPerRun(10, func() {
		data, _ = schema.AppendCompact(data[:0], v)
		_ = schema.UnmarshalCompact(data, v)
	}); allocations != 0 || v.aim.x != 300 {
		t.Errorf("%v allocations, giving %v", allocations, v)
	}
}

func FuzzUnmarshalCompact(f *testing.F) {
	_, data := recodeCompact(f, fullSheet())
	f.Add(data)
	schema := compactSchema[orderSheet](f)
	f.Fuzz(func(t *testing.T, data []byte) {
		var sheet orderSheet
		if schema.UnmarshalCompact(data, &sheet) != nil || bytes.HasPrefix(data, []byte("LSST")) {
			return
		}
		if again, err := schema.AppendCompact(nil, &sheet); err != nil || !bytes.Equal(again, data) {
			t.Errorf("%x was accepted, and is written as %x, %v", data, again, err)
		}
	})
}
