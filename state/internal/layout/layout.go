// Package layout writes the types of a state as text, reads that back, and makes up saves from it.
// docs/state-format.md specifies the text.
package layout

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// Layout is all that a build's saves can hold, without any values.
type Layout struct {
	Roots        []wire.Root
	Held         map[*wire.Type][]*wire.Type // what each interface may hold
	SharedNames  string
	SharedDigest uint64
}

// basics holds Go's predeclared types, which need no definition.
var basics = func() map[string]wire.Kind {
	kinds := map[string]wire.Kind{"int": wire.Int64, "uint": wire.Uint64, "uintptr": wire.Uint64}
	for k := wire.Bool; k <= wire.String; k++ {
		kinds[k.String()] = k
	}
	return kinds
}()

type writer struct {
	strings.Builder
	*Layout
	labels    map[*wire.Type]string
	namesakes map[string]int
	queue     []*wire.Type
}

// Text returns the layout with its types in the order in which they are first used.
func (l *Layout) Text() string {
	w := writer{Layout: l, labels: map[*wire.Type]string{}, namesakes: map[string]int{}}
	w.line("", "root", w.label(l.Roots[0].Type))
	for _, root := range l.Roots[1:] {
		w.line("", "global", root.Name, w.label(root.Type))
	}
	if l.SharedDigest != 0 {
		w.line("", "tables", l.SharedNames, fmt.Sprintf("%016x", l.SharedDigest))
	}
	for ; len(w.queue) > 0; w.queue = w.queue[1:] {
		w.define(w.queue[0])
	}
	return w.String()
}

func (w *writer) line(indent string, words ...string) {
	for i, word := range words {
		if word == "" || strings.ContainsFunc(word, func(r rune) bool { return r == '"' || unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
			words[i] = strconv.Quote(word)
		}
	}
	w.WriteString(indent + strings.Join(words, " ") + "\n")
}

// prefix returns how Go writes a pointer, a slice or an array before its element.
func prefix(t *wire.Type) string {
	switch t.Kind {
	case wire.Pointer:
		return "*"
	case wire.Slice:
		return "[]"
	case wire.Array:
		return "[" + strconv.Itoa(t.Len) + "]"
	}
	return ""
}

// label returns the type's name, with a number if another has that name too.
func (w *writer) label(t *wire.Type) string {
	if kind, isBasic := basics[t.Name]; isBasic && kind == t.Kind {
		return t.Name
	}
	if prefix(t) != "" && t.Name == prefix(t)+t.Elem.Name {
		return prefix(t) + w.label(t.Elem)
	}
	if w.labels[t] == "" {
		w.labels[t], w.queue = t.Name, append(w.queue, t)
		if w.namesakes[t.Name]++; w.namesakes[t.Name] > 1 {
			w.labels[t] += namesakeMark + strconv.Itoa(w.namesakes[t.Name])
		}
	}
	return w.labels[t]
}

const namesakeMark = "~"

func (w *writer) define(t *wire.Type) {
	words := []string{"type", w.labels[t], t.Kind.String()}
	switch t.Kind {
	case wire.Array:
		words = append(words, strconv.Itoa(t.Len))
	case wire.Map:
		words = append(words, w.label(t.Key))
	case wire.Form:
		words = append(words, t.Form)
	}
	if t.Elem != nil {
		words = append(words, w.label(t.Elem))
	}
	w.line("\n", words...)
	for _, f := range t.Fields {
		w.line("\t", f.Name, w.label(f.Type))
	}
	for _, held := range w.Held[t] {
		w.line("\t", w.label(held))
	}
}
