package scan

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// noteGlobalWrite reports a write to a package variable. The linker drops it if nothing that matters reads the variable.
func (f *function) noteGlobalWrite(a access) {
	if f.runsOnce() || f.fillsLazily(a) {
		return
	}
	site := f.site(a.at, hazard.GlobalVar, "the simulation writes and reads "+a.root.Name()+", which outlives the match and is not rolled back",
		"Move it into the state, or add to Rules: state.Global(\""+a.root.Name()+"\", &"+a.root.Name()+").")
	site.Value = f.symbolOf(a.root)
	f.report(f.about(a.root, site))
}

// about ties a site to a package variable, whose declaration may allow it.
func (s *scanner) about(variable types.Object, site summary.Site) summary.Site {
	declared := s.position(variable.Pos())
	site.Variable, site.Allowed = s.symbolOf(variable), site.Allowed || s.allowed[allowance{declared.File, declared.Line, hazard.GlobalVar}]
	return site
}

// findOnce reports a package's sync.Once that acts on a match, which happens in a process's first match alone.
func (f *function) findOnce(call *ast.CallExpr) {
	once, action := f.placeOf(f.arguments(call)[0], nil).root, f.onlyValue(call.Args[0])
	if once == nil || !isPackageVar(once) || f.standsAlone(action) {
		return
	}
	changesMatch := func(a access) bool {
		return a.op != opRead && a.root != nil && !isPackageVar(a.root) && slices.ContainsFunc(a.path, isIndirect)
	}
	if literal, ok := action.(*ast.FuncLit); !ok || slices.ContainsFunc(f.collect(literal.Body, nil, false), changesMatch) {
		f.report(f.about(once, f.site(call, hazard.GlobalVar, once.Name()+" outlives the match, so this runs in a process's first match alone", "Keep a flag in the state.")))
	}
}

// noteCapturedWrite tells the function which returns this literal that its result has a memory.
func (f *function) noteCapturedWrite(a access) {
	if f.outer == nil || f.outer.node.Remembers != nil || !within(a.root.Pos(), f.outer.cursor.Node()) || within(a.root.Pos(), f.cursor.Node()) {
		return
	}
	if _, isReturned := f.cursor.Parent().Node().(*ast.ReturnStmt); isReturned && !f.inLiteral(a.at) && !f.fillsLazily(a) {
		site := f.site(a.at, hazard.GlobalVar, "a package variable holds this callback, so "+a.root.Name()+" outlives the match and is not rolled back", "Move it into the state.")
		site.Value = f.symbolOf(a.root)
		f.outer.node.Remembers = &site
	}
}

// findStaticCallbacks reports the package variables that start as a callback with a memory.
func (f *function) findStaticCallbacks(spec *ast.ValueSpec) {
	for i, name := range spec.Names {
		call, ok := valueAt(spec.Values, i).(*ast.CallExpr)
		if !ok {
			continue
		}
		maker := f.summaryOf(f.callee(call))
		if literal, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
			maker = f.nodeOf(f.symbolAt(literal.Pos()))
		}
		if variable := f.info.Defs[name]; maker != nil && maker.Remembers != nil {
			holder := f.nodeOf(f.symbolOf(variable))
			holder.Sites = append(holder.Sites, f.about(variable, *maker.Remembers))
		}
	}
}

// runsOnce reports whether the function is a literal given to sync.Once, which fills a table as an initializer would.
func (f *function) runsOnce() bool {
	return f.outer != nil && strings.HasPrefix(f.calleeName(f.cursor.Parent().Node()), "sync.Once") && f.standsAlone(f.cursor.Node())
}

// fillsLazily reports whether a write is under "if table == nil" or "if len(table) == 0", and is the same in every match.
func (f *function) fillsLazily(a access) bool {
	c, found := f.cursor.FindNode(a.at)
	if !found {
		return false
	}
	for test := range c.Enclosing((*ast.IfStmt)(nil)) {
		n := test.Node().(*ast.IfStmt)
		condition, name := types.ExprString(n.Cond), a.root.Name()
		if (condition == name+" == nil" || condition == "len("+name+") == 0") && within(a.at.Pos(), n.Body) {
			return f.standsAlone(n.Body)
		}
	}
	return false
}

// standsAlone reports whether some code uses no local variable from outside it, and so nothing of the match.
func (f *function) standsAlone(code ast.Node) bool {
	for n := range ast.Preorder(code) {
		if id, ok := n.(*ast.Ident); ok {
			if v, ok := f.info.Uses[id].(*types.Var); ok && !v.IsField() && !isPackageVar(v) && !within(v.Pos(), code) {
				return false
			}
		}
	}
	return true
}
