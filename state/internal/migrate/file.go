package migrate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// file is an Image in which each piece of memory has one record. The Image has another for every view of it,
// and a value that the hook has taken through one view must count as taken in all.
type file struct {
	*wire.Image
	beyond   map[int][]int      // for each host, the records of the elements that overlapping slices add at its end
	inner    map[int]wire.Value // for each block that lies inside one element of its host, where it starts
	detached map[int]bool       // inner blocks that were loaded as memory of their own
}

var errAlias = errors.New("it does not fit the memory that it is said to share; the data is damaged")

func newFile(im *wire.Image) (*file, error) {
	f := &file{Image: im, beyond: map[int][]int{}, inner: map[int]wire.Value{}, detached: map[int]bool{}}
	aliases := slices.SortedFunc(slices.Values(im.Aliases), func(a, b wire.Alias) int { return cmp.Compare(a.Offset, b.Offset) })
	for _, a := range aliases {
		if !f.addAlias(a) {
			return nil, f.ErrorAt(im.Blocks[a.Block].Elem(0), errAlias)
		}
	}
	return f, nil
}

func (f *file) addAlias(a wire.Alias) bool {
	b, host := &f.Blocks[a.Block], &f.Blocks[a.Host]
	first, rest := a.Offset/host.Type.Width, a.Offset%host.Type.Width
	if first >= f.length(a.Host) {
		return false
	}
	f.beyond[a.Host] = slices.Grow(f.beyond[a.Host], 0) // so that it counts as a host
	if b.Type == host.Type && rest == 0 {
		for i := f.length(a.Host) - first; i < b.Count; i++ {
			f.beyond[a.Host] = append(f.beyond[a.Host], b.Elem(i).At)
		}
		return host.Role == wire.AsData || len(f.beyond[a.Host]) == 0
	}
	v, room := f.elem(a.Host, first), host.Count-first
	for at := v.At + rest; ; {
		// A pointer that was converted has another type of the same shape.
		if v.At == at && room >= b.Count && v.Type.Width == b.Type.Width && v.Type.Kind == b.Type.Kind {
			f.inner[a.Block] = v
		}
		switch found, ok := f.inner[a.Block]; {
		case ok && found.Type == b.Type:
			return true
		case v.Type.Kind == wire.Struct:
			v, room = v.Field(v.Type.FieldAt(at-v.At)), 1
		case v.Type.Kind == wire.Array:
			i := (at - v.At) / v.Type.Elem.Width
			v, room = v.Index(i), v.Type.Len-i
		default:
			return ok
		}
	}
}

// length returns the number of elements of a block that is no alias, with those beyond its end.
func (f *file) length(n int) int { return f.Blocks[n].Count + len(f.beyond[n]) }

// run returns the block whose elements those of block n are, and the index of its first among them.
func (f *file) run(n int) (host, first int) {
	b := &f.Blocks[n]
	if b.Host == 0 || b.Shared {
		return n, 0
	}
	if _, isInner := f.inner[n]; isInner {
		return n, 0
	}
	return b.Host, b.Offset / b.Type.Width
}

// elem returns the one record of element i of block n.
func (f *file) elem(n, i int) wire.Value {
	if v := f.inner[n]; v.Type == f.Blocks[n].Type && !f.detached[n] {
		return wire.Value{Type: v.Type, At: v.At + i*v.Type.Width}
	}
	n, first := f.run(n)
	b := &f.Blocks[n]
	if i += first; i >= b.Count {
		return wire.Value{Type: b.Type, At: f.beyond[n][i-b.Count]}
	}
	return b.Elem(i)
}

// The stored forms of packages ordered and paged.
const (
	orderedMap  = "ordered.Map/1"
	orderedPool = "ordered.Pool/1"
	pagedArray  = "paged.Array/1"
	pagedGrid   = "paged.Grid/1"
)

// isVacant reports whether v is a slot of an ordered.Pool that holds no object.
func (f *file) isVacant(v wire.Value) bool {
	if !v.Type.IsSlot() {
		return false
	}
	status, found := field(v, "Status")
	return found && status.Type.Kind.IsInteger() && f.Bits(status) == 0
}

func field(v wire.Value, name string) (wire.Value, bool) {
	for i, f := range v.Type.Fields {
		if f.Name == name {
			return v.Field(i), true
		}
	}
	return wire.Value{}, false
}
