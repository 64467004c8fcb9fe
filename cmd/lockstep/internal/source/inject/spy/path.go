package spy

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// path is a way into the state, as a diff writes it.
type path []step

type step struct {
	text  string // the path up to and including this step
	field string
	key   string // between brackets

	slotField string        // what to read of a Pool's slot, if not its object
	listed    reflect.Value // what a Pointees rule of this name returned

	// Finding a field or a key is slow, and the path is followed before every statement.
	owner reflect.Type
	index []int
	found reflect.Value
}

func parsePath(text string) (p path) {
	for at := 0; at < len(text); {
		rest := text[at:]
		switch {
		case strings.HasPrefix(rest, "(root)"):
			at += len("(root)")
		case len(p) > 0 && slotFields[rest] != "":
			at, p[len(p)-1].text, p[len(p)-1].slotField = len(text), text, slotFields[rest]
		case strings.HasPrefix(rest, ".("): // pointers and interfaces are followed without being asked
			at += 1 + closing(rest[1:])
		case rest[0] == '[':
			n := closing(rest)
			at += n
			p = append(p, step{text: text[:at], key: strings.TrimSuffix(rest[1:n], "]")})
		case strings.ContainsRune(".*()", rune(rest[0])):
			at++
		default:
			n := strings.IndexAny(rest+".", ".[)")
			at += n
			p = append(p, step{text: text[:at], field: rest[:n]})
		}
	}
	return p
}

