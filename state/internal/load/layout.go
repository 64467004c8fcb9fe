package load

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/released"
	"github.com/lockstep/lockstep/state/internal/wire"
)

const orMigrate = "load it with the build that saved it, or set Game.Migrate to load saves of other versions"

type typePair struct {
	stored, own *wire.Type
}

// match checks that a stored type has the layout of one of this program's. Names of types may differ.
func (l *loader) match(stored, own *wire.Type, path *wire.Path) error {
	type item struct {
		typePair
		path *wire.Path
	}
	seen := map[typePair]bool{}
	for queue := []item{{typePair{stored, own}, path}}; len(queue) > 0; queue = queue[1:] {
		pair, path := queue[0].typePair, queue[0].path
		if seen[pair] || l.matched[pair] {
			continue
		}
		seen[pair] = true
		if path, problem := pair.differs(path); problem != "" {
			return fmt.Errorf("%s: %s; %s", path, problem, orMigrate)
		}
		for i, f := range pair.own.Fields {
			queue = append(queue, item{typePair{pair.stored.Fields[i].Type, f.Type}, path.Then("." + f.Name)})
		}
		if pair.own.Key != nil {
			queue = append(queue, item{typePair{pair.stored.Key, pair.own.Key}, path.Then("[…]").Then(wire.KeyItself)})
		}
		if kind := pair.own.Kind; kind == wire.Array || kind == wire.Slice || kind == wire.Map {
			path = path.Then("[…]")
		}
		if pair.own.Elem != nil && !l.leadsToNoMachinery(pair) {
			queue = append(queue, item{typePair{pair.stored.Elem, pair.own.Elem}, path})
		}
	}
	for pair := range seen {
		l.matched[pair] = true
	}
	return nil
}

// leadsToNoMachinery reports whether the pair is a pointer to one of the library's working parts, such as a Session, of which
// the file holds none. The private fields of those change between releases, and a nil pointer does not depend on them.
func (l *loader) leadsToNoMachinery(pair typePair) bool {
	if pair.own.Kind != wire.Pointer || pair.stored.Elem.Kind != wire.Struct || !released.IsMachinery(l.Compiler.Of(pair.own.Elem).Go) {
		return false
	}
	return !slices.ContainsFunc(l.im.Blocks, func(b wire.Block) bool { return b.Type == pair.stored.Elem })
}

func (p typePair) differs(path *wire.Path) (where *wire.Path, problem string) {
	stored, own := p.stored, p.own
	switch {
	case stored.Kind != own.Kind || stored.Len != own.Len:
		return path, fmt.Sprintf("the data has %s here, and this build has %s", describe(stored), describe(own))
	case stored.Form != own.Form:
		return path, fmt.Sprintf("the data has the form %s here, and this build has %s", stored.Form, own.Form)
	}
	for i := range max(len(stored.Fields), len(own.Fields)) {
		switch {
		case i < len(stored.Fields) && !hasField(own, stored.Fields[i].Name):
			return path.Then("." + stored.Fields[i].Name), "the data has this field, and this build does not"
		case i < len(own.Fields) && !hasField(stored, own.Fields[i].Name):
			return path.Then("." + own.Fields[i].Name), "this build has this field, and the data does not"
		case i >= len(stored.Fields) || i >= len(own.Fields):
			return path, "the data lists a field twice"
		case stored.Fields[i].Name != own.Fields[i].Name:
			return path.Then("." + own.Fields[i].Name), "the fields are in another order in the data"
		}
	}
	return path, ""
}

func hasField(t *wire.Type, name string) bool {
	for _, f := range t.Fields {
		if f.Name == name {
			return true
		}
	}
	return false
}

func describe(t *wire.Type) string {
	if t.Name == t.Kind.String() {
		return t.Name
	}
	return fmt.Sprintf("%s (%s)", t.Name, t.Kind)
}

type heldKey struct {
	iface  reflect.Type
	stored *wire.Type
}

type heldType struct {
	plan     *plan.Plan
	tab      mem.Ptr        // the interface's first word
	callback *seal.Callback // for a function
}

// held finds the type of the value in the non-nil interface whose record is at an offset.
func (l *loader) held(iface *plan.Plan, at int) (heldType, error) {
	v := wire.Value{Type: iface.Wire, At: at}
	key := heldKey{iface.Go, l.im.HeldType(v)}
	if held, known := l.heldTypes[key]; known {
		return held, nil
	}
	if iface.IsCallback() {
		held, err := l.callback(iface, v, key.stored)
		if err == nil {
			l.heldTypes[key] = held
		}
		return held, err
	}
	var fits []*plan.Plan
	var mismatch error
	for _, t := range l.Compiler.Rules.Resolve(key.stored.Name, l.Compiler.Met()) {
		if t.Kind() == reflect.Interface || !t.Implements(iface.Go) {
			continue
		}
		p := l.Compiler.InInterface(t)
		if err := l.match(key.stored, p.Wire, l.im.PathOf(v).Then(l.im.Assertion(key.stored))); err != nil {
			mismatch = err
		} else {
			fits = append(fits, p)
		}
	}
	if len(fits) == 0 && mismatch != nil {
		return heldType{}, mismatch
	}
	if len(fits) != 1 {
		return heldType{}, l.errorAt(at, plan.UnknownType(key.stored.Name, len(fits)))
	}
	sample := mem.New(iface.Go)
	mem.Value(iface.Go, sample).Set(reflect.Zero(fits[0].Go))
	l.heldTypes[key] = heldType{plan: fits[0], tab: mem.As[mem.Interface](sample).Tab}
	return l.heldTypes[key], nil
}
