package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Flow is what a site of a trace depends on and changes.
type Flow struct {
	Parent   int // the statement or function that it is in
	Function int
	Within   int // of a value or a call: the value, call or statement that uses it
	// Reads leaves out what the values within it read. These are indexes of Locations.
	Reads, Writes []int32
	// Defines is written as a statement starts, since its own conditions may read it.
	Defines []int32
	Traits  Traits
}

// Traits is a set of facts about a site.
type Traits uint16

// The traits.
const (
	Loads     Traits = 1 << iota // it reads memory other than local variables
	Calls                        // it calls a function that may be rewritten
	Dynamic                      // it calls a function value or a method of an interface, which may not be
	Outside                      // it calls a function that is not rewritten, which may call back
	Computes                     // it does arithmetic or converts
	Compares                     // it depends on which object a pointer leads to, or on a capacity
	Branches                     // it decides what runs next
	Opaque                       // it holds references, so it can differ although a trace shows it alike
	Parameter                    // it is a parameter, as its function starts
	Ranged                       // it is a variable of a range loop
	Entry                        // it is a key or a value that a loop over a map, a function or a channel yields
	TakesMap                     // it is a call that is given a map
)

// Has reports whether any of some traits is in the set.
func (t Traits) Has(some Traits) bool { return t&some != 0 }

// noSite stands for the owner of what is outside every function.
const noSite = -1

// owner returns the innermost site of some kinds around the present node.
func (f *file) owner(kinds ...Kind) int {
	for _, n := range slices.Backward(f.ancestors) {
		if site, ok := f.owners[n]; ok && slices.Contains(kinds, f.result.Sites[site].Kind) {
			return site
		}
	}
	return noSite
}

// flowAt returns the flow that a node belongs to. It is valid until the next site is added.
func (f *file) flowAt(n ast.Node) *Flow {
	site, isOwn := f.owners[n]
	if !isOwn {
		site = f.owner(Value, Call, Statement)
	}
	if site == noSite {
		return &Flow{}
	}
	return &f.result.Flows[site]
}

