package state

import (
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/rules"
)

// Rule is an exception to how a [Schema] treats values. [NewSchema] reports a rule that makes no sense.
type Rule struct{ rule rules.Rule }

// Skip leaves fields of T out of the state, as the tag `lockstep:"-"` does: they are never entered, compared,
// restored or encoded. With no field names it covers every value of T and every pointer to one.
func Skip[T any](fields ...string) Rule {
	return exempt(rules.Skipped, reflect.TypeFor[T](), "", fields)
}

// Unhashed keeps fields of T out of checksums and diffs, as the tag `lockstep:"unhashed"` does. They are still
// restored and encoded. With no field names it covers every value of T and every pointer to one.
func Unhashed[T any](fields ...string) Rule {
	return exempt(rules.Unhashed, reflect.TypeFor[T](), "", fields)
}

// Include makes fields of one of Lockstep's own types part of the state, such as Bullet in physics.BodyDef. A field that came
// after the first release has the tag `lockstep:"added"`, and is only restored, so that older games keep their checksums
// and saves. [Schema.Marshal] refuses a state in which such a field is set, until this rule names it.
func Include[T any](fields ...string) Rule {
	return Rule{rules.Rule{Kind: rules.Include, Type: reflect.TypeFor[T](), Fields: slices.Clone(fields)}}
}

// SkipNamed is [Skip] for a type that cannot be imported, written as "package.Type" or "import/path.Type".
// The name of a generic type covers all its instances. A name that matches nothing is an error.
func SkipNamed(typeName string, fields ...string) Rule {
	return exempt(rules.Skipped, nil, typeName, fields)
}

// UnhashedNamed is [Unhashed] for a type that is named as in [SkipNamed].
func UnhashedNamed(typeName string, fields ...string) Rule {
	return exempt(rules.Unhashed, nil, typeName, fields)
}

func exempt(mode rules.Mode, t reflect.Type, name string, fields []string) Rule {
	return Rule{rules.Rule{Kind: rules.Exempt, Mode: mode, Type: t, Name: name, Fields: slices.Clone(fields)}}
}

// BehindInterface says that a named type is reached only through an interface, where [NewSchema] cannot look.
// [Schema.Audit] then reports the rule for as long as it has matched nothing.
func (r Rule) BehindInterface() Rule {
	r.rule.Hidden = true
	return r
}

// Register declares that T or *T may stand in an interface, so that another process can load it.
// T is hashed and stored under the name given, which lets it be renamed or moved later.
func Register[T any](name string) Rule {
	return Rule{rules.Rule{Kind: rules.Register, Type: reflect.TypeFor[T](), Name: name}}
}

// Formerly gives the names that a field of T has in older saves, as the tag `lockstep:"was=name"` does.
// A name with dots leads through structs, so Formerly[unit]("stats.hp", "hp") moves a field into one.
// It changes no checksum, and matters only to [Schema.Migrate] and to comparisons across versions.
func Formerly[T any](field string, former ...string) Rule {
	return Rule{rules.Rule{Kind: rules.Formerly, Type: reflect.TypeFor[T](), Name: field, Former: slices.Clone(former)}}
}

// Formerly gives the names that the type of a [Register] rule, or the variable of a [Global] rule, has in older saves.
// A type that was not registered then has the name "package.Type".
func (r Rule) Formerly(names ...string) Rule {
	r.rule.Former = slices.Concat(r.rule.Former, names)
	return r
}

// RegisterNamed is [Register] for a type that cannot be imported, written as "package.Type" or "import/path.Type".
// The name of a generic type covers all its instances. The type keeps its stored name, so no checksum changes.
func RegisterNamed(typeName string) Rule {
	return Rule{rules.Rule{Kind: rules.RegisterNamed, Name: typeName}}
}

// Global makes a package variable part of the state, under a name that paths and saves use.
// Each Sim has its own copy: see [Schema.OwnGlobals].
func Global[T any](name string, variable *T) Rule { return declare(rules.Global, name, variable) }

// Shared declares a package variable to be a read-only table. It is hashed once, when a schema first reads a
// state, and is never saved. References to anything in it keep their identity through Marshal and Unmarshal.
func Shared[T any](name string, table *T) Rule { return declare(rules.Shared, name, table) }

// Handles declares a package variable to be a table of things outside the simulation, such as images or sounds.
// The state's pointers to them are compared and saved by their place in the table, and are never entered.
// The table may be any nesting of slices, arrays, maps, structs and interfaces, or a function that returns one.
// It may be filled late, as long as a place means the same thing on every machine.
func Handles[T any](name string, table *T) Rule { return declare(rules.Handles, name, table) }

// Pointees tells what the unsafe.Pointers under a T lead to. list returns the same addresses as typed pointers,
// in any arrangement that does not depend on the machine. Its result is compared, restored and saved as if it
// were a field of T with this name, and a load points the unsafe.Pointers at the loaded values.
// list runs for every checksum and save, and must change nothing.
func Pointees[T, List any](name string, list func(*T) List) Rule {
	view := rules.View{Owner: reflect.TypeFor[T](), Name: name, Type: reflect.TypeFor[List]()}
	if list != nil {
		view.Get = func(owner mem.Ptr) mem.Ptr { return mem.Of(new(list(mem.As[T](owner)))) }
	}
	return Rule{rules.Rule{Kind: rules.Pointees, Type: view.Type, View: view}}
}

func declare[T any](kind rules.Kind, name string, variable *T) Rule {
	return Rule{rules.Rule{Kind: kind, Type: reflect.TypeFor[T](), Name: name, Variable: mem.Of(variable)}}
}
