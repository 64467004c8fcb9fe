package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// Hazards makes a site of all that can differ between two runs of one build, and of the standard functions
// that differ between builds.
func Hazards(f *file, n ast.Node) bool {
	switch n := n.(type) {
	case *ast.RangeStmt:
		f.mapRange(n)
		if _, isChannel := core(f.TypeOf(n.X)).(*types.Chan); isChannel {
			f.Open(n.Body.Lbrace+1, fmt.Sprintf("%s%s%d));", f.spy("Settle"), f.spy("Hold"), f.channelSite(n.X)))
		}
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			f.wrap(n.X, fmt.Sprintf("%s%d, ", f.spy("Settled"), f.channelSite(n.X)))
		}
	case *ast.SelectStmt:
		f.selectCases(n)
	case *ast.GoStmt:
		f.settleAfter(n, n.Call.Fun)
	case *ast.SendStmt:
		if f.inList(n) {
			f.Close(n.End(), fmt.Sprintf("; %s%s%d))", f.spy("Settle"), f.spy("Hold"), f.channelSite(n.Chan)))
		}
	case *ast.ExprStmt:
		if call, ok := n.X.(*ast.CallExpr); ok && f.standardName(call.Fun) == "sync.WaitGroup.Go" {
			f.settleAfter(n, call.Fun)
		}
	case *ast.CallExpr:
		f.address(n)
		f.mapIteration(n)
		f.poolPut(n)
		f.parallelLoop(n)
	case *ast.SelectorExpr:
		f.standardUse(n)
		f.skipped[n.Sel] = true
	case *ast.Ident:
		if _, isKey := f.parent().(*ast.KeyValueExpr); !isKey || f.isFunc(n) {
			f.standardUse(n)
		}
	}
	return true
}

func (f *file) isFunc(id *ast.Ident) bool {
	_, ok := f.Uses[id].(*types.Func)
	return ok
}

// mapRange writes a three-clause loop, whose variables are shared or fresh just as the range's were.
func (f *file) mapRange(loop *ast.RangeStmt) {
	m, isMap := core(f.TypeOf(loop.X)).(*types.Map)
	if !isMap {
		return
	}
	key, _ := m.Key().Underlying().(*types.Basic)
	site := f.add(loop.For, Site{Cause: hazard.MapOrder, Subject: f.excerpt(loop.X), Unordered: key == nil || key.Info()&types.IsOrdered == 0})
	names, pointers := []string{"_", "_"}, []string{"nil", "nil"}
	var targets, sources []string
	for i, e := range []ast.Expr{loop.Key, loop.Value} {
		if id, isName := e.(*ast.Ident); e == nil || isName && id.Name == "_" {
			continue
		}
		f.skipped[e], names[i] = true, f.Text(e)
		if loop.Tok == token.ASSIGN {
			names[i] = fmt.Sprintf("lockstepEntry%d_", i)
			targets, sources = append(targets, f.Text(e)), append(sources, names[i])
		}
		pointers[i] = "&" + names[i]
	}
	f.Replace(loop.For, loop.X.Pos(), fmt.Sprintf("for lockstepMap_, %s := %s%d, ", strings.Join(names, ", "), f.spy("Range"), site))
	f.Close(loop.X.End(), fmt.Sprintf("); lockstepMap_.Next(%s);", strings.Join(pointers, ", ")))
	if len(targets) > 0 {
		f.Open(loop.Body.Lbrace+1, strings.Join(targets, ", ")+" = "+strings.Join(sources, ", ")+";")
	}
}

