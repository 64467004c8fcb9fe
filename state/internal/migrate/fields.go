package migrate

import (
	"reflect"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// fieldMap says which field of a stored struct goes to which of this build's.
type fieldMap struct {
	moves []move
	gone  []storedField
	added []ownField
}

// A move takes a stored field to its home. Either may lie inside further structs.
type move struct {
	*pair
	from, to        string
	storedAt, ownAt int // in the records
	offset          int // in memory
	embedded        bool
}

func (f move) in(v wire.Value) wire.Value { return wire.Value{Type: f.stored, At: v.At + f.storedAt} }

type storedField struct {
	path string
	wire.Field
}

type ownField struct {
	path       string
	names      []string // the present one, and then the former
	plan       *plan.Plan
	at, offset int
	embedded   bool
}

func (f storedField) within(outer storedField) storedField {
	f.path, f.At = outer.path+"."+f.path, outer.At+f.At
	return f
}

func (f ownField) within(outer ownField) ownField {
	f.path, f.at, f.offset = outer.path+"."+f.path, outer.at+f.at, outer.offset+f.offset
	return f
}

func storedFields(t *wire.Type) []storedField {
	list := make([]storedField, len(t.Fields))
	for i, f := range t.Fields {
		list[i] = storedField{f.Name, f}
	}
	return list
}

func (m *matcher) ownFields(p *plan.Plan) []ownField {
	list := make([]ownField, len(p.Fields))
	for i, f := range p.Fields {
		name := p.Wire.Fields[i].Name
		list[i] = ownField{path: name, names: []string{name}, plan: f.Plan, at: p.Wire.Fields[i].At, offset: f.Offset}
		if p.Go.Kind() != reflect.Struct { // a callback in an interface
			continue
		}
		declared, _ := p.Go.FieldByName(name)
		list[i].embedded = declared.Anonymous && f.Plan.Kind == wire.Struct
		for _, r := range m.compiler.Rules.Renames(p.Go) {
			if r.Now == name {
				list[i].names = append(list[i].names, r.Former...)
			}
		}
	}
	return list
}

func findStored(t *wire.Type, path string) (storedField, bool) {
	name, rest, nested := strings.Cut(path, ".")
	i := slices.IndexFunc(t.Fields, func(f wire.Field) bool { return f.Name == name })
	if i < 0 {
		return storedField{}, false
	}
	outer := storedField{name, t.Fields[i]}
	if !nested {
		return outer, true
	}
	inner, found := findStored(outer.Type, rest)
	return inner.within(outer), found
}

func (m *matcher) findOwn(p *plan.Plan, path string) (ownField, bool) {
	name, rest, nested := strings.Cut(path, ".")
	for _, outer := range m.ownFields(p) {
		switch {
		case outer.path != name:
		case !nested:
			return outer, true
		default:
			inner, found := m.findOwn(outer.plan, rest)
			return inner.within(outer), found
		}
	}
	return ownField{}, false
}

// fieldsOf matches former names first, so that a new field can have the name that another has given up.
func (m *matcher) fieldsOf(p *pair) *fieldMap {
	if p.fields != nil {
		return p.fields
	}
	fields := &fieldMap{gone: storedFields(p.stored), added: m.ownFields(p.own)}
	p.fields = fields
	if p.own.Go.Kind() == reflect.Struct {
		m.matchFormer(p)
	}
	for _, to := range slices.Clone(fields.added) {
		if i := slices.IndexFunc(fields.gone, func(f storedField) bool { return f.path == to.path }); i >= 0 {
			m.join(fields, fields.gone[i], to)
		}
	}
	m.matchPromoted(fields)
	slices.SortStableFunc(fields.moves, func(a, b move) int { return a.ownAt - b.ownAt })
	return fields
}

func (m *matcher) matchFormer(p *pair) {
	for _, r := range m.compiler.Rules.Renames(p.own.Go) {
		to, isState := m.findOwn(p.own, r.Now)
		if _, isCurrent := findStored(p.stored, r.Now); isCurrent || !isState {
			continue
		}
		for _, former := range r.Former {
			from, found := findStored(p.stored, former)
			if found && !slices.ContainsFunc(p.fields.moves, func(f move) bool { return f.to == to.path }) {
				m.join(p.fields, from, to)
			}
		}
	}
}

// join adds a move. What an embedded struct cannot place among its own fields is left for the struct around it.
func (m *matcher) join(fields *fieldMap, from storedField, to ownField) {
	p := m.pair(from.Type, to.plan)
	embedded := to.embedded && p.fit != never
	fields.moves = append(fields.moves, move{p, from.path, to.path, from.At, to.at, to.offset, embedded})
	fields.gone = slices.DeleteFunc(fields.gone, func(f storedField) bool { return f.path == from.path })
	fields.added = slices.DeleteFunc(fields.added, func(f ownField) bool { return f.path == to.path })
	if !embedded {
		return
	}
	inner := m.fieldsOf(p)
	for _, f := range inner.gone {
		fields.gone = append(fields.gone, f.within(from))
	}
	for _, f := range inner.added {
		fields.added = append(fields.added, f.within(to))
	}
}

// A file's structs can nest into far more fields than it has bytes.
const maxPromoted = 4096

// matchPromoted follows fields into and out of embedded structs, since the game's code goes on writing them as before.
func (m *matcher) matchPromoted(fields *fieldMap) {
	for i := 0; i < len(fields.added); i++ {
		if outer := fields.added[i]; outer.embedded {
			fields.added = slices.Delete(fields.added, i, i+1)
			for _, f := range m.ownFields(outer.plan) {
				fields.added = append(fields.added, f.within(outer))
			}
			i--
		}
	}
	m.matchUnique(fields)
	for i, budget := 0, maxPromoted; i < len(fields.gone) && budget > 0 && len(fields.added) > 0; i++ {
		if outer := fields.gone[i]; looksEmbedded(outer.Field) {
			fields.gone, budget = slices.Delete(fields.gone, i, i+1), budget-len(outer.Type.Fields)
			for _, f := range storedFields(outer.Type) {
				fields.gone = append(fields.gone, f.within(outer))
			}
			i--
		}
	}
	m.matchUnique(fields)
}

// matchUnique joins the fields that are left, wherever they lie, if a name leaves no doubt.
func (m *matcher) matchUnique(fields *fieldMap) {
	for _, to := range slices.Clone(fields.added) {
		from := slices.DeleteFunc(slices.Clone(fields.gone), func(f storedField) bool { return !slices.Contains(to.names, f.Name) })
		isRival := func(f ownField) bool { return f.path != to.path && slices.Contains(f.names, from[0].Name) }
		isTaken := func(f move) bool { return f.to == to.path || f.from == from[0].path }
		if len(from) == 1 && !slices.ContainsFunc(fields.added, isRival) && !slices.ContainsFunc(fields.moves, isTaken) {
			m.join(fields, from[0], to)
		}
	}
}

// looksEmbedded goes by the field's having its type's name, since a file does not say.
func looksEmbedded(f wire.Field) bool {
	generic, _, _ := strings.Cut(f.Type.Name, "[")
	return f.Type.Kind == wire.Struct && generic[strings.LastIndex(generic, ".")+1:] == f.Name
}
