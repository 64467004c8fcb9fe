package sealer

import (
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/hazard"
)

func (f *file) registerVariables() {
	for _, name := range f.Types.Scope().Names() {
		if f.orders.Variables[name] != nil {
			f.register("Variable(%q, &%s, %s)", storedPath(f.Types)+"."+name, name, quoted(f.orders.Variables[name]))
			f.note(f.Types.Scope().Lookup(name).Pos(), hazard.GlobalVar, "%s belongs to the Sim, because it differs from match to match", name)
		}
		if f.orders.Tables[name] != nil {
			f.register("Table(%q, &%s, %s)", storedPath(f.Types)+"."+name, name, quoted(f.orders.Tables[name]))
			f.note(f.Types.Scope().Lookup(name).Pos(), hazard.UnsavedState, "%s is a shared table, so the state's pointers into it survive a load", name)
		}
	}
}

func quoted(texts []string) string {
	var list []string
	for _, text := range texts {
		list = append(list, strconv.Quote(text))
	}
	return strings.Join(list, ", ")
}

// repeatInitializer has a package variable that is seeded from the clock, or by chance, seeded again at the start of each match.
func (f *file) repeatInitializer(c inspector.Cursor, target, value ast.Expr) bool {
	id, _ := target.(*ast.Ident)
	v, _ := f.Info.ObjectOf(id).(*types.Var)
	if v == nil || !isPackageLevel(v) || f.orders.Variables[v.Name()] == nil || len(f.outerNames(c.Child(value))) > 0 {
		return false
	}
	// In an init function, it must run whatever happens.
	if decl, isDirect := c.Parent().Parent().Node().(*ast.FuncDecl); f.Info.Defs[id] == nil && (!isDirect || decl.Name.Name != "init" || decl.Recv != nil) {
		return false
	}
	repeats := false
	for _, seed := range f.orders.Seeds[v.Name()] {
		if f.position(value.Pos()).Compare(seed.At) <= 0 && seed.At.Compare(f.position(value.End())) < 0 {
			repeats = true
			f.result.Changes = append(f.result.Changes, Change{
				File: seed.At.File, Line: seed.At.Line, Column: seed.At.Column, Cause: seed.Cause, Repeats: true,
				Says: v.Name() + " is given this value again at the start of each match",
			})
		}
	}
	if repeats {
		mark := f.Mark()
		f.visit(c.Child(value))
		text := f.Cut(value, mark)
		f.Replace(value.Pos(), value.End(), text)
		f.register("Initializer(%q, func() { %s = %s }, %s)", storedPath(f.Types)+"."+v.Name(), v.Name(), text, quoted(f.orders.Variables[v.Name()]))
	}
	return repeats
}
