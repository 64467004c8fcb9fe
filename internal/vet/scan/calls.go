package scan

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// call adds the accesses that a call makes.
func (c *collector) call(call *ast.CallExpr) {
	if c.isOutput(call) {
		for _, argument := range call.Args {
			before := len(c.found)
			c.visit(argument)
			c.found = append(c.found[:before], slices.DeleteFunc(c.found[before:], func(a access) bool { return a.op == opRead })...)
		}
		return
	}
	name, callee, arguments := c.calleeName(call), c.callee(call), c.arguments(call)
	for i, argument := range arguments {
		if literal, ok := c.onlyValue(argument).(*ast.FuncLit); ok {
			if !strings.HasPrefix(name, "sync.Once") {
				c.inline(literal, func(int) place { return c.argument(call, 0).then(element) })
			}
		} else if p := c.argument(call, i); len(p.path) > 0 && p.path[len(p.path)-1] == addressOf {
			c.operands(argument)
		} else {
			c.visit(argument)
		}
	}
	switch {
	case c.isConversion(call):
	case c.isBuiltin(call):
		c.builtin(name, call)
	case callee == nil:
		if literal, ok := c.onlyValue(call.Fun).(*ast.FuncLit); ok {
			c.inline(literal, func(i int) place { return c.argument(call, i) })
		} else {
			c.add(c.placeOf(call.Fun, c.keys), opCall, call.Fun)
		}
	case c.summaryOf(callee) != nil:
		c.apply(c.summaryOf(callee), call)
	case isAbstract(callee) && (callee.Pkg() == c.pkg || callee.Pkg() != nil && c.imported[callee.Pkg().Path()] != nil && !IsContainer(callee.Pkg().Path())):
		c.applyImplementations(callee, call)
	default:
		c.listed(callee, call)
	}
}

// argument returns the place that is passed. For a method, that follows the implicit & or *.
func (c *collector) argument(call *ast.CallExpr, i int) place {
	method := c.receiver(call)
	if i > 0 || method == nil {
		return c.placeOf(valueAt(c.arguments(call), i), c.keys)
	}
	p, t := c.placeOf(method, c.keys), c.info.TypeOf(method.X)
	if steps := c.fieldsOf(method); len(steps) > 0 {
		t = steps[len(steps)-1].field.Type()
	}
	callee := c.callee(call)
	if callee == nil || isAbstract(callee) {
		return p
	}
	switch wants, has := is[*types.Pointer](callee.Signature().Recv().Type()), is[*types.Pointer](t); {
	case wants && !has:
		return p.then(addressOf)
	case has && !wants:
		return p.then(deref)
	}
	return p
}

func (c *collector) inline(literal *ast.FuncLit, argument func(int) place) {
	if slices.Contains(c.inlining, literal) || len(c.inlining) > 3 {
		return
	}
	for i, v := range parameters(c.info.TypeOf(literal).(*types.Signature)) {
		c.bound[v] = argument(i)
	}
	c.inlining = append(c.inlining, literal)
	c.visit(literal.Body)
	c.inlining = c.inlining[:len(c.inlining)-1]
}

func (c *collector) builtin(name string, call *ast.CallExpr) {
	if len(call.Args) == 0 {
		return
	}
	switch first := c.placeOf(call.Args[0], c.keys); {
	case name == "delete":
		c.add(first.then(c.indexStep(c.keys, call.Args[1])), opDelete, call.Args[0])
	case name == "clear":
		c.add(first.then(element), opDelete, call.Args[0])
	case name == "copy":
		c.add(first.then(element), opSet, call.Args[0])
	case name == "len" && is[*types.Map](c.info.TypeOf(call.Args[0])):
		c.add(first.then(element), opRead, call)
	}
}

// apply restates a callee's accesses in the caller's terms.
func (c *collector) apply(callee *summary.Node, call *ast.CallExpr) {
	arguments := c.arguments(call)
	for _, a := range callee.Accesses {
		path := slices.Clone(a.Path)
		for i, step := range path {
			if param, err := strconv.Atoi(strings.Trim(step, "[]")); err == nil {
				path[i] = c.indexStep(c.keys, valueAt(arguments, param))
			}
		}
		if a.Global != "" {
			c.found = append(c.found, access{place{path: path}, a.Global, a.Op, call})
			continue
		}
		if argument := c.onlyValue(valueAt(arguments, a.Param)); a.Op == opCall && len(path) == 0 {
			_, isLiteral := argument.(*ast.FuncLit)
			if named, ok := c.objectOf(argument).(*types.Func); isLiteral || ok && isPure(c.summaryOf(named)) {
				continue
			}
		}
		c.add(c.argument(call, a.Param).then(path...), a.Op, call)
	}
}

func isPure(f *summary.Node) bool {
	return f == nil || !slices.ContainsFunc(f.Accesses, func(a summary.Access) bool { return a.Op != opRead })
}

// applyImplementations takes a call through an interface for a call of each method of that name,
// in this package and the interface's.
func (c *collector) applyImplementations(method *types.Func, call *ast.CallExpr) {
	var all []*summary.Node
	wanted := methodNames(method.Signature().Recv().Type())
	implements := func(methods map[summary.Symbol]summary.Symbol) bool {
		return !slices.ContainsFunc(wanted, func(name string) bool { return methods[summary.Symbol(name)] == "" })
	}
	for _, candidate := range c.methods[method.Name()] {
		all = append(all, c.summaryOf(candidate))
	}
	if pkg := c.imported[method.Pkg().Path()]; pkg != nil {
		for _, name := range slices.Sorted(maps.Keys(pkg.Methods)) {
			if node := pkg.Nodes[name+"."+summary.Symbol(method.Name())]; node != nil && implements(pkg.Methods[name]) {
				all = append(all, node)
			}
		}
	}
	for _, implementation := range all {
		c.apply(implementation, call)
	}
	if len(all) == 0 {
		c.add(place{}, opCall, call.Fun)
	}
}

// listed adds the accesses of a function whose source is not read.
func (c *collector) listed(callee *types.Func, call *ast.CallExpr) {
	changed := changedArgument(callee)
	if changed < 0 {
		return
	}
	p, name, op := c.argument(call, changed).then(deref), fullName(callee), opSet
	switch {
	case strings.HasPrefix(name, "math/rand"):
		op = opDraw
	case strings.HasPrefix(name, "sync/atomic.") && strings.HasPrefix(callee.Name(), "Add"), strings.HasPrefix(name, "sync.WaitGroup."):
		op = "+"
	case oneOf(name, "sync.Map.Store sync.Map.Delete reflect.Value.SetMapIndex"):
		p = p.then(c.indexStep(c.keys, call.Args[0]))
	case strings.HasPrefix(callee.Name(), "Write"), strings.HasPrefix(callee.Name(), "Push"), strings.HasPrefix(name, "fmt."):
		op = opAppend
	}
	c.add(p, op, call)
}
