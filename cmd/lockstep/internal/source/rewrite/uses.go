package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/reach"
)

// Uses knows where some hooks first write, or else read, each field and package variable.
type Uses struct {
	first  map[token.Position]Site // by where the object is declared, which is the same in every load
	weight map[token.Position]int
	nodes  map[ast.Node]bool // the assignments and calls
}

// What makes one use a better place to blame than another.
const (
	weightOfUse  = 1 << iota
	weightOfCall // of a method, or an assignment by way of a local variable: both may well write
	weightOfWrite
	weightOfStep // what New and Loaded do is the same every time
)

// UsesIn looks through the parts that some hooks reach, of which those in stepped run in Step.
func UsesIn(parts, stepped []reach.Part) *Uses {
	inStep := map[ast.Node]int{}
	for _, p := range stepped {
		// A Game's declaration holds other hooks too.
		p.Inspect(func(n ast.Node) {
			if _, ok := n.(*ast.Ident); ok {
				inStep[n] = weightOfStep
			}
		})
	}
	u := &Uses{first: map[token.Position]Site{}, weight: map[token.Position]int{}, nodes: map[ast.Node]bool{}}
	for _, p := range parts {
		decl, _ := p.Node.(*ast.FuncDecl)
		isInit, inLiteralUntil := decl != nil && decl.Recv == nil && decl.Name.Name == "init", token.NoPos
		info, origins := p.Package.TypesInfo, map[types.Object][]*ast.Ident{}
		noteAt := func(pos token.Pos, id *ast.Ident, weight int, byCall bool) {
			v, ok := info.Uses[id].(*types.Var)
			if !ok || !v.IsField() && v.Kind() != types.PackageVar {
				return
			}
			key, at := p.Package.Fset.PositionFor(v.Origin().Pos(), false), edit.Position(p.Package.Fset, pos)
			if weight += inStep[id]; weight > u.weight[key] {
				u.first[key], u.weight[key] = Site{File: at.Filename, Line: at.Line, Function: p.Name, ByCall: byCall}, weight
			}
		}
		note := func(id *ast.Ident, weight int) { noteAt(id.Pos(), id, weight, weight == weightOfCall) }
		p.Inspect(func(n ast.Node) {
			if literal, ok := n.(*ast.FuncLit); ok {
				inLiteralUntil = max(inLiteralUntil, literal.End())
			}
			// Of an init function, only the closures that it leaves behind run during a match.
			if isInit && n.Pos() >= inLiteralUntil {
				return
			}
			noteOrigins(n, info, origins)
			for _, target := range targetsOf(n) {
				u.nodes[n] = true
				for _, id := range namesOnTheWay(target) {
					note(id, weightOfWrite)
					for _, origin := range origins[info.Uses[id]] {
						if !isName(target) {
							noteAt(id.Pos(), origin, weightOfCall, false)
						}
					}
				}
			}
			switch n := n.(type) {
			case *ast.Ident:
				note(n, weightOfUse)
			case *ast.CallExpr:
				u.nodes[n] = true
				for _, id := range namesOnTheWay(n.Fun) {
					note(id, weightOfCall)
				}
			}
		})
	}
	return u
}

// noteOrigins records which names a new local variable takes its value from.
func noteOrigins(n ast.Node, info *types.Info, origins map[types.Object][]*ast.Ident) {
	define := func(name, value ast.Expr) {
		if address, ok := value.(*ast.UnaryExpr); ok && address.Op == token.AND {
			value = address.X
		}
		if id, _ := name.(*ast.Ident); info.Defs[id] != nil {
			origins[info.Defs[id]] = namesOnTheWay(value)
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, value := range n.Rhs {
			define(n.Lhs[i], value)
		}
	case *ast.RangeStmt:
		define(n.Value, n.X)
	}
}

func (u *Uses) of(f *file, object types.Object) (first Site, weight int) {
	if v, ok := object.(*types.Var); ok {
		object = v.Origin()
	}
	key := f.pkg.Fset.PositionFor(object.Pos(), false)
	return u.first[key], u.weight[key]
}

func targetsOf(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok != token.DEFINE {
			return n.Lhs
		}
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	}
	return nil
}

// namesOnTheWay returns the names in a.b[i].c, from the last to the first.
func namesOnTheWay(e ast.Expr) (names []*ast.Ident) {
	for {
		switch x := ast.Unparen(e).(type) {
		case *ast.Ident:
			return append(names, x)
		case *ast.SelectorExpr:
			names, e = append(names, x.Sel), x.X
		case *ast.IndexExpr:
			e = x.X
		case *ast.SliceExpr:
			e = x.X
		case *ast.StarExpr:
			e = x.X
		default:
			return names
		}
	}
}
