package inspect

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/lockstep/lockstep/state/internal/wire"
)

type dumper struct {
	*homes
	out      *bufio.Writer
	children []int
}

// Dump writes every value of a state on a line of its own.
func Dump(out io.Writer, im *wire.Image) error {
	d := &dumper{homes: findHomes(im), out: bufio.NewWriter(out)}
	// Some blocks can be reached only through a pointer into the middle of another, which is not entered.
	printed := make([]bool, len(im.Blocks))
	for _, start := range d.order {
		if b := &im.Blocks[start]; b.Shared || d.isInside(start) || b.Role == wire.AsBox || b.Role == wire.AsForm {
			continue
		}
		for stack := []int{start}; len(stack) > 0; {
			n := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; printed[n] {
				continue
			}
			printed[n], d.children = true, d.children[:0]
			d.block(n)
			slices.Reverse(d.children)
			stack = append(stack, d.children...)
		}
	}
	if im.SharedNames != "" {
		fmt.Fprintf(d.out, "(shared tables: %s) = checksum %016x\n", im.SharedNames, im.SharedDigest)
	}
	return d.out.Flush()
}

func (d *dumper) line(path fmt.Stringer, value string) { fmt.Fprintf(d.out, "%s = %s\n", path, value) }

func (d *dumper) block(n int) {
	b, home := &d.Blocks[n], &d.of[n]
	if b.Role == wire.AsMap {
		d.entries(n)
		return
	}
	if home.indexed && !b.Type.IsPaging() {
		fmt.Fprintf(d.out, "len(%s) = %d\n", home.path, b.Count)
	}
	if b.Host != 0 {
		fmt.Fprintf(d.out, "&%s = &%s\n", home.path.Index(0), d.hostPath(n))
	}
	for i := 0; i < b.Count && home.indexed && b.Size() > 0; i++ {
		d.value(home.path.Element(i, b.Elem(i), d.keyStep), b.Elem(i))
	}
	if !home.indexed {
		d.value(home.path, b.Elem(0))
	}
}

func (d *dumper) entries(n int) {
	path := d.of[n].path
	entries, ties, size := d.listEntries(n)
	fmt.Fprintf(d.out, "len(%s) = %d\n", path, size)
	if key := d.Blocks[n].Type.Key.Kind; !key.IsInteger() && key != wire.String {
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.step, b.step) })
	}
	for _, e := range entries {
		// A key is written out in its step, apart from what it points to.
		e.key.Leaves(wire.IsIndirect, func(v wire.Value) bool {
			if d.isOwner(v) && d.Blocks[d.target(v)].Role == wire.AsData {
				d.children = append(d.children, d.target(v))
			}
			return true
		})
		d.value(path.Then(e.step), e.value)
	}
	for _, tie := range ties {
		d.line(path.Then(tiedStep), tie)
	}
}

func (d *dumper) value(path *wire.Path, v wire.Value) {
	switch t := v.Type; {
	case t.Width == 0:
		d.line(path, d.Literal(v, nil))
	case t.Kind == wire.Struct:
		for i := range t.Fields {
			d.value(path.Then(t.FieldStep(i)), v.Field(i))
		}
	case t.Kind == wire.Array:
		for i := range t.Len {
			d.value(path.Index(i), v.Index(i))
		}
	case t.Kind == wire.String || !t.Indirect:
		d.line(path, d.Scalar(v))
	default:
		d.reference(path, v)
	}
}

func (d *dumper) reference(path *wire.Path, v wire.Value) {
	held := v
	if v.Type.Kind == wire.Interface && d.HeldType(v) != nil {
		held, _ = d.Held(v)
		if _, isCallback := held.Type.Callback(); isCallback {
			if d.line(path, d.Literal(v, nil)); d.isOwner(v) && d.Blocks[d.target(v)].Size() > 0 {
				d.children = append(d.children, d.target(v))
			}
			return
		}
	}
	if _, isNumber := d.BigInt(held); d.isOwner(v) && !isNumber {
		d.children = append(d.children, d.target(v))
		return
	}
	d.line(path, d.Literal(v, d.nameIfKnown))
}

// tiedStep stands for the key of an entry that nothing tells from another.
const tiedStep = "[(tied key)]"

type entry struct {
	step       string
	key, value wire.Value
}

// listEntries returns the entries of the map whose first block is n, a description of each tied one, and its length.
func (h *homes) listEntries(n int) (entries []entry, ties []string, size int64) {
	for _, b := range h.Parts(n) {
		size += int64(b.Count)
		for i := 0; i < b.Count && (b.Size() > 0 || i == 0); i++ {
			if b.Role == wire.AsTies {
				ties = append(ties, fmt.Sprintf("(content with checksum %x)", h.Records[b.Start+i*wire.TieWidth:][:wire.TieWidth]))
				continue
			}
			key, value := b.Entry(i)
			entries = append(entries, entry{h.keyStep(key), key, value})
		}
	}
	return entries, ties, size
}
