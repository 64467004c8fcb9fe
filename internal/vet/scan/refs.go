package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// calledByReflection are the methods that fmt and the encoders look for in any value.
var calledByReflection = strings.Fields("String Error MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalBinary UnmarshalBinary")

// refer records the functions, variables and methods that a node leads to.
func (f *function) refer(c inspector.Cursor) {
	add := func(to summary.Symbol, call bool) {
		f.node.Refs = append(f.node.Refs, summary.Ref{To: to, At: f.position(c.Node().Pos()), Call: call})
	}
	switch n := c.Node().(type) {
	case *ast.FuncLit:
		literal := f.newFunction(f.symbolAt(n.Pos()), strings.TrimSuffix(f.node.Name, ".func")+".func", f.info.TypeOf(n).(*types.Signature), c, n.Body)
		literal.outer = f
		if literal.scan(); !f.stored[n] {
			add(literal.symbol, false)
		}
	case *ast.SelectorExpr:
		for _, step := range f.fieldsOf(n) {
			if carriesCode(step.field.Type()) && !isAssigned(c) {
				add(fieldSymbol(step.owner, step.field), false)
			}
		}
		if method, ok := f.info.Uses[n.Sel].(*types.Func); ok && isAbstract(method) {
			f.node.Invokes = append(f.node.Invokes, f.invoke(method.Signature().Recv().Type(), method.Name(), n.Sel.Pos()))
		}
	case *ast.Ident:
		for argument := range f.info.Instances[n].TypeArgs.Types() {
			if namedOf(argument) != nil {
				add(typeSymbol(argument), false)
			}
		}
		switch object := f.info.Uses[n].(type) {
		case *types.Func:
			if !f.stored[n] && f.isFollowed(object) {
				add(f.symbolOf(object), f.callOf(c) != nil)
			}
		case *types.Var:
			// What a caller passes, the caller has reached. So a helper that Draw uses too does not bring in Draw's callbacks.
			if isPackageVar(object) || !object.IsField() && carriesCode(object.Type()) && f.params[object].owner != f {
				add(f.symbolOf(object), false)
			}
		}
	case *ast.CallExpr:
		f.referFromLibrary(n)
	}
}

func isAssigned(c inspector.Cursor) bool {
	assign, ok := c.Parent().Node().(*ast.AssignStmt)
	return ok && slices.Contains(assign.Lhs, c.Node().(ast.Expr))
}

// referFromLibrary assumes that a function whose source is not followed calls every method that it asks for.
func (f *function) referFromLibrary(call *ast.CallExpr) {
	callee := f.callee(call)
	if callee == nil || isAbstract(callee) || f.isFollowed(callee) {
		return
	}
	f.transferArguments(call, func(to target, _ ast.Expr) {
		if to.typ == nil || !types.IsInterface(to.typ) {
			return
		}
		for _, name := range slices.Concat(methodNames(to.typ), calledByReflection) {
			f.node.Invokes = append(f.node.Invokes, f.invoke(to.typ, name, call.Pos()))
		}
	})
}

func (s *scanner) invoke(iface types.Type, method string, at token.Pos) summary.Invoke {
	return summary.Invoke{Method: method, Interface: methodNames(iface), At: s.position(at)}
}

func methodNames(iface types.Type) (names []string) {
	for method := range iface.Underlying().(*types.Interface).Methods() {
		names = append(names, method.Name())
	}
	return names
}

// carriesCode reports whether a type is a function or an interface, or a collection of them.
func carriesCode(t types.Type) bool {
	for range 8 { // a type can be its own element
		if t == nil {
			break
		}
		switch u := t.Underlying().(type) {
		case *types.Signature, *types.Interface:
			return true
		case container:
			t = u.Elem()
		default:
			return false
		}
	}
	return false
}

// hold links a holder to the code that is put in it, so that a callback counts where it is read, not where it is set.
func (f *function) hold(to target, value ast.Expr) {
	if !carriesCode(to.typ) {
		return
	}
	var refs []summary.Ref
	if t := f.info.TypeOf(value); types.IsInterface(to.typ) && !types.IsInterface(t) && namedOf(t) != nil {
		refs = append(refs, summary.Ref{To: typeSymbol(t), At: f.position(value.Pos())})
		f.node.Refs = append(f.node.Refs, refs...)
	}
	if to.holder == "" {
		return
	}
	refs = append(refs, f.carried(value, to.lasts)...)
	if isHook(to.holder) {
		f.out.Entries, f.out.Declares = append(f.out.Entries, refs...), true
	}
	if len(refs) > 0 {
		holder := f.nodeOf(to.holder)
		for _, ref := range refs {
			ref.By = f.symbol
			holder.Refs = append(holder.Refs, ref)
		}
	}
}

// carried lists the code that an expression's value may hold. With putAway, naming it there does not reach it.
func (f *function) carried(e ast.Expr, putAway bool) (refs []summary.Ref) {
	add := func(to summary.Symbol) { refs = append(refs, summary.Ref{To: to, At: f.position(e.Pos())}) }
	each := func(list []ast.Expr, putAway bool) {
		for _, e := range list {
			if pair, ok := e.(*ast.KeyValueExpr); ok {
				e = pair.Value
			}
			if t := f.info.TypeOf(e); carriesCode(t) {
				refs = append(refs, f.carried(e, putAway)...)
			} else if t != nil && namedOf(t) != nil {
				add(typeSymbol(t))
			}
		}
	}
	if callee, ok := f.objectOf(e).(*types.Func); ok {
		f.stored[nameIn(e)] = f.stored[nameIn(e)] || putAway
		add(f.symbolOf(callee))
		return refs
	}
	if v := f.variable(e); v != nil {
		add(f.symbolOf(v))
		return refs
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.FuncLit:
		f.stored[e] = f.stored[e] || putAway
		add(f.symbolAt(e.Pos()))
	case *ast.SelectorExpr:
		for _, step := range f.fieldsOf(e) {
			add(fieldSymbol(step.owner, step.field))
		}
	case *ast.IndexExpr:
		return f.carried(e.X, false)
	case *ast.CompositeLit:
		if carriesCode(f.info.TypeOf(e)) {
			each(e.Elts, putAway)
		}
	case *ast.CallExpr:
		if callee := f.callee(e); f.isFollowed(callee) {
			add(f.symbolOf(callee))
		}
		each(e.Args, putAway && (f.isBuiltin(e) || f.isConversion(e)))
	}
	return refs
}
