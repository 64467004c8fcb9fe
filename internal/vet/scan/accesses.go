package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// What an access does. Besides these, an operator such as "+" or "max" is an update that commutes with itself,
// and "=" with some text after it stores a value that is the same every time.
const (
	opRead     = "read"
	opSet      = "set"
	opAppend   = "append"
	opDelete   = "delete"
	opFloatSum = "float sum"
	opDraw     = "draw"
	opCall     = "call" // of code that is not known
)

// Limits on a summary, which keep the work linear.
const (
	maxPath     = 12
	maxAccesses = 96
)

// access is a read or write of a place.
type access struct {
	place
	global summary.Symbol // in place of a root, for a variable that only a callee names
	op     string
	at     ast.Node
}

// collector lists the accesses that a piece of code makes, with those of its callees.
type collector struct {
	*scanner
	scope    ast.Node // variables declared in it are temporaries, or other names for a place
	keys     map[*types.Var]string
	bound    map[*types.Var]place // parameters of the literals that are being inlined
	inlining []*ast.FuncLit
	inLoop   bool // the scope is a loop's body, not a function's
	found    []access
}

func (s *scanner) collect(scope ast.Node, keys map[*types.Var]string, inLoop bool) []access {
	c := &collector{scanner: s, scope: scope, keys: keys, inLoop: inLoop, bound: map[*types.Var]place{}}
	c.visit(scope)
	return c.found
}

func (c *collector) isInner(v *types.Var) bool {
	return !isPackageVar(v) && (within(v.Pos(), c.scope) || slices.ContainsFunc(c.inlining, func(l *ast.FuncLit) bool { return within(v.Pos(), l) }))
}

func (c *collector) add(p place, op string, at ast.Node) {
	for hops := 0; p.root != nil && c.isInner(p.root); hops++ {
		origin, isBound := c.bound[p.root]
		switch {
		case hops > 8 || !slices.ContainsFunc(p.path, isIndirect):
			origin = place{}
		case isBound:
		case c.ranged[p.root] != nil:
			origin = c.placeOf(c.ranged[p.root], c.keys).then(element)
		default:
			origin = c.placeOf(c.defined[p.root], c.keys)
		}
		p = origin.then(p.path...)
	}
	if p.root != nil || op == opCall {
		c.found = append(c.found, access{place: p, op: op, at: at})
	}
}

func (c *collector) visit(n ast.Node) {
	if n == nil {
		return
	}
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit: // it runs only where it is called or passed
		case *ast.AssignStmt:
			c.assignment(n)
		case *ast.IncDecStmt:
			c.write(n.X, c.update(token.ADD, n.X))
		case *ast.SendStmt:
			c.add(c.placeOf(n.Chan, c.keys).then(element), opAppend, n.Chan)
			c.visit(n.Value)
		case *ast.RangeStmt:
			c.add(c.placeOf(n.X, c.keys).then(element), opRead, n.X)
			return true
		case *ast.IfStmt:
			return !c.selection(n)
		case *ast.BlockStmt:
			c.block(n)
		case *ast.CallExpr:
			c.call(n)
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			c.add(c.placeOf(n.(ast.Expr), c.keys), opRead, n)
			c.operands(n.(ast.Expr))
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				c.add(c.placeOf(n.X, c.keys).then(element), opSet, n.X)
			}
			return true
		default:
			return true
		}
		return false
	})
}

// operands visits what is evaluated to find a place.
func (c *collector) operands(e ast.Expr) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
	case *ast.SelectorExpr:
		c.operands(e.X)
	case *ast.StarExpr:
		c.operands(e.X)
	case *ast.IndexExpr:
		c.operands(e.X)
		c.visit(e.Index)
	default:
		c.visit(e)
	}
}

func (c *collector) write(to ast.Expr, op string) {
	p := c.placeOf(to, c.keys)
	if n := len(p.path); n > 1 && p.path[n-2] == backRef && p.path[n-1] == addressOf { // the pointer itself, not what it leads to
		p.path = p.path[:n-2]
	}
	c.add(p, op, to)
	c.operands(to)
}

