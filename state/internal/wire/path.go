package wire

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Path is a way from a root to a value. The nil Path is the state itself.
// Paths share their beginnings, so a million-node list has a million small ones.
type Path struct {
	parent *Path
	step   string
	depth  int
	head   *Path // the first shownSteps steps of a longer path
}

// Deref is the step through a pointer that Go does not take by itself.
const Deref = "*"

// A long path is shown as this many steps from each end.
const shownSteps = 12

// Then returns the path with one more step, such as ".pos" or "[7]". An empty step is none.
func (p *Path) Then(step string) *Path {
	if step == "" {
		return p
	}
	next := &Path{parent: p, step: step, depth: 1}
	if p != nil {
		next.depth, next.head = p.depth+1, p.head
		if p.depth == shownSteps {
			next.head = p
		}
	}
	return next
}

// Index returns the path to element i.
func (p *Path) Index(i int) *Path { return p.Then("[" + strconv.Itoa(i) + "]") }

// Through returns the path to what the pointer at p leads to.
func (p *Path) Through(pointer *Type) *Path {
	if k := pointer.Elem.Kind; k == Struct || k == Array || k == Form || strings.HasPrefix(pointer.Name, variablePrefix) {
		return p
	}
	return p.Then(Deref)
}

func (p *Path) String() string {
	if p == nil {
		return "(root)"
	}
	text, shown := "", p.depth
	if p.depth > 3*shownSteps {
		text, shown = fmt.Sprintf("%s…(%d steps)…", p.head, p.depth-2*shownSteps), shownSteps
	}
	steps := make([]string, 0, shown)
	for ; len(steps) < shown; p = p.parent {
		steps = append(steps, p.step)
	}
	for i, step := range slices.Backward(steps) {
		switch {
		case text == "" && step != Deref && !strings.HasPrefix(step, ".("):
			text = strings.TrimPrefix(step, ".")
		case text == "" && step == Deref:
			text = "*(root)"
		case text == "":
			text = "(root)" + step
		case step == Deref && i == 0:
			text = "*" + text
		case step == Deref:
			text = "(*" + text + ")"
		default:
			text += step
		}
	}
	return text
}

// RootPath returns the path of root block n.
func (im *Image) RootPath(n int) *Path {
	if im.Roots[n-1].Name == "" {
		return nil
	}
	return (*Path)(nil).Then(im.Roots[n-1].Name)
}

// Assertion returns the step into an interface that holds a t. There is none into a callback.
func (im *Image) Assertion(t *Type) string {
	if _, isCallback := t.Callback(); isCallback {
		return ""
	}
	return ".(" + im.TypeName(t) + ")"
}

// TypeName returns the name of t as the state's own package would write it.
func (im *Image) TypeName(t *Type) string {
	pkg, _, qualified := strings.Cut(im.Roots[0].Type.Name, ".")
	name := strings.TrimLeft(t.Name, "*[]")
	if !qualified || !strings.HasPrefix(name, pkg+".") {
		return t.Name
	}
	return t.Name[:len(t.Name)-len(name)] + name[len(pkg)+1:]
}

// ErrorAt prefixes err with the path of v.
func (im *Image) ErrorAt(v Value, err error) error {
	return fmt.Errorf("%s: %w", im.PathOf(v), err)
}

// BlockOf returns the number of the block whose records cover the offset.
func (im *Image) BlockOf(at int) int {
	n, _ := slices.BinarySearchFunc(im.Blocks[1:], at+1, func(b Block, at int) int { return b.Start - at })
	return n
}

// PathOf returns the shortest path to v.
func (im *Image) PathOf(v Value) *Path { return im.PathIn(im.BlockOf(v.At), v.At, v.Type) }

// PathIn returns the shortest path to the record at an offset in block n.
// It stops at a record of the given type, or goes as deep as it can.
func (im *Image) PathIn(n, at int, stop *Type) *Path {
	path, indexed := im.origin(n)
	path, _ = im.Descend(path, indexed, n, at, stop, im.KeyStep)
	return path
}

// BlockPath returns the shortest path to block n.
func (im *Image) BlockPath(n int) *Path {
	path, _ := im.origin(n)
	return path
}

func (im *Image) origin(n int) (path *Path, indexed bool) {
	var chain []int
	for ; im.Blocks[n].Role != AsRoot; n = im.Blocks[n].Parent {
		chain = append(chain, n)
	}
	path = im.RootPath(n)
	for _, child := range slices.Backward(chain) {
		if b := &im.Blocks[child]; b.Role != AsEntries && b.Role != AsTies {
			var slot Value
			path, slot = im.Descend(path, indexed, b.Parent, b.Slot, nil, im.KeyStep)
			path, indexed = im.Enter(path, slot)
		}
	}
	return path, indexed
}

// Enter returns the path of the block that the reference or interface v at path leads to,
// and whether that block's elements are reached by index.
func (im *Image) Enter(path *Path, v Value) (inner *Path, indexed bool) {
	t := v.Type
	if t.Kind == Interface {
		t = im.HeldType(v)
		if path = path.Then(im.Assertion(t)); !t.Kind.IsRef() {
			return path, false
		}
	}
	if t.Kind == Pointer {
		return path.Through(t), t.Elem.Kind == Array
	}
	return path, t.Kind == Slice
}

// Descend extends the path of block n to the record at an offset, as PathIn does.
func (im *Image) Descend(path *Path, indexed bool, n, at int, stop *Type, keyStep func(Value) string) (*Path, Value) {
	b := &im.Blocks[n]
	if b.Shared || b.Stride() == 0 || b.Role == AsTies {
		return path, Value{}
	}
	i := (at - b.Start) / b.Stride()
	v := b.Elem(i)
	if b.HoldsEntries() {
		key, value := b.Entry(i)
		if path, v = path.Then(keyStep(key)), value; at < value.At {
			path, v = path.Then(KeyItself), key
		}
	} else if indexed {
		path = path.Element(i, v, keyStep)
	}
	for stop == nil || v.At != at || v.Type.Name != stop.Name || v.Type.Width != stop.Width {
		switch v.Type.Kind {
		case Struct:
			field := v.Type.FieldAt(at - v.At)
			path, v = path.Then(v.Type.FieldStep(field)), v.Field(field)
		case Array:
			index := (at - v.At) / v.Type.Elem.Width
			path, v = path.Index(index), v.Index(index)
		default:
			return path, v
		}
	}
	return path, v
}

// KeyItself is the step from a map entry to its key.
const KeyItself = ".(key)"

// KeyStep returns the step to the entry with this key.
func (im *Image) KeyStep(key Value) string {
	// While a file is being checked, only a key that is all in its own record is safe to read.
	if !im.complete && (key.Type.Indirect || key.At+key.Type.Width > len(im.Records)) {
		return "[…]"
	}
	return "[" + im.Literal(key, nil) + "]"
}
