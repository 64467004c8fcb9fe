package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// terms says which parts of a value are unrounded products. A path is a list of steps that each end in a slash.
type terms []summary.Term

// pick narrows a value to one of its parts.
func (v terms) pick(path string) (part terms) {
	for _, t := range v {
		if rest, ok := strings.CutPrefix(t.Path, path); ok {
			t.Path = rest
			part = append(part, t)
		} else if rest, ok := strings.CutPrefix(path, t.Path); ok && t.Product == nil && len(t.From) < 80 {
			t.Path, t.From = "", t.From+rest
			part = append(part, t)
		}
	}
	return part
}

// at makes a value a part of a larger one.
func (v terms) at(path string) (whole terms) {
	for _, t := range v {
		if t.Path = path + t.Path; len(t.Path) < 80 {
			whole = append(whole, t)
		}
	}
	return whole
}

func (v terms) union(other terms) terms {
	v = slices.Clip(v)
	for _, t := range other {
		if !slices.Contains(v, t) {
			v = append(v, t)
		}
	}
	return v
}

func (v terms) without(drop func(summary.Term) bool) terms {
	return slices.DeleteFunc(slices.Clone(v), drop)
}

// slot is a variable, or a part of what it leads to.
type slot struct {
	root *types.Var
	path string
}

// fuser follows unrounded products through a function in the order in which it runs, as the compiler does after inlining.
type fuser struct {
	*function
	held     map[*types.Var]terms
	aliases  map[*types.Var]slot
	results  terms
	returns  *types.Tuple
	stores   [][]summary.Term
	sums     terms
	products map[ast.Node]*summary.Site
	fused    map[fusedIn]bool
	into     *summary.Node // the function or literal whose code is being followed
	depth    int           // of literals that are being inlined
}

type fusedIn struct {
	product  *summary.Site
	function *summary.Node
}

func (f *function) findFusion() {
	u := &fuser{
		function: f, held: map[*types.Var]terms{}, aliases: map[*types.Var]slot{},
		products: map[ast.Node]*summary.Site{}, fused: map[fusedIn]bool{}, into: f.node,
	}
	if f.signature == nil {
		u.declaration(f.body.(*ast.ValueSpec))
		return
	}
	u.returns, u.stores = f.signature.Results(), make([][]summary.Term, len(parameters(f.signature)))
	for i, v := range parameters(f.signature) {
		u.held[v] = terms{{Param: i}}
	}
	u.run(f.body.(ast.Stmt))
	if u.leave(); f.mayInline() {
		f.node.Fusion = summary.Fusion{Sums: u.sums, Results: u.results, Stores: u.stores}
	}
}

// mayInline ignores size, because a profile or another release moves that limit.
func (f *function) mayInline() bool {
	doc := f.cursor.Node().(*ast.FuncDecl).Doc
	return doc == nil || !slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.TrimSpace(c.Text) == "//go:noinline" })
}

// leave notes what the function has stored for its caller to find.
func (u *fuser) leave() {
	for i, v := range parameters(u.signature) {
		if isReference(v.Type()) {
			u.stores[i] = terms(u.stores[i]).union(u.held[v].without(func(t summary.Term) bool { return t.Path == "" && t.Product == nil && t.From == "" && t.Param == i }))
		}
	}
}

func (u *fuser) run(statements ...ast.Stmt) {
	for _, statement := range statements {
		switch n := statement.(type) {
		case *ast.BlockStmt:
			u.run(n.List...)
		case *ast.LabeledStmt:
			u.run(n.Stmt)
		case *ast.AssignStmt:
			u.assignment(n)
		case *ast.IncDecStmt:
			u.add(u.value(n.X))
			u.store(n.X, nil)
		case *ast.ReturnStmt:
			u.ret(n)
		case *ast.IfStmt:
			u.run(n.Init)
			u.value(n.Cond)
			u.branches([]ast.Stmt{n.Body, n.Else})
		case *ast.SwitchStmt:
			u.run(n.Init)
			u.value(n.Tag)
			u.branches(append(slices.Clip(n.Body.List), nil))
		case *ast.TypeSwitchStmt:
			u.run(n.Init, n.Assign)
			u.branches(append(slices.Clip(n.Body.List), nil))
		case *ast.SelectStmt:
			u.branches(append(slices.Clip(n.Body.List), nil))
		case *ast.CaseClause:
			u.values(n.List)
			u.run(n.Body...)
		case *ast.CommClause:
			u.run(n.Comm)
			u.run(n.Body...)
		case *ast.ForStmt:
			u.run(n.Init)
			u.loop(n, func() { u.value(n.Cond); u.run(n.Body, n.Post) })
		case *ast.RangeStmt:
			u.value(n.X)
			u.loop(n, func() { u.run(n.Body) })
		case nil:
		default:
			ast.Inspect(n, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.ValueSpec:
					u.declaration(n)
				case ast.Expr:
					u.value(n)
				default:
					return true
				}
				return false
			})
		}
	}
}