// noteFlow adds what a node itself reads and writes to its flow.
func (f *file) noteFlow(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			f.noteWrite(n, target, n.Rhs[min(i, len(n.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			f.noteWrite(nil, name, nil)
		}
	case *ast.IncDecStmt:
		f.noteWrite(n, n.X, nil)
	case *ast.RangeStmt:
		if element := elementOf(f.TypeOf(n.X)); element != nil && n.Value != nil {
			flow := f.flowAt(n)
			flow.Reads = append(flow.Reads, f.elementLocation("[]", element))
		}
		for _, target := range []ast.Expr{n.Key, n.Value} {
			f.noteWrite(n, target, nil)
		}
	case *ast.TypeSwitchStmt:
		for _, clause := range n.Body.List {
			if v, ok := f.Implicits[clause].(*types.Var); ok {
				flow := f.flowAt(n)
				flow.Writes = append(flow.Writes, f.variableLocation(v))
			}
		}
	case *ast.ReturnStmt:
		if len(n.Results) == 0 {
			f.noteNamedResults(n)
		}
	case *ast.SendStmt:
		if element := elementOf(f.TypeOf(n.Chan)); element != nil {
			flow := f.flowAt(n)
			flow.Writes = append(flow.Writes, f.elementLocation("[]", element))
		}
	case ast.Expr:
		f.noteExpression(n)
	}
}

func (f *file) noteWrite(s ast.Stmt, target, value ast.Expr) {
	location, ok := f.locationOf(target)
	if !ok {
		return
	}
	written := []int32{location}
	if f.result.Locations[location].Scope != Local {
		written = f.partsOf(f.TypeOf(target), written)
	}
	// A part of a local struct or array changes all of it.
	if way := namesOnTheWay(target); len(way) > 0 && !isName(target) {
		root := way[len(way)-1]
		if _, isPointer := core(f.TypeOf(root)).(*types.Pointer); !isPointer {
			if whole, ok := f.locationOf(root); ok {
				written = append(written, whole)
			}
		}
	}
	flow := f.flowAt(s)
	if _, isOwn := f.owners[s]; s != nil && !isOwn { // it is the header of an if, a for or a switch
		flow.Defines = append(flow.Defines, written...)
		if value != nil {
			f.values.assigned[value] = append(f.values.assigned[value], written...)
		}
		return
	}
	flow.Writes = append(flow.Writes, written...)
}

func (f *file) noteNamedResults(s ast.Stmt) {
	for _, n := range slices.Backward(f.ancestors) {
		if signature := signatureOf(n); signature != nil {
			for _, name := range namesIn(signature.Results) {
				flow := f.flowAt(s)
				flow.Reads = append(flow.Reads, f.variableLocation(f.Defs[name].(*types.Var)))
			}
			return
		}
	}
}

func signatureOf(n ast.Node) *ast.FuncType {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Type
	case *ast.FuncLit:
		return n.Type
	}
	return nil
}

func namesIn(lists ...*ast.FieldList) (names []*ast.Ident) {
	for _, list := range lists {
		for i := 0; list != nil && i < len(list.List); i++ {
			names = append(names, list.List[i].Names...)
		}
	}
	return slices.DeleteFunc(names, func(name *ast.Ident) bool { return name.Name == "_" })
}

func (f *file) noteExpression(e ast.Expr) {
	flow := f.flowAt(e)
	switch e := e.(type) {
	case *ast.BinaryExpr:
		if (e.Op == token.EQL || e.Op == token.NEQ) && holdsReference(f.TypeOf(e.X)) && !f.Types[e.X].IsNil() && !f.Types[e.Y].IsNil() {
			flow.Traits |= Compares
		}
		flow.Traits |= Computes
	case *ast.UnaryExpr:
		if element := elementOf(f.TypeOf(e.X)); e.Op == token.ARROW && element != nil {
			flow.Reads, flow.Traits = append(flow.Reads, f.elementLocation("[]", element)), flow.Traits|Loads
		} else if location, ok := f.locationOf(e.X); ok && e.Op == token.AND {
			alias := f.elementLocation("*", f.TypeOf(e.X))
			f.result.Locations[location].Alias = alias
		}
	case *ast.CallExpr:
		f.noteCall(e, flow)
	case *ast.KeyValueExpr:
		if key, ok := e.Key.(*ast.Ident); ok {
			if v, ok := f.Uses[key].(*types.Var); ok && v.IsField() {
				flow.Writes = append(flow.Writes, f.variableLocation(v))
			}
		}
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		location, ok := f.locationOf(e)
		if !ok || !f.Types[e].IsValue() || f.isOverwritten(e) {
			break
		}
		if flow.Reads = append(flow.Reads, location); f.result.Locations[location].Scope != Local {
			flow.Traits |= Loads
		}
		if f.isReadWhole(e) {
			flow.Reads = f.partsOf(f.TypeOf(e), flow.Reads)
		}
	}
}

func (f *file) noteCall(call *ast.CallExpr, flow *Flow) {
	var touched []ast.Expr
	switch f.calleeOf(call) {
	case conversion:
		if flow.Traits |= Computes; f.converts(call, types.UnsafePointer, types.Uintptr) {
			flow.Traits |= Compares
		}
	case rewritten:
		flow.Traits |= Calls
	case dynamic:
		flow.Traits |= Calls | Dynamic
	case builtin:
		switch f.Text(ast.Unparen(call.Fun)) {
		case "cap":
			flow.Traits |= Compares
		case "append", "copy", "delete", "clear":
			if element := elementOf(f.TypeOf(call.Args[0])); element != nil {
				location := f.elementLocation("[]", element)
				flow.Reads, flow.Writes = append(flow.Reads, location), f.partsOf(element, append(flow.Writes, location))
			}
		}
	default:
		flow.Traits |= Calls | Outside
		touched = slices.DeleteFunc(slices.Clone(call.Args), func(e ast.Expr) bool { return !holdsReference(f.TypeOf(e)) })
		if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && f.Selections[method] != nil && (f.takesAddress(method) || holdsReference(f.TypeOf(method.X))) {
			touched = append(touched, method.X)
		}
	}
	for _, argument := range touched {
		reached := f.reachedFrom(argument)
		flow.Reads, flow.Writes, flow.Traits = append(flow.Reads, reached...), append(flow.Writes, reached...), flow.Traits|Opaque
		if _, isMap := core(f.TypeOf(argument)).(*types.Map); isMap {
			flow.Traits |= TakesMap
		}
	}
}

// isOverwritten reports whether an expression is assigned to without being read.
func (f *file) isOverwritten(e ast.Expr) bool {
	is := func(other ast.Expr) bool { return ast.Unparen(other) == e }
	switch parent := f.parent().(type) {
	case *ast.AssignStmt:
		return (parent.Tok == token.ASSIGN || parent.Tok == token.DEFINE) && slices.ContainsFunc(parent.Lhs, is)
	case *ast.RangeStmt:
		return is(parent.Key) || is(parent.Value)
	}
	return false
}

// isReadWhole reports whether all of an expression's value is used, and not a part of it or its address.
func (f *file) isReadWhole(e ast.Expr) bool {
	is := func(other ast.Expr) bool { return ast.Unparen(other) == e }
	switch parent := f.parent().(type) {
	case *ast.SelectorExpr, *ast.IncDecStmt:
		return false
	case *ast.IndexExpr:
		return !is(parent.X)
	case *ast.SliceExpr:
		return !is(parent.X)
	case *ast.UnaryExpr:
		return parent.Op != token.AND
	case *ast.AssignStmt:
		return !slices.ContainsFunc(parent.Lhs, is)
	case *ast.RangeStmt:
		return is(parent.X)
	case *ast.CallExpr:
		return !is(parent.Fun)
	}
	return true
}
