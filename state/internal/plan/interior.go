package plan

import (
	"reflect"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// PathTo returns the way to the outermost value that starts offset bytes into a run of values of p:
// the index of an element, and then those of fields and elements inside it. Unlike the offset, it suits every CPU.
func (p *Plan) PathTo(offset int) (path []int, found bool) {
	path, offset = []int{offset / p.Size}, offset%p.Size
	for offset > 0 {
		switch p.Kind {
		case wire.Array:
			p = p.Elem
			path, offset = append(path, offset/p.Size), offset%p.Size
		case wire.Struct:
			i := p.fieldAt(offset, false)
			if i < 0 {
				return nil, false
			}
			path, offset, p = append(path, i), offset-p.Fields[i].Offset, p.Fields[i].Plan
		default:
			return nil, false
		}
	}
	return path, true
}

// OffsetOf is the reverse of PathTo, for a run of count values.
func (p *Plan) OffsetOf(path []int, count int) (offset int, found bool) {
	if len(path) == 0 || path[0] >= count || p.Size == 0 {
		return 0, false
	}
	offset = path[0] * p.Size
	for _, i := range path[1:] {
		switch {
		case p.Kind == wire.Array && i < p.Wire.Len:
			offset, p = offset+i*p.Elem.Size, p.Elem
		case p.Kind == wire.Struct && i < len(p.Fields):
			offset, p = offset+p.Fields[i].Offset, p.Fields[i].Plan
		default:
			return 0, false
		}
	}
	return offset, true
}

// HasEmptyFieldAt reports whether a field of size zero lies offset bytes into a run of values of p.
func (p *Plan) HasEmptyFieldAt(offset int) bool { return hasEmptyFieldAt(p.Go, uintptr(offset%p.Size)) }

func hasEmptyFieldAt(t reflect.Type, offset uintptr) bool {
	switch {
	case t.Size() == 0:
		return offset == 0
	case offset >= t.Size():
		return false
	case t.Kind() == reflect.Array:
		return hasEmptyFieldAt(t.Elem(), offset%t.Elem().Size())
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			if offset >= f.Offset && hasEmptyFieldAt(f.Type, offset-f.Offset) {
				return true
			}
		}
	}
	return false
}