func (f *file) selectCases(s *ast.SelectStmt) {
	var channels []ast.Expr
	var sends []bool
	for _, clause := range s.Body.List {
		var receive ast.Expr
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case *ast.SendStmt:
			channels, sends = append(channels, comm.Chan), append(sends, true)
		case *ast.ExprStmt:
			receive = comm.X
		case *ast.AssignStmt:
			receive = comm.Rhs[0]
		}
		if receive != nil {
			channels, sends = append(channels, ast.Unparen(receive).(*ast.UnaryExpr).X), append(sends, false)
		}
	}
	if len(channels) < 2 {
		return
	}
	site := f.add(s.Select, Site{Cause: hazard.Select, Subject: f.excerpt(channels[0]) + " and " + f.excerpt(channels[1])})
	// Each goroutine needs its own. Beside the statement, it would part that from its label, or be in the way of a goto.
	chosen := fmt.Sprintf("lockstepChosen%d_", site)
	f.Open(f.functionBody().Lbrace+1, "var "+chosen+" bool; ")
	for i, channel := range channels {
		f.wrap(channel, fmt.Sprintf("%s%d, %d, &%s, %t, ", f.spy("Case"), site, i, chosen, sends[i]))
	}
}

// functionBody returns that of the innermost function around the present statement.
func (f *file) functionBody() (body *ast.BlockStmt) {
	for _, n := range f.ancestors {
		switch n := n.(type) {
		case *ast.FuncDecl:
			body = n.Body
		case *ast.FuncLit:
			body = n.Body
		}
	}
	return body
}

func (f *file) wrap(e ast.Node, start string) {
	f.Open(e.Pos(), start)
	f.Close(e.End(), ")")
}

func (f *file) settleAfter(s ast.Stmt, subject ast.Expr) {
	if !f.inList(s) {
		return
	}
	hold := fmt.Sprintf("%s%d)", f.spy("Hold"), f.add(s.Pos(), Site{Cause: hazard.Goroutine, Subject: f.excerpt(subject)}))
	f.Open(s.Pos(), "{ lockstepHeld_ := "+hold+"; ")
	f.Close(s.End(), "; "+f.spy("Settle")+"lockstepHeld_) }")
}

// ChannelCallee is the Callee of a site that wakes a goroutine, and does not start one.
const ChannelCallee = "a channel"

func (f *file) channelSite(channel ast.Expr) int {
	return f.add(channel.Pos(), Site{Cause: hazard.Goroutine, Subject: f.excerpt(channel), Callee: ChannelCallee})
}

// ParallelCallee is the Callee of a site that is a loop of package parallel.
const ParallelCallee = "package parallel"

func (f *file) parallelLoop(call *ast.CallExpr) {
	callee := call.Fun
	if generic, ok := callee.(*ast.IndexExpr); ok {
		callee = generic.X
	}
	if name := f.standardName(callee); (name == report.Module+"/parallel.For" || name == report.Module+"/parallel.Reduce") && len(call.Args) > 1 {
		site := f.add(call.Pos(), Site{Cause: hazard.Goroutine, Subject: f.excerpt(callee), Callee: ParallelCallee})
		f.wrap(call.Args[0], fmt.Sprintf("%s%d, ", f.spy("OneWorker"), site))
	}
}

// conversion returns what a call converts, if it is a conversion.
func (f *file) conversion(n ast.Node) (call *ast.CallExpr, operand ast.Expr) {
	if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 1 && f.Types[call.Fun].IsType() {
		return call, call.Args[0]
	}
	return nil, nil
}

func (f *file) converts(n ast.Node, from, to types.BasicKind) bool {
	call, operand := f.conversion(n)
	if call == nil {
		return false
	}
	return f.kind(operand) == from && f.kind(call) == to
}

// address leaves pointer arithmetic and system calls alone: there the number must be the real one.
func (f *file) address(call *ast.CallExpr) {
	if !f.converts(call, types.UnsafePointer, types.Uintptr) || f.turnsNumbersIntoPointers() {
		return
	}
	if outer, isCall := f.parent().(*ast.CallExpr); isCall && !f.Types[outer.Fun].IsType() && strings.Contains(strings.ToLower(f.Text(outer.Fun)), "call") {
		return
	}
	f.wrap(call, fmt.Sprintf("%s%d, ", f.spy("Address"), f.add(call.Pos(), Site{Cause: hazard.Address, Subject: f.excerpt(call)})))
}

func (f *file) turnsNumbersIntoPointers() bool {
	for n := range ast.Preorder(f.ancestors[1]) {
		if f.converts(n, types.Uintptr, types.UnsafePointer) {
			return true
		}
	}
	return false
}