func (c *collector) update(op token.Token, to ast.Expr) string {
	switch t := c.info.TypeOf(to); {
	case has(t, types.IsString):
		return opAppend
	case has(t, types.IsFloat|types.IsComplex):
		return opFloatSum
	case op == token.ADD, op == token.SUB:
		return "+"
	case op == token.MUL, op == token.OR, op == token.AND, op == token.XOR, op == token.AND_NOT, op == token.LOR, op == token.LAND:
		return op.String()
	}
	return opSet
}

func (c *collector) assignment(n *ast.AssignStmt) {
	if len(n.Lhs) != len(n.Rhs) {
		c.visit(n.Rhs[0])
		for _, to := range n.Lhs {
			c.write(to, opSet)
		}
		return
	}
	for i, to := range n.Lhs {
		op, operands := c.classify(n.Tok, to, ast.Unparen(n.Rhs[i]))
		for _, operand := range operands {
			c.visit(operand)
		}
		c.write(to, op)
	}
}

// classify says what an assignment does to its target, and what else it reads.
func (c *collector) classify(tok token.Token, to, value ast.Expr) (op string, operands []ast.Expr) {
	isTarget := func(e ast.Expr) bool { return sameText(e, to) }
	if operator, ok := operatorOf(tok); ok {
		if op = c.update(operator, to); op == opFloatSum && c.isConstant(value) { // equal steps can come in any order
			op = operator.String() + c.info.Types[value].Value.String()
		}
		return op, []ast.Expr{value}
	}
	switch value := value.(type) {
	case *ast.BinaryExpr:
		if isTarget(value.X) {
			return c.update(value.Op, to), []ast.Expr{value.Y}
		}
		if isTarget(value.Y) && value.Op != token.SUB && value.Op != token.AND_NOT {
			return c.update(value.Op, to), []ast.Expr{value.X}
		}
	case *ast.CallExpr:
		if object := c.objectOf(value.Fun); object != nil && slices.ContainsFunc(value.Args, isTarget) {
			switch name := strings.ToLower(object.Name()); {
			case name == "append":
				return opAppend, value.Args[1:]
			case oneOf(name, "min max minint maxint"):
				return name[:3], slices.DeleteFunc(slices.Clone(value.Args), isTarget)
			}
		}
	case *ast.CompositeLit:
		if len(value.Elts) == 0 {
			return "={}", nil
		}
	}
	if c.isConstant(value) || c.info.Types[value].IsNil() || c.inLoop && c.isInvariant(value) {
		return "=" + types.ExprString(value), []ast.Expr{value}
	}
	return opSet, []ast.Expr{value}
}

// isInvariant reports whether an expression uses nothing that belongs to one iteration.
func (c *collector) isInvariant(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			if v := c.variable(id); v != nil && (c.isInner(v) || c.keys[v] != "") {
				return false
			}
		}
	}
	return c.isRepeatable(e)
}

func (f *function) summarizeAccesses() {
	keys := map[*types.Var]string{}
	for i, v := range parameters(f.signature) {
		if !f.changed[v] {
			keys[v] = "[" + strconv.Itoa(i) + "]"
		}
	}
	var reads, writes []summary.Access
	seen := map[string]bool{}
	for _, a := range f.collect(f.body, keys, false) {
		shared := summary.Access{Global: a.global, Path: a.path[:min(len(a.path), maxPath)], Op: a.op}
		switch {
		case a.root != nil && isPackageVar(a.root):
			shared.Global = f.symbolOf(a.root)
		case f.params[a.root].owner == f && (a.op == opCall || slices.ContainsFunc(a.path, isIndirect)):
			shared.Param = f.params[a.root].index
		case a.op == opCall:
			shared = summary.Access{Global: "?", Op: opCall}
		case a.global == "":
			continue
		}
		key := string(shared.Global) + strconv.Itoa(shared.Param) + shared.Op + strings.Join(shared.Path, " ")
		if !seen[key] && a.op == opRead {
			reads = append(reads, shared)
		} else if !seen[key] {
			writes = append(writes, shared)
		}
		seen[key] = true
	}
	f.node.Accesses = slices.Concat(writes[:min(len(writes), maxAccesses)], reads[:min(len(reads), maxAccesses)])
}
