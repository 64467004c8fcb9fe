package layout

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/lockstep/lockstep/state/internal/wire"
)

type line struct {
	number   int
	indented bool
	words    []string
}

type parser struct {
	Layout
	types map[string]*wire.Type
	all   []*wire.Type
	depth map[*wire.Type]int // of nesting by value; 0 until it is measured
}

// Parse reads what Text wrote. It passes over blank lines and those that start with #.
func Parse(text string) (*Layout, error) {
	lines, err := split(text)
	if err != nil {
		return nil, err
	}
	p := parser{Layout: Layout{Held: map[*wire.Type][]*wire.Type{}}, types: map[string]*wire.Type{}, depth: map[*wire.Type]int{}}
	var current *wire.Type
	for _, pass := range []func(line) error{p.declare, func(l line) error { return p.read(l, &current) }} {
		for _, l := range lines {
			if err := pass(l); err != nil {
				return nil, fmt.Errorf("line %d: %w", l.number, err)
			}
		}
	}
	if len(p.Roots) == 0 {
		return nil, errors.New("it has no line that starts with root")
	}
	for _, t := range p.all {
		if err := p.measure(t, 0); err != nil {
			return nil, fmt.Errorf("the type %q: %w", t.Name, err)
		}
	}
	return &p.Layout, nil
}

func split(text string) (lines []line, err error) {
	for i, rest := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		l := line{number: i + 1, indented: strings.IndexFunc(rest, unicode.IsSpace) == 0}
		for rest = strings.TrimSpace(rest); rest != "" && (l.words != nil || rest[0] != '#'); rest = strings.TrimSpace(rest) {
			word, end := rest, len(rest)
			if rest[0] == '"' {
				quoted, err := strconv.QuotedPrefix(rest)
				if err != nil {
					return nil, fmt.Errorf("line %d: a quotation is not closed", l.number)
				}
				word, _ = strconv.Unquote(quoted) // it has just been checked
				end = len(quoted)
			} else if space := strings.IndexFunc(rest, unicode.IsSpace); space >= 0 {
				word, end = rest[:space], space
			}
			l.words, rest = append(l.words, word), rest[end:]
		}
		if l.words != nil {
			lines = append(lines, l)
		}
	}
	return lines, nil
}

var namesake = regexp.MustCompile(namesakeMark + `\d+$`)

func (p *parser) add(label string, t *wire.Type) *wire.Type {
	p.types[label], p.all = t, append(p.all, t)
	return t
}

func (p *parser) declare(l line) error {
	if l.indented || l.words[0] != "type" || len(l.words) < 3 {
		return nil
	}
	if p.types[l.words[1]] != nil {
		return fmt.Errorf("%q is defined twice", l.words[1])
	}
	for kind := wire.Void; kind <= wire.Struct; kind++ {
		if kind.String() == l.words[2] {
			p.add(l.words[1], &wire.Type{Name: namesake.ReplaceAllString(l.words[1], ""), Kind: kind})
			return nil
		}
	}
	return fmt.Errorf("%q is no kind of type", l.words[2])
}

var errLine = errors.New("it is not a line of a layout")

func (p *parser) read(l line, current **wire.Type) (err error) {
	words, last, t := l.words, l.words[len(l.words)-1], *current
	var used *wire.Type
	switch {
	case l.indented && t != nil && t.Kind == wire.Struct && len(words) == 2:
		used, err = p.resolve(last, 0)
		t.Fields = append(t.Fields, wire.Field{Name: words[0], Type: used})
	case l.indented && t != nil && t.Kind == wire.Interface && len(words) == 1:
		used, err = p.resolve(last, 0)
		p.Held[t] = append(p.Held[t], used)
	case l.indented:
		return errLine
	case words[0] == "root" && len(words) == 2 && len(p.Roots) == 0:
		used, err = p.resolve(last, 0)
		p.Roots = append(p.Roots, wire.Root{Type: used})
	case words[0] == "global" && len(words) == 3 && len(p.Roots) > 0:
		used, err = p.resolve(last, 0)
		p.Roots = append(p.Roots, wire.Root{Name: words[1], Type: used})
	case words[0] == "tables" && len(words) == 3:
		p.SharedNames = words[1]
		if p.SharedDigest, err = strconv.ParseUint(last, 16, 64); err != nil {
			return errLine
		}
	case words[0] == "type" && len(words) >= 3:
		*current = p.types[words[1]]
		return p.define(*current, words[3:])
	default:
		return errLine
	}
	return err
}

func (p *parser) define(t *wire.Type, words []string) (err error) {
	want := map[wire.Kind]int{wire.Pointer: 1, wire.Slice: 1, wire.Array: 2, wire.Map: 2, wire.Form: 2}[t.Kind]
	switch {
	case len(words) != want:
		return errLine
	case want == 0:
		return nil
	case t.Kind == wire.Array:
		t.Len, err = length(words[0])
	case t.Kind == wire.Map:
		t.Key, err = p.resolve(words[0], 0)
	case t.Kind == wire.Form:
		t.Form = words[0]
	}
	if err == nil {
		t.Elem, err = p.resolve(words[want-1], 0)
	}
	return err
}

func length(word string) (int, error) {
	n, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not the length of an array", word)
	}
	return int(n), nil
}

func (p *parser) resolve(label string, depth int) (t *wire.Type, err error) {
	if t := p.types[label]; t != nil {
		return t, nil
	}
	if kind, isBasic := basics[label]; isBasic {
		return p.add(label, &wire.Type{Name: label, Kind: kind}), nil
	}
	t = new(wire.Type)
	size, rest, closed := strings.Cut(label, "]")
	switch {
	case depth > wire.MaxNesting:
		return nil, errNesting
	case strings.HasPrefix(label, "*"):
		t.Kind, rest = wire.Pointer, label[1:]
	case closed && size == "[":
		t.Kind = wire.Slice
	case closed && strings.HasPrefix(size, "["):
		t.Kind = wire.Array
		t.Len, err = length(size[1:])
	default:
		err = fmt.Errorf("the type %q is not defined", label)
	}
	if err == nil {
		t.Elem, err = p.resolve(rest, depth+1)
	}
	if err != nil {
		return nil, err
	}
	t.Name = prefix(t) + t.Elem.Name
	return p.add(label, t), nil
}

var errNesting = errors.New("it holds itself, or is nested too deeply")

// measure works out widths, and refuses what no file could hold.
func (p *parser) measure(t *wire.Type, depth int) error {
	if depth+p.depth[t] > wire.MaxNesting+1 {
		return errNesting
	}
	if p.depth[t] > 0 {
		return nil
	}
	width, nesting := int64(t.Kind.Width()), 0
	t.Indirect = t.Kind == wire.String || t.Kind == wire.Interface || t.Kind.IsRef()
	holds := func(inner *wire.Type, count int) error {
		if err := p.measure(inner, depth+1); err != nil {
			return err
		}
		width, nesting, t.Indirect = width+int64(count)*int64(inner.Width), max(nesting, p.depth[inner]), t.Indirect || inner.Indirect
		if width > wire.MaxSize {
			return errors.New("it is too large")
		}
		return nil
	}
	if t.Kind == wire.Array {
		if err := holds(t.Elem, t.Len); err != nil {
			return err
		}
	}
	for i, f := range t.Fields {
		t.Fields[i].At = int(width)
		if err := holds(f.Type, 1); err != nil {
			return err
		}
	}
	t.Width, p.depth[t] = int(width), nesting+1
	return nil
}
