package inspect

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state/internal/wire"
)

func (t *Tree) owners() *homes {
	if t.homes == nil {
		t.homes = findHomes(t.im)
	}
	return t.homes
}

// link returns the path of an object's own place, if ref is not that place.
// Most objects have one reference, and then the homes of all the others are not needed.
func (t *Tree) link(ref wire.Value) string {
	if ref.Type == nil {
		return ""
	}
	n := target(t.im, ref)
	b := &t.im.Blocks[n]
	if n == 0 || b.Shared {
		return ""
	}
	if t.references == nil {
		t.references = countReferences(t.im)
	}
	if t.references[n] == 1 && b.Host == 0 && b.Role != wire.AsRoot {
		return ""
	}
	switch h := t.owners(); {
	case h.isOwner(ref):
		return ""
	case h.isInside(n):
		return h.hostPath(n)
	default:
		return h.of[n].ref.String()
	}
}

// A digester hashes a value and what it owns. An object that it only refers to counts by its path.
type digester struct {
	*Tree
	hash    *xxh3.Hasher
	pending []int // blocks; a list may be too long for recursion
}

func (t *Tree) digest(s spot) uint64 {
	switch {
	case s.Type.Kind == wire.String:
		return xxh3.Hash(t.im.String(s.Value))
	case s.Type.Kind < wire.String:
		return xxh3.Hash(t.im.Bytes(s.Value))
	case !s.origin.Type.Indirect:
		return xxh3.Hash(t.im.Bytes(s.origin))
	}
	d := digester{Tree: t, hash: xxh3.New()}
	d.value(s.origin)
	for len(d.pending) > 0 {
		n := d.pending[len(d.pending)-1]
		d.pending = d.pending[:len(d.pending)-1]
		for _, b := range t.im.Parts(n) {
			d.block(b)
		}
	}
	return d.hash.Sum64()
}

func (d *digester) write(data []byte) { _, _ = d.hash.Write(data) } // a hash takes all

func (d *digester) count(n int) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], uint64(n))
	d.write(word[:])
}

func (d *digester) block(b *wire.Block) {
	d.count(b.Count)
	switch {
	case b.Size() == 0 || b.Role == wire.AsTies || !b.HoldsEntries() && !b.Type.Indirect:
		d.write(d.im.Records[b.Start:][:b.Size()])
	case b.HoldsEntries():
		for i := range b.Count {
			key, value := b.Entry(i)
			d.value(key)
			d.value(value)
		}
	default:
		for i := range b.Count {
			d.value(b.Elem(i))
		}
	}
}

func (d *digester) value(v wire.Value) {
	switch kind := v.Type.Kind; {
	case !v.Type.Indirect || v.Type.Width == 0:
		d.write(d.im.Bytes(v))
	case kind == wire.String:
		d.count(len(d.im.String(v)))
		d.write(d.im.String(v))
	case kind == wire.Struct:
		for i := range v.Type.Fields {
			d.value(v.Field(i))
		}
	case kind == wire.Array:
		for i := range v.Type.Len {
			d.value(v.Index(i))
		}
	default:
		d.reference(v)
	}
}

func (d *digester) reference(v wire.Value) {
	if v.Type.Kind == wire.Interface {
		d.write(d.im.Bytes(v)[:8]) // which type it holds
	}
	n := target(d.im, v)
	switch b := &d.im.Blocks[n]; {
	case n == 0:
		d.write(d.im.Bytes(v))
	case b.Shared:
		d.count(b.Host)
		d.count(b.Offset)
		d.count(b.Count)
	case d.link(v) != "":
		d.count(b.Count)
		d.write([]byte(d.link(v)))
	default:
		d.pending = append(d.pending, n)
	}
}
