package migrate

import (
	"math"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// sharing finds the references that were loaded into the elements of a slice which has then moved without them.
type sharing struct {
	views []view
	moved map[int][]int // by host, for each element, the length of the longest moved slice that has it
}

// A view is a reference that loaded by itself, and the elements of a host that it shows.
type view struct {
	ref                wire.Value
	host, first, count int
}

// copied stands for the length of a slice that is sure to have left all other views behind.
const copied = math.MaxInt

// noteView must be called before the reference v is marked as used.
func (l *Loader) noteView(v wire.Value, host, first, count int) {
	if l.least == always {
		l.views = append(l.views, view{v, host, first, count})
	} else if v.Type.Kind == wire.Slice {
		l.noteTaken(v)
	}
}

// noteTaken counts what a reference without a home leads to as moved, since the hook is free to copy what it reads.
func (l *Loader) noteTaken(ref wire.Value) {
	if n := l.Block(ref); n != 0 && l.count(ref, used) == 0 {
		l.noteMoved(n, l.Blocks[n].Count)
	}
}

// noteCopied says that the reference v has got a copy of block n.
func (l *Loader) noteCopied(v wire.Value, n int) {
	_, isInner := l.inner[n]
	if again := l.noteMoved(n, copied); (again || isInner) && l.least == always {
		l.parted[v.At] = parting{ref: v}
	}
}

// noteMoved reports whether some of block n had been copied before.
func (l *Loader) noteMoved(n, length int) (again bool) {
	if l.Blocks[n].Shared || l.Blocks[n].Size() == 0 {
		return false
	}
	host, first := l.run(n)
	if l.moved[host] == nil {
		l.moved[host] = make([]int, l.length(host))
	}
	elements := l.moved[host][first : first+l.Blocks[n].Count]
	for i, before := range elements {
		elements[i], again = max(before, length), again || before == copied
	}
	return again
}

// partViews adds those that were left behind to the partings. An element that a longer slice still has is where it was.
func (l *Loader) partViews() {
	type element struct{ host, index int }
	kept := map[element]int{}
	for _, v := range l.views {
		for i := v.first; i < min(v.first+v.count, len(l.moved[v.host])); i++ {
			kept[element{v.host, i}] = max(kept[element{v.host, i}], v.count)
		}
	}
	for _, v := range l.views {
		for i := v.first; i < min(v.first+v.count, len(l.moved[v.host])); i++ {
			if l.moved[v.host][i] >= kept[element{v.host, i}] {
				l.parted[v.ref.At] = parting{ref: v.ref}
				break
			}
		}
	}
}