// branches joins what any branch leaves, since a constant condition can make one of them the only one.
func (u *fuser) branches(list []ast.Stmt) {
	before, after := u.held, map[*types.Var]terms{}
	for _, branch := range list {
		u.held = maps.Clone(before)
		if u.run(branch); !endsInReturn(branch) {
			for v, held := range u.held {
				after[v] = after[v].union(held)
			}
		}
	}
	u.held = after
}

func endsInReturn(n ast.Stmt) bool {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return len(n.List) > 0 && endsInReturn(n.List[len(n.List)-1])
	case *ast.CaseClause:
		return len(n.Body) > 0 && endsInReturn(n.Body[len(n.Body)-1])
	case *ast.ReturnStmt:
		return true
	}
	return false
}

// loop runs a body once. Nothing is fused from one iteration into the next, or out of the loop,
// so what the loop assigns holds no product at its start or after its end.
func (u *fuser) loop(n ast.Stmt, body func()) {
	for inner := range ast.Preorder(n) {
		if assign, ok := inner.(*ast.AssignStmt); ok && assign.Tok != token.DEFINE {
			for _, to := range assign.Lhs {
				if s := u.slotOf(to); s.root != nil {
					u.held[s.root] = u.held[s.root].without(func(t summary.Term) bool { return strings.HasPrefix(t.Path, s.path) })
				}
			}
		}
	}
	before := maps.Clone(u.held)
	body()
	u.held = before
}

func (u *fuser) ret(n *ast.ReturnStmt) {
	values := u.spread(n.Results, u.returns.Len())
	for i := range u.returns.Len() {
		if len(n.Results) == 0 {
			values[i] = u.held[u.returns.At(i)]
		}
		u.results = u.results.union(values[i].at(resultPath(i)))
	}
	if u.depth == 0 {
		u.leave()
	}
}

func resultPath(i int) string { return strconv.Itoa(i) + "/" }

// spread evaluates the right side of an assignment to count places.
func (u *fuser) spread(list []ast.Expr, count int) []terms {
	values := make([]terms, count)
	if call, ok := ast.Unparen(valueAt(list, 0)).(*ast.CallExpr); ok && len(list) < count {
		results := u.call(call)
		for i := range values {
			values[i] = results.pick(resultPath(i))
		}
		return values
	}
	copy(values, u.values(list))
	return values
}

func (u *fuser) declaration(spec *ast.ValueSpec) {
	for i, value := range u.spread(spec.Values, len(spec.Names)) {
		u.store(spec.Names[i], value)
	}
}

func (u *fuser) assignment(n *ast.AssignStmt) {
	if op, ok := operatorOf(n.Tok); ok {
		u.store(n.Lhs[0], u.operation(n, op, n.Lhs[0], n.Rhs[0]))
		return
	}
	for i, value := range u.spread(n.Rhs, len(n.Lhs)) {
		if v := u.variable(n.Lhs[i]); v != nil && n.Tok == token.DEFINE && !u.changed[v] && isReference(v.Type()) {
			if s := u.slotOf(valueAt(n.Rhs, i)); s.root != nil {
				u.aliases[v] = s
				continue
			}
		}
		if index, ok := n.Lhs[i].(*ast.IndexExpr); ok {
			u.value(index.Index)
		}
		u.store(n.Lhs[i], value)
	}
}

func (u *fuser) store(to ast.Expr, value terms) {
	s := u.slotOf(to)
	if s.root == nil {
		return
	}
	held := u.held[s.root]
	if !strings.Contains(s.path, anyElement) { // another index may be another element
		held = held.without(func(t summary.Term) bool { return strings.HasPrefix(t.Path, s.path) })
	}
	if held = held.union(value.at(s.path)); len(held) > 0 {
		u.held[s.root] = held
	} else {
		delete(u.held, s.root)
	}
}
