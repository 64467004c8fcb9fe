package spy

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
)

// tree is a copy of a value and what it points to, which another run or process can be given.
type tree struct {
	Bits  uint64 `json:",omitempty"` // a number, or 1 for a reference that is not nil
	Bytes []byte `json:",omitempty"` // a string, a slice of bytes, or the name of the type in an interface
	Parts []tree `json:",omitempty"`
}

const (
	maxTreeParts = 1 << 16
	maxTreeDepth = 12
)

// copier makes trees within the limits.
type copier struct {
	parts int
	cut   bool // something was left out
	seen  map[uintptr]reflect.Type
}

func mix(hash, bits uint64) uint64 {
	hash = (hash ^ bits) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29 + 1
}

func mixBytes[S string | []byte](hash uint64, data S) uint64 {
	for i := range len(data) {
		hash = mix(hash, uint64(data[i]))
	}
	return hash
}

func (t *tree) hash() uint64 {
	hash := mixBytes(mix(0, t.Bits), t.Bytes)
	for i := range t.Parts {
		hash = mix(hash, t.Parts[i].hash())
	}
	return hash
}

// isSealed reports whether a type belongs to the process: locks, file descriptors, types and zones must not be copied.
func isSealed(t reflect.Type) bool {
	path := t.PkgPath()
	return t.Kind() == reflect.Struct && (path == "sync" || path == "reflect" && t.Name() != "StructField" && t.Name() != "Method" ||
		strings.HasPrefix(path, "internal/") || path == "time" && t.Name() == "Location")
}

// bitsOf returns a number's bits, the same on every CPU.
func bitsOf(v reflect.Value) (bits uint64, isNumber bool) {
	switch {
	case v.CanInt():
		return uint64(v.Int()), true
	case v.CanUint():
		return v.Uint(), true
	case v.CanFloat():
		return math.Float64bits(v.Float()), true
	case v.Kind() == reflect.Bool && v.Bool():
		return 1, true
	}
	return 0, v.Kind() == reflect.Bool
}

// settable returns a value that has an address, and that reflection may read and write whatever its name.
func settable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	held := reflect.New(v.Type()).Elem()
	held.Set(v)
	return held
}

func (c *copier) copy(v reflect.Value, depth int) (t tree) {
	if c.parts++; c.parts > maxTreeParts || depth > maxTreeDepth {
		c.cut = true
		return t
	}
	if bits, isNumber := bitsOf(v); isNumber {
		return tree{Bits: bits}
	}
	switch v = settable(v); v.Kind() {
	case reflect.Complex64, reflect.Complex128:
		t.Parts = []tree{{Bits: math.Float64bits(real(v.Complex()))}, {Bits: math.Float64bits(imag(v.Complex()))}}
	case reflect.String:
		t.Bytes = []byte(v.String())
	case reflect.Struct:
		for i := 0; i < v.NumField() && !isSealed(v.Type()); i++ {
			t.Parts = append(t.Parts, c.copy(v.Field(i), depth))
		}
	case reflect.Array:
		t.Parts = c.elements(v, depth)
	default:
		if !v.IsNil() {
			t = c.referent(v, depth+1)
			t.Bits = 1
		}
	}
	c.parts += len(t.Bytes) / 16
	return t
}

func (c *copier) referent(v reflect.Value, depth int) (t tree) {
	switch v.Kind() {
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 && v.Len() < 16*maxTreeParts {
			return tree{Bytes: slices.Clone(v.Bytes())}
		}
		t.Parts = c.elements(v, depth)
	case reflect.Interface:
		t.Bytes, t.Parts = []byte(v.Elem().Type().String()), []tree{c.copy(v.Elem(), depth)}
	case reflect.Pointer:
		if c.seen == nil {
			c.seen = map[uintptr]reflect.Type{}
		}
		if c.seen[v.Pointer()] != v.Type() {
			c.seen[v.Pointer()] = v.Type()
			t.Parts = []tree{c.copy(v.Elem(), depth)}
		}
	case reflect.Map:
		t.Parts = c.entries(v, depth)
	}
	return t
}

func (c *copier) elements(v reflect.Value, depth int) (parts []tree) {
	for i := 0; i < v.Len() && c.parts <= maxTreeParts; i++ {
		parts = append(parts, c.copy(v.Index(i), depth))
	}
	c.cut = c.cut || len(parts) < v.Len()
	return parts
}

// entries gives keys and values in turn, in an order that depends only on the keys.
func (c *copier) entries(m reflect.Value, depth int) (parts []tree) {
	if m.Len() > maxTreeParts-c.parts {
		c.cut = true
		return nil
	}
	type pair struct {
		key   tree
		hash  uint64
		value reflect.Value
	}
	var pairs []pair
	for key, value := range m.Seq2() {
		own := copier{parts: c.parts}
		copied := own.copy(key, max(depth, maxTreeDepth-1))
		pairs, c.parts = append(pairs, pair{copied, copied.hash(), value}), own.parts
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.hash, b.hash) })
	for _, p := range pairs {
		parts = append(parts, p.key, c.copy(p.value, depth))
	}
	return parts
}
