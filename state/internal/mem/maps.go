package mem

import (
	"reflect"

	"github.com/zeebo/xxh3"
)

// MapType copies the entries of one type of map in and out. Go gives no address of a map's entries.
type MapType struct {
	id                 int
	typ                reflect.Type
	keySize, valueSize int
	shape              mapShape   // nil where only reflection will do
	Layout             *MapLayout // nil if it is not known
}

// NewMapType describes the map type t. Types used with one Arena need different, small ids.
func NewMapType(t reflect.Type, id int) *MapType {
	return &MapType{id: id, typ: t, keySize: int(t.Key().Size()), valueSize: int(t.Elem().Size()), shape: shapeOf(t), Layout: LayoutOf(t)}
}

// Entries is a copy of a map's keys and values, in no particular order.
type Entries struct {
	Len          int
	Keys, Values Ptr

	typ          *MapType
	keys, values reflect.Value
	first        int
}

// Key returns the address of key i.
func (e *Entries) Key(i int) Ptr { return Add(e.Keys, i*e.typ.keySize) }

// Value returns the address of value i.
func (e *Entries) Value(i int) Ptr { return Add(e.Values, i*e.typ.valueSize) }

// Fill makes these the only entries of the map m.
func (e *Entries) Fill(m Ptr) {
	e.typ.Reflect(m).Clear()
	e.AddTo(m)
}

// Match reports whether these are the entries of the map m, bit for bit. It only reads m, and resets scratch.
func (e *Entries) Match(m Ptr, scratch *Arena) bool {
	switch {
	case MapLen(m) != e.Len:
		return false
	case e.Len == 0:
		return true
	case e.typ.shape != nil:
		return e.typ.shape.has(m, e.Keys, e.Values, e.Len)
	}
	// Looking keys up by reflection would allocate, miss a NaN, and take -0 for 0.
	live := scratch.Read(e.typ, m)
	same := live.digest() == e.digest()
	scratch.Reset()
	return same
}

// digest does not depend on the order of the entries.
func (e *Entries) digest() (sum xxh3.Uint128) {
	for i := range e.Len {
		entry := xxh3.Hash128Seed(Bytes(e.Value(i), e.typ.valueSize), xxh3.Hash(Bytes(e.Key(i), e.typ.keySize)))
		sum.Hi, sum.Lo = sum.Hi+entry.Hi, sum.Lo+entry.Lo
	}
	return sum
}

// MapLen returns the length of the map m. Every map keeps it in the same place, whatever its type.
func MapLen(m Ptr) int { return len(*As[map[int]int](Of(&m))) }

// AddTo puts the entries into the map m.
func (e *Entries) AddTo(m Ptr) {
	if e.typ.shape != nil {
		e.typ.shape.add(m, e.Keys, e.Values, e.Len)
		return
	}
	target := e.typ.Reflect(m)
	for i := e.first; i < e.first+e.Len; i++ {
		target.SetMapIndex(e.keys.Index(i), e.values.Index(i))
	}
}

// Reflect returns the map m as a reflect.Value, without allocating.
func (t *MapType) Reflect(m Ptr) reflect.Value {
	held := reflect.Zero(t.typ).Interface()
	As[Interface](Of(&held)).Data = m
	return reflect.ValueOf(held)
}

// Arena is typed storage for copies of maps. The zero Arena is ready.
type Arena struct {
	columns []column
	iter    reflect.MapIter
}

type column struct {
	keys, values reflect.Value
	used, size   int
}

// Reset makes the storage free for reuse, and drops the references that it holds.
func (a *Arena) Reset() {
	for i := range a.columns {
		if c := &a.columns[i]; c.used > 0 {
			c.resize(c.used)
			c.keys.Clear()
			c.values.Clear()
			c.resize(c.size)
			c.used = 0
		}
	}
}

func (c *column) resize(n int) {
	c.keys.SetLen(n)
	c.values.SetLen(n)
}

// Take returns room for n entries, all zero. It stays valid until Reset.
func (a *Arena) Take(t *MapType, n int) Entries {
	if n == 0 {
		return Entries{typ: t}
	}
	for len(a.columns) <= t.id {
		a.columns = append(a.columns, column{})
	}
	c := &a.columns[t.id]
	if c.used+n > c.size {
		// The new column also has room for what the old one holds, so that the next round fits in it whole.
		c.size = c.used + n + (c.used+n)/2
		c.keys, c.values = newColumn(t.typ.Key(), c.size), newColumn(t.typ.Elem(), c.size)
	}
	first := c.used
	c.used += n
	return Entries{
		Len: n, Keys: Add(c.keys.UnsafePointer(), first*t.keySize), Values: Add(c.values.UnsafePointer(), first*t.valueSize),
		typ: t, keys: c.keys, values: c.values, first: first,
	}
}

func newColumn(t reflect.Type, n int) reflect.Value {
	column := reflect.New(reflect.SliceOf(t)).Elem()
	column.Set(reflect.MakeSlice(column.Type(), n, n))
	return column
}

// Read copies the entries of the map m.
func (a *Arena) Read(t *MapType, m Ptr) Entries {
	e := a.Take(t, MapLen(m))
	switch {
	case e.Len == 0:
	case t.shape != nil:
		t.shape.read(m, e.Keys, e.Values, e.Len)
	default:
		a.iter.Reset(t.Reflect(m))
		for i := e.first; i < e.first+e.Len && a.iter.Next(); i++ {
			e.keys.Index(i).SetIterKey(&a.iter)
			e.values.Index(i).SetIterValue(&a.iter)
		}
		a.iter.Reset(reflect.Value{})
	}
	return e
}
