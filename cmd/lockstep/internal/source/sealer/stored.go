package sealer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Facts are what the packages that import one need to know of it.
type Facts struct {
	// Keeps lists the parameters of function type that may outlive a call, by the function's full name.
	Keeps map[string][]int
	// Recovers holds the full names of the functions that call recover, and so must be deferred directly.
	Recovers map[string]bool
	// Aliases gives a name that others can write to each type in its API that they could not.
	Aliases map[string]string
}

// Learn returns the facts of a package.
func Learn(source Source) *Facts {
	a := analyze(source, nil)
	facts := &Facts{Keeps: map[string][]int{}, Recovers: map[string]bool{}, Aliases: map[string]string{}}
	for function := range a.declared {
		if a.recovers(function) {
			facts.Recovers[function.FullName()] = true
		}
		for i := range function.Signature().Params().Len() {
			if isFunction(function.Signature().Params().At(i).Type()) && a.keeps(function, i, visited{}) {
				facts.Keeps[function.FullName()] = append(facts.Keeps[function.FullName()], i)
			}
		}
	}
	for _, hidden := range a.hiddenTypes() {
		facts.Aliases[qualified(hidden)] = a.aliasOf(hidden)
	}
	return facts
}

// analysis tells which function values may be stored, and which variables can change.
type analysis struct {
	Source
	root     inspector.Cursor
	uses     map[*types.Var][]inspector.Cursor // of local variables
	declared map[*types.Func]inspector.Cursor
	defined  map[types.Object]inspector.Cursor // local variables and types
	held     []summary.Position
}

func analyze(source Source, held []summary.Position) *analysis {
	a := &analysis{
		Source: source, root: inspector.New(source.Files).Root(), held: held,
		uses: map[*types.Var][]inspector.Cursor{}, declared: map[*types.Func]inspector.Cursor{}, defined: map[types.Object]inspector.Cursor{},
	}
	for c := range a.root.Preorder((*ast.Ident)(nil)) {
		id := c.Node().(*ast.Ident)
		if v := a.local(id); v != nil {
			a.uses[v] = append(a.uses[v], c)
		}
		switch object := a.Info.Defs[id].(type) {
		case *types.Func:
			a.declared[object] = c.Parent()
		case *types.Var, *types.TypeName:
			a.defined[object] = c
		}
	}
	return a
}

// local returns the local variable that a name uses, or nil.
func (a *analysis) local(id *ast.Ident) *types.Var {
	if v, ok := a.Info.Uses[id].(*types.Var); ok && !v.IsField() && !isPackageLevel(v) {
		return v
	}
	return nil
}

func (a *analysis) position(pos token.Pos) summary.Position {
	at := a.Fset.PositionFor(pos, false)
	return summary.Position{File: at.Filename, Line: at.Line, Column: at.Column}
}

func isFunction(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

// visited holds the variables that a question has already led to.
type visited map[*types.Var]bool

// isStored reports whether the function that an expression gives may outlive the call that evaluates it.
// It errs towards yes, which only costs time.
func (a *analysis) isStored(c inspector.Cursor, seen visited) bool {
	if _, isLiteral := c.Node().(*ast.FuncLit); isLiteral && slices.Contains(a.held, a.position(c.Node().Pos())) {
		return true
	}
	kind, i := c.ParentEdge()
	switch parent := c.Parent().Node().(type) {
	case *ast.ParenExpr:
		return a.isStored(c.Parent(), seen)
	case *ast.BinaryExpr, *ast.RangeStmt:
		return false
	case *ast.CallExpr:
		return kind == edge.CallExpr_Args && a.isKeptBy(c.Parent(), i, seen)
	case *ast.AssignStmt:
		return kind == edge.AssignStmt_Rhs && a.isKeptIn(parent.Lhs[i], seen)
	case *ast.ValueSpec:
		return a.isKeptIn(parent.Names[i], seen)
	case *ast.ReturnStmt: // an iterator that the state holds is among those that are known to be held
		return !isIterator(a.Info.TypeOf(c.Node().(ast.Expr)))
	}
	return true
}

func isIterator(t types.Type) bool {
	outer, _ := t.Underlying().(*types.Signature)
	if outer == nil || outer.Params().Len() != 1 || outer.Results().Len() != 0 {
		return false
	}
	yield, _ := outer.Params().At(0).Type().Underlying().(*types.Signature)
	return yield != nil && yield.Results().Len() == 1 && types.Identical(yield.Results().At(0).Type(), types.Typ[types.Bool])
}

func (a *analysis) isKeptBy(call inspector.Cursor, argument int, seen visited) bool {
	n := call.Node().(*ast.CallExpr)
	if conversion := a.Info.Types[n.Fun]; conversion.IsType() {
		return !isFunction(conversion.Type) || a.isStored(call, seen)
	}
	callee := typeutil.StaticCallee(a.Info, n)
	if callee == nil {
		return true
	}
	if selector, ok := ast.Unparen(n.Fun).(*ast.SelectorExpr); ok && a.Info.Selections[selector] != nil && a.Info.Selections[selector].Kind() == types.MethodExpr {
		argument--
	}
	params := callee.Origin().Signature().Params()
	return argument < 0 || argument >= params.Len() || !isFunction(params.At(argument).Type()) || a.keeps(callee.Origin(), argument, seen)
}

// keeps takes the standard library to keep nothing, since a state could not hold what it makes of a function.
func (a *analysis) keeps(function *types.Func, param int, seen visited) bool {
	if _, isOwn := a.declared[function]; isOwn {
		return a.isVariableStored(function.Signature().Params().At(param), seen)
	}
	facts := a.Facts[function.Pkg().Path()]
	return facts != nil && slices.Contains(facts.Keeps[function.FullName()], param)
}

func (a *analysis) isKeptIn(target ast.Expr, seen visited) bool {
	id, _ := ast.Unparen(target).(*ast.Ident)
	if id != nil && id.Name == "_" {
		return false
	}
	v, _ := a.Info.ObjectOf(id).(*types.Var)
	return v == nil || isPackageLevel(v) || v.Kind() == types.ResultVar || !isFunction(v.Type()) || a.isVariableStored(v, seen)
}

func (a *analysis) isVariableStored(v *types.Var, seen visited) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	for _, use := range a.uses[v] {
		if a.isStored(use, seen) {
			return true
		}
		for literal := range use.Enclosing((*ast.FuncLit)(nil)) {
			if !contains(literal.Node(), v.Pos()) && a.isStored(literal, seen) {
				return true
			}
		}
	}
	return false
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

func (a *analysis) recovers(function *types.Func) (found bool) {
	declaration, isOwn := a.declared[function]
	if !isOwn {
		return function.Pkg() != nil && a.Facts[function.Pkg().Path()] != nil && a.Facts[function.Pkg().Path()].Recovers[function.FullName()]
	}
	declaration.Inspect(nil, func(c inspector.Cursor) bool {
		id, _ := c.Node().(*ast.Ident)
		_, isLiteral := c.Node().(*ast.FuncLit)
		found = found || id != nil && a.Info.Uses[id] == types.Universe.Lookup("recover")
		return !isLiteral
	})
	return found
}
