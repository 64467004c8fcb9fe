package wire

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/state/internal/forms"
)

// Limits on a literal, apart from the length of any one string or number in it.
const (
	maxLiteralValues = 256
	maxLiteralDepth  = 8
)

// Namer returns what to write for a reference that is not nil, or "" to have the contents written.
type Namer func(ref Value) string

// Literal writes v on one line, much as Go would. It looks through one pointer, and writes "…" for the rest.
func (im *Image) Literal(v Value, name Namer) string {
	w := literalWriter{Image: im, name: name}
	w.value(v, 0, 0)
	return w.String()
}

type literalWriter struct {
	*Image
	strings.Builder
	name   Namer
	values int
}

func (w *literalWriter) String() string { return w.Builder.String() }

func (w *literalWriter) write(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

func (w *literalWriter) value(v Value, depth, pointers int) {
	if w.values++; depth > maxLiteralDepth {
		w.write("…")
		return
	}
	switch t := v.Type; t.Kind {
	case Struct:
		w.fields(t, v, depth, pointers)
	case Array:
		w.list(t, t.Len, func(i int) { w.value(v.Index(i), depth, pointers) })
	case Interface:
		w.held(v, depth+1, pointers)
	case Pointer, Slice, Map, Form:
		w.ref(v, depth+1, pointers)
	default:
		w.write(w.Scalar(v))
	}
}

// fields writes a struct under a type's name, which for a logical form is the type that the user knows.
func (w *literalWriter) fields(named *Type, v Value, depth, pointers int) {
	w.list(named, len(v.Type.Fields), func(i int) {
		w.write(v.Type.Fields[i].Name, ": ")
		w.value(v.Field(i), depth, pointers)
	})
}

func (w *literalWriter) list(t *Type, n int, item func(int)) {
	w.write(w.TypeName(t), "{")
	for i := range n {
		if i > 0 {
			w.write(", ")
		}
		if w.values > maxLiteralValues {
			w.write("…")
			break
		}
		item(i)
	}
	w.write("}")
}

func (w *literalWriter) held(v Value, depth, pointers int) {
	t := w.HeldType(v)
	if t == nil {
		w.write("nil")
		return
	}
	if name, isCallback := t.Callback(); isCallback {
		w.write(CallbackPrefix, shortCallback(name))
		return
	}
	held, _ := w.Held(v)
	if t.Kind == Struct || t.Kind == Array || t.Kind.IsRef() && w.Block(held) != 0 {
		w.value(held, depth, pointers)
		return
	}
	if name := w.TypeName(t); strings.HasPrefix(name, "*") {
		w.write("(", name, ")(")
	} else {
		w.write(name, "(")
	}
	w.value(held, depth, pointers)
	w.write(")")
}

func (w *literalWriter) ref(v Value, depth, pointers int) {
	t, n := v.Type, w.Block(v)
	b := &w.Blocks[n]
	name := ""
	if n != 0 && w.name != nil && t.Kind != Form {
		name = w.name(v)
	}
	switch number, isNumber := w.BigInt(v); {
	case isNumber:
		w.write(number)
	case w.Uint32(v.At) == Nil:
		w.write("nil")
	case n == 0:
		w.write(w.TypeName(t), "{}")
	case name != "":
		w.write(name)
	case b.Shared:
		w.write(w.SharedName(v))
	case t.Kind == Form && t.Elem.Kind == Struct:
		w.fields(t, b.Elem(0), depth, pointers)
	case t.Kind == Form:
		w.value(b.Elem(0), depth, pointers)
	case t.Kind == Map:
		w.write(w.TypeName(t), "{…}")
	case t.Kind == Slice:
		w.list(t, b.Count, func(i int) { w.value(b.Elem(i), depth, pointers) })
	case pointers > 0:
		w.write("&…")
	default:
		w.write("&")
		w.value(Value{t.Elem, b.Start}, depth, pointers+1)
	}
}

// SharedName returns what the reference v into a shared table leads to.
func (im *Image) SharedName(v Value) string {
	n := im.Block(v)
	b := &im.Blocks[n]
	name := fmt.Sprintf("(shared table: block %d, byte %d)", b.Host, b.Offset)
	id, isHandle := b.Handle()
	if isHandle {
		name = fmt.Sprintf("(handle %x)", id)
	}
	if label, ok := im.labels[n]; ok {
		name = label
	}
	if isHandle {
		return name
	}
	return Reference(v.Type, name, b.Count)
}

// Reference writes a reference of type t to count values, the first of which is at path.
func Reference(t *Type, path string, count int) string {
	switch t.Kind {
	case Slice:
		return fmt.Sprintf("%d from &%s", count, path)
	case Pointer:
		return "&" + path
	}
	return path
}

// Printing in decimal takes more than linear time.
const maxDecimalBytes = 1 << 16

// BigInt returns the digits of v if it is a big.Int.
func (im *Image) BigInt(v Value) (string, bool) {
	if v.Type.Form != forms.BigInt || v.Type.Elem.Kind != String {
		return "", false
	}
	var x big.Int
	form := im.String(im.Blocks[im.Block(v)].Elem(0))
	err := forms.LoadBigInt(&x, string(form))
	if len(form) > maxDecimalBytes {
		return fmt.Sprintf("%#x", &x), err == nil
	}
	return x.String(), err == nil
}

// Scalar writes a value that has no parts, with as many digits as tell it from every other.
func (im *Image) Scalar(v Value) string {
	switch kind := v.Type.Kind; {
	case kind == Bool:
		return strconv.FormatBool(im.Bits(v) != 0)
	case kind.IsSigned():
		return strconv.FormatInt(int64(im.Bits(v)), 10)
	case kind.IsInteger():
		return strconv.FormatUint(im.Bits(v), 10)
	case kind == Float32:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(im.Bits(v)))), 'g', -1, 32)
	case kind == Float64:
		return strconv.FormatFloat(math.Float64frombits(im.Bits(v)), 'g', -1, 64)
	case kind == Complex64 || kind == Complex128:
		re, imaginary := v.Halves()
		return "complex(" + im.Scalar(re) + ", " + im.Scalar(imaginary) + ")"
	case kind == String:
		return strconv.Quote(string(im.String(v)))
	case kind == Opaque && im.Bits(v) == 0:
		return "nil"
	case kind == Opaque:
		return "(" + im.TypeName(v.Type) + ", not seen)"
	}
	return "(skipped)"
}

var (
	float32Type = &Type{Kind: Float32, Name: "float32", Width: 4}
	float64Type = &Type{Kind: Float64, Name: "float64", Width: 8}
)

// Halves returns the parts of a complex number.
func (v Value) Halves() (re, im Value) {
	half := float64Type
	if v.Type.Kind == Complex64 {
		half = float32Type
	}
	return Value{half, v.At}, Value{half, v.At + half.Width}
}