// closing returns the length of the bracketed text that s starts with.
func closing(s string) int {
	for at, depth := 0, 0; at < len(s); at++ {
		switch s[at] {
		case '"':
			if quoted, err := strconv.QuotedPrefix(s[at:]); err == nil {
				at += len(quoted) - 1
			}
		case '(', '[':
			depth++
		case ')', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(s)
}

// read appends the value at the path. Where a step is not one that it can take, it appends all that lies there.
func (p path) read(b []byte, v reflect.Value) []byte {
	for i := 0; i < len(p); i++ {
		next, possible := p[i].take(indirect(v))
		if !possible && i == 0 {
			next, i, possible = p.variable()
		}
		if !possible {
			return appendValue(b, indirect(v), valueDepth)
		}
		if len(p[i].text) > len(log.Resolved) {
			log.Resolved, log.Whole = p[i].text, i == len(p)-1
		}
		if v = next; !indirect(v).IsValid() && i < len(p)-1 {
			return append(b, "(absent)"...)
		}
	}
	return appendValue(b, v, 1)
}

// variable returns the package variable that the path starts with, and the last step of its name.
// That is the name in its rule, or in a sealed build, its own after that of its package.
func (p path) variable() (v reflect.Value, last int, found bool) {
	for i := 0; i < len(p) && p[i].field != ""; i++ {
		for _, name := range []string{p[i].text, p[i].field} {
			if pointer, ok := variables[name]; ok {
				return pointer.Elem(), i, true
			}
		}
	}
	return v, 0, false
}

func indirect(v reflect.Value) reflect.Value {
	for hops := 0; hops < 8 && (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface); hops++ {
		v = v.Elem()
	}
	return v
}

// Captures lets a path go into a sealed callback. It is nil unless the game's library is known to have the means.
var Captures func(function reflect.Value) reflect.Value

func (s *step) take(v reflect.Value) (next reflect.Value, possible bool) {
	switch kind := v.Kind(); {
	case kind == reflect.Func && Captures != nil:
		return s.take(indirect(Captures(v)))
	case kind == reflect.Struct && s.listed.IsValid():
		return s.listed, true
	case kind == reflect.Struct && s.field == "Value" && v.Type() == reflect.TypeFor[reflect.Value]() && v.CanAddr():
		return *(*reflect.Value)(v.Addr().UnsafePointer()), true // as an ECS keeps its columns
	case kind == reflect.Struct && s.field != "":
		return s.takeField(v)
	case kind == reflect.Struct:
		return s.takeContained(v)
	case (kind == reflect.Slice || kind == reflect.Array) && s.field == "":
		i, err := strconv.Atoi(s.key)
		if err == nil && i >= 0 && i < v.Len() {
			next = v.Index(i)
		}
		return next, err == nil
	case kind == reflect.Map && s.field == "" && strings.HasSuffix(s.key, "}") && !strings.ContainsAny(s.key, "&…"):
		return s.takeByLiteral(v), true
	case kind == reflect.Map && s.field == "":
		if s.owner != v.Type() {
			s.owner, s.found = v.Type(), parseKey(s.key, v.Type().Key())
		}
		if s.found.IsValid() {
			return v.MapIndex(s.found), true
		}
	}
	return next, false
}

func (s *step) takeField(v reflect.Value) (next reflect.Value, possible bool) {
	if s.owner != v.Type() {
		field, _ := v.Type().FieldByName(s.field)
		s.owner, s.index = v.Type(), field.Index
	}
	if s.index != nil {
		next, _ = v.FieldByIndexErr(s.index) // absent behind a nil embedded pointer
		return next, true
	}
	// Only Lockstep's own containers: a game's StateForm is rewritten code, and would call back in here.
	if v.CanAddr() && strings.HasPrefix(v.Type().PkgPath(), "github.com/lockstep/lockstep/") && !strings.Contains(v.Type().PkgPath(), "/examples/") {
		if former, ok := reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Interface().(interface{ StateForm() (string, any) }); ok {
			_, form := former.StateForm()
			next = reflect.ValueOf(form).Elem().FieldByName(s.field)
		}
	}
	return next, next.IsValid()
}

// typeNames matches what a printed key has before its braces, or else a string, which is to be kept.
var typeNames = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|[^\s{]+(\{)`)

// takeByLiteral finds the entry whose key is a struct or an array.
func (s *step) takeByLiteral(m reflect.Value) (next reflect.Value) {
	if s.owner == m.Type() {
		return m.MapIndex(s.found)
	}
	wanted := typeNames.ReplaceAllString(s.key, "$1$2")
	for key, value := range m.Seq2() {
		if string(appendValue(nil, key, 0)) == wanted {
			s.owner, s.found = m.Type(), key
			return value
		}
	}
	return next
}

func parseKey(text string, t reflect.Type) reflect.Value {
	key := reflect.New(t)
	if t.Kind() == reflect.String {
		if unquoted, err := strconv.Unquote(text); err == nil {
			text = unquoted
		}
		key.Elem().SetString(text)
	} else if _, err := fmt.Sscan(text, key.Interface()); err != nil || t.Kind() > reflect.Float64 {
		return reflect.Value{}
	}
	return key.Elem()
}

const valueDepth = 2

func appendValue(b []byte, v reflect.Value, depth int) []byte {
	switch kind := v.Kind(); {
	case !v.IsValid():
		return append(b, "(absent)"...)
	case kind == reflect.Bool:
		return strconv.AppendBool(b, v.Bool())
	case v.CanInt():
		return strconv.AppendInt(b, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(b, v.Uint(), 10)
	case v.CanFloat():
		return strconv.AppendFloat(b, v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return fmt.Append(b, v.Complex())
	case kind == reflect.String:
		return strconv.AppendQuote(b, v.String())
	case kind == reflect.Struct:
		return appendList(b, v.NumField(), func(b []byte, i int) []byte {
			return appendValue(append(append(b, v.Type().Field(i).Name...), ": "...), v.Field(i), depth)
		})
	case kind != reflect.Array && v.IsNil():
		return append(b, "nil"...)
	case kind == reflect.Array || kind == reflect.Slice && depth > 0:
		return appendList(b, v.Len(), func(b []byte, i int) []byte { return appendValue(b, v.Index(i), max(0, depth-1)) })
	case kind == reflect.Interface:
		return appendValue(b, v.Elem(), depth)
	case kind == reflect.Pointer && depth > 0:
		return appendValue(append(b, '&'), v.Elem(), depth-1)
	case kind == reflect.Map && depth > 0:
		var entries []string
		for key, value := range v.Seq2() {
			entries = append(entries, string(appendValue(append(appendValue(nil, key, depth-1), ": "...), value, depth-1)))
		}
		slices.Sort(entries)
		return appendList(b, len(entries), func(b []byte, i int) []byte { return append(b, entries[i]...) })
	}
	return append(b, "…"...)
}

func appendList(b []byte, n int, item func([]byte, int) []byte) []byte {
	b = append(b, '{')
	for i := range n {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = item(b, i)
	}
	return append(b, '}')
}

const maxShown = 100

// shown cuts a long value short, and keeps it distinct.
func shown(value []byte) string {
	if len(value) <= maxShown {
		return string(value)
	}
	hash := fnv.New32a()
	hash.Write(value)
	return fmt.Sprintf("%s… (%08x)", strings.ToValidUTF8(string(value[:maxShown]), ""), hash.Sum32())
}
