package inspect

import (
	"reflect"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// BlindSpot is a struct field under which a walk met something that it cannot see or encode.
type BlindSpot struct {
	Path, Why string
	Count     int
	Untyped   bool
	Owner     reflect.Type // nil if no named struct holds it
	Field     string
}

type blindSpots struct {
	*wire.Image
	goTypes map[*wire.Type]reflect.Type
	above   []owner // of each block: the field that leads to it
	list    []BlindSpot
	listed  map[spotKey]int
}

type owner struct {
	typ   reflect.Type
	field string
	// formPackage is that of the nearest form above. Its structs are private, and no rule should name them.
	formPackage string
}

type spotKey struct {
	typ        reflect.Type
	field, why string
}

// FindBlindSpots explains the notes of the walk that made the image.
func FindBlindSpots(im *wire.Image, notes walk.Notes, compiler *plan.Compiler) []BlindSpot {
	s := &blindSpots{Image: im, goTypes: map[*wire.Type]reflect.Type{}, above: make([]owner, len(im.Blocks)), listed: map[spotKey]int{}}
	holdsOpaque := map[*wire.Type]bool{}
	for i, t := range im.Types {
		s.goTypes[t] = compiler.Of(notes.Types[i]).Go
		holdsOpaque[t] = t.Kind == wire.Opaque || t.Kind == wire.Array && holdsOpaque[t.Elem] ||
			slices.ContainsFunc(t.Fields, func(f wire.Field) bool { return holdsOpaque[f.Type] })
	}
	for n := 1; n < len(im.Blocks); n++ {
		b := &im.Blocks[n]
		if s.above[n] = s.above[b.Parent]; b.Role != wire.AsRoot && b.Role < wire.AsEntries {
			s.above[n] = s.ownerOf(b.Parent, b.Slot)
		}
		if b.Role == wire.AsForm {
			s.above[n].formPackage = s.goTypes[b.Type].PkgPath()
		}
		b.Leaves(func(t *wire.Type) bool { return holdsOpaque[t] }, func(v wire.Value) bool {
			if im.Bits(v) != 0 && !notes.Placed[v.At] {
				s.add(s.ownerOf(n, v.At), whyOpaque(s.goTypes[v.Type]), func() *wire.Path { return im.PathIn(n, v.At, v.Type) })
			}
			return true
		})
	}
	for _, flaw := range notes.Flaws {
		if flaw.Merged {
			s.addPointersTo(flaw)
		} else {
			s.add(s.above[flaw.Block], flaw.Why, func() *wire.Path { return im.BlockPath(flaw.Block) })
		}
	}
	return s.list
}

func (s *blindSpots) addPointersTo(flaw walk.Flaw) {
	mayPoint := func(t *wire.Type) bool {
		return t.Kind == wire.Pointer || t.Kind == wire.Interface || t.Kind == wire.Struct || t.Kind == wire.Array
	}
	for n := 1; n < len(s.Blocks); n++ {
		s.Blocks[n].Leaves(mayPoint, func(v wire.Value) bool {
			number := v.At
			if v.Type.Kind == wire.Interface {
				number += 8 // after the hash of its type
			}
			if int(s.Uint32(number)) == flaw.Block {
				s.add(s.ownerOf(n, v.At), flaw.Why, func() *wire.Path { return s.PathIn(n, v.At, v.Type) })
			}
			return true
		})
	}
}

func (s *blindSpots) add(o owner, why string, path func() *wire.Path) {
	key := spotKey{o.typ, o.field, why}
	if _, listed := s.listed[key]; !listed {
		s.listed[key] = len(s.list)
		s.list = append(s.list, BlindSpot{Path: path().String(), Why: why, Untyped: why == whyUntyped, Owner: o.typ, Field: o.field})
	}
	s.list[s.listed[key]].Count++
}

// ownerOf returns the innermost field of a named struct on the way to the record at an offset in block n.
func (s *blindSpots) ownerOf(n, at int) owner {
	b, found := &s.Blocks[n], s.above[n]
	i := (at - b.Start) / b.Stride()
	v := b.Elem(i)
	if b.HoldsEntries() {
		key, value := b.Entry(i)
		if v = value; at < value.At {
			v = key
		}
	}
	for {
		switch t := s.goTypes[v.Type]; v.Type.Kind {
		case wire.Array:
			v = v.Index((at - v.At) / v.Type.Elem.Width)
		case wire.Struct:
			field := v.Type.FieldAt(at - v.At)
			if t.Name() != "" && t.PkgPath() != found.formPackage && !isStandard(t) && !isGenerated(t) {
				found.typ, found.field = t, v.Type.Fields[field].Name
			}
			v = v.Field(field)
		default:
			return found
		}
	}
}

func isStandard(t reflect.Type) bool {
	return strings.HasPrefix(t.PkgPath(), "container/") || strings.HasPrefix(t.PkgPath(), "sync") || t.PkgPath() == "unique"
}

// isGenerated reports whether a sealed build has made the struct, for a callback or around one.
func isGenerated(t reflect.Type) bool {
	return t.Kind() == reflect.Func || reflect.PointerTo(t).Implements(reflect.TypeFor[seal.Captures]())
}

const whyUntyped = "an unsafe.Pointer: no typed reference reaches what it points to, so that is not compared, restored or encoded " +
	"until a state.Pointees rule tells its type"

func whyOpaque(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Func:
		if rules.IsCallback(t) {
			return "a callback that was made by code which is not sealed, such as the standard library's sync.OnceValue, or that --explain lists as left alone: " +
				"its captures are not restored, and no other process can load it; store a function literal of your own in its place"
		}
		return "a callback: a restore brings it back but not the variables that it captured, and no other process can load it, unless the build is sealed"
	case reflect.Chan:
		return "a channel: what is waiting in it is not compared, restored or encoded"
	case reflect.UnsafePointer:
		return whyUntyped
	case reflect.Pointer:
		return "a " + t.String() + ", which stands for something outside the simulation: it is not entered, and cannot be encoded " +
			`until it is in a table that a rule such as state.Handles("assets", &assets) declares`
	}
	return "a " + t.String() + ", which stands for something outside the simulation: it is not entered, and cannot be encoded"
}
