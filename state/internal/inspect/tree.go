package inspect

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// Tree finds single values in a stored state, at a cost that does not grow with the rest of it.
// Its paths are those of a dump, less the steps through pointers and interfaces. It is not safe for concurrent use.
type Tree struct {
	im *wire.Image

	// These are worked out when they are first needed.
	references []int
	homes      *homes
	keyed      map[int]map[string]int // the place of each key, by the first block of its map

	note func(wire.Value) // if set, it is told each record that a path depends on
}

// NewTree reads what a capture's Bytes returned. It keeps data.
func NewTree(data []byte) (*Tree, error) {
	im, err := wire.Parse(data)
	if err != nil {
		return nil, err
	}
	return &Tree{im: im, keyed: map[int]map[string]int{}}, nil
}

// A spot is what a value leads to, through pointers, interfaces and logical forms.
type spot struct {
	wire.Value            // for a slice, a map or a pointer to an array, that reference
	origin     wire.Value // the value that was followed
	named      *wire.Type // the type that the game knows it by
	slot       wire.Value // of an ordered.Pool, if it lies in one
	via        wire.Value // the first reference on the way
}

// A pointer can lead to itself.
const maxHops = 16

func (t *Tree) follow(v wire.Value) spot {
	s := spot{Value: v, origin: v, named: v.Type}
	for range maxHops {
		if kind := s.Type.Kind; s.via.Type == nil && kind != wire.Form && (kind.IsRef() || kind == wire.Interface) {
			s.via = s.Value
		}
		next, ok := t.inner(s.Value)
		if !ok {
			break
		}
		if s.Type.IsSlot() {
			s.slot = s.Value
		} else if s.Type.Kind != wire.Struct {
			t.depend(s.Value)
		}
		if s.Type.IsSlot() || s.Type.Kind == wire.Interface {
			s.named = next.Type
		}
		s.Value = next
	}
	return s
}

func (t *Tree) inner(v wire.Value) (next wire.Value, ok bool) {
	switch kind := v.Type.Kind; {
	case kind == wire.Interface && t.im.HeldType(v) != nil:
		next, _ = t.im.Held(v)
		return next, true
	case kind == wire.Form || kind == wire.Pointer && v.Type.Elem.Kind != wire.Array:
		b := t.contents(v)
		if b == nil {
			return v, false
		}
		_, isNumber := t.im.BigInt(v)
		return b.Elem(0), !isNumber
	case kind == wire.Struct && !isPool(v.Type):
		for i := range v.Type.Fields {
			if v.Type.FieldStep(i) == "" {
				return v.Field(i), true
			}
		}
	}
	return v, false
}

// contents returns the block that a reference leads to, or nil if the state has no records for it.
func (t *Tree) contents(ref wire.Value) *wire.Block {
	if n := t.im.Block(ref); n != 0 && !t.im.Blocks[n].Shared {
		return &t.im.Blocks[n]
	}
	return nil
}

func (t *Tree) depend(v wire.Value) {
	if t.note != nil {
		t.note(v)
	}
}

// at returns what lies at a path, and the place of each step among its siblings.
func (t *Tree) at(steps []string) (s spot, places []int, found bool) {
	s, children := t.follow(t.im.Blocks[1].Elem(0)), t.top()
	for _, step := range steps {
		i, found := children.find(step)
		if !found {
			return s, places, false
		}
		s, places = t.follow(children.value(i)), append(places, i)
		children = t.children(s)
	}
	return s, places, true
}

// Reading is the value at a path.
type Reading struct {
	Text   string  // empty if the state has no such value
	Number float64 // of a number, a bool or a length, and otherwise NaN
	Digest uint64  // differs if any part of the value does
}

// Read returns the value at a path.
func (t *Tree) Read(path string) Reading {
	s, _, found := t.at(t.steps(path))
	if !found {
		return Reading{Number: math.NaN()}
	}
	text := t.text(s)
	return Reading{text, t.number(s, text), t.digest(s)}
}

func (t *Tree) number(s spot, text string) float64 {
	if children := t.children(s); children.counted {
		return float64(t.length(s, children))
	}
	if s.Type.Kind == wire.Bool {
		return float64(t.im.Bits(s.Value))
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return n
	}
	return math.NaN()
}

// length counts a pool's objects, and not its slots.
func (t *Tree) length(s spot, children list) int {
	n := children.len
	// A real pool has fewer slots than the state has bytes. A forged one may share one page without end.
	for i := 0; isPool(s.Type) && i < min(children.len, len(t.im.Records)); i++ {
		if t.isVacant(children.value(i)) {
			n--
		}
	}
	return n
}

func (t *Tree) isVacant(slot wire.Value) bool {
	if slot.Type == nil || !slot.Type.IsSlot() {
		return false
	}
	i := slices.IndexFunc(slot.Type.Fields, func(f wire.Field) bool { return f.Name == "Status" })
	return i >= 0 && t.im.Bits(slot.Field(i)) == 0
}

const maxText = 200

func (t *Tree) text(s spot) string {
	children, text := t.children(s), ""
	if _, isCallback := s.named.Callback(); isCallback && s.origin.Type.Kind == wire.Interface {
		return t.im.Literal(s.origin, nil)
	}
	switch {
	case t.isVacant(s.slot) && s.Type.Kind == wire.Struct:
		return "(vacant)"
	case children.counted && (children.len > 0 || !s.Type.Kind.IsRef() || t.im.Uint32(s.At) != wire.Nil):
		return "len " + strconv.Itoa(t.length(s, children))
	case s.Type.Kind == wire.Struct:
		text = t.brief(s)
	default:
		text = t.im.Literal(s.Value, nil)
	}
	if len(text) > maxText {
		text = strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	return text
}

// brief writes the plain fields of a struct, and leaves out what has to be opened.
func (t *Tree) brief(s spot) string {
	var parts []string
	for i, size := 0, 0; i < len(s.Type.Fields) && size < maxText; i++ {
		part := "…"
		if v := s.Field(i); v.Type.Kind <= wire.Opaque {
			part = t.im.Scalar(v)
		}
		parts, size = append(parts, s.Type.Fields[i].Name+": "+part), size+len(part)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
