package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// loop is code that runs once for each entry of a map, in no fixed order.
type loop struct {
	cursor      inspector.Cursor // a range statement, or a callback
	body        *ast.BlockStmt
	key, value  *types.Var
	runsThrough bool // the callback cannot end it
	// unknown, if set, collects the calls of code that is not known here. They are taken to be pure, and the linker checks that.
	unknown *[]access
}

// judge says why a loop's result depends on its order, or nothing. If it does so only through what the function
// returns or yields, it reports that too, and leaves the verdict to the callers.
func (f *function) judge(l loop) (why string, returned bool) {
	keys := map[*types.Var]string{l.key: loopKey, l.value: ownValue}
	delete(keys, nil)
	all := f.dropSeeds(l, f.countAsAppends(l, f.collect(l.body, keys, true)))
	var writes []access
	for _, a := range all {
		if a.op != opRead && (a.root == nil || a.root != l.key && a.root != l.value || slices.ContainsFunc(a.path, isIndirect) || a.op == opCall) {
			writes = append(writes, a)
		}
	}
	if l.unknown != nil {
		writes = slices.DeleteFunc(writes, func(w access) bool {
			isUnknown := w.op == opCall && !f.isYield(w.root)
			if isUnknown {
				*l.unknown = append(*l.unknown, w)
			}
			return isUnknown
		})
	}
	yields := false
	for _, w := range writes {
		switch name := f.describe(w); {
		case w.op == opCall && f.isYield(w.root):
			yields = true
		case w.op == opCall:
			return "it calls " + name + ", which could do anything", false
		case l.owns(w):
		case f.runsForOneKey(l, keys, w):
			continue
		case f.changesOtherEntry(l, w):
			return "it changes other entries of the map while it visits them", false
		case w.op == opDraw:
			return "it draws random numbers", false
		case w.op == opFloatSum:
			return "floats are accumulated in " + name + ", and round differently in another order", false
		case w.op == opSet && w.root != nil && len(w.path) == 0 && f.isScratch(w.root, l):
			continue
		case w.op == opSet:
			return "the last entry to change " + name + " wins, or the first of a tie", false
		case w.op == opAppend:
			fate := f.fateOfCollected(l, w)
			if returned = returned || fate == isReturned; fate == isUsed {
				return "it adds to " + name + ", which is not then sorted without ties", false
			}
		}
		if slices.ContainsFunc(all, func(other access) bool { return l.conflict(w, other) }) {
			return "one entry can see what another did to " + f.describe(w), false
		}
	}
	if yields {
		return "it yields the entries as they come", true
	}
	if why := f.judgeExits(l, keys, writes); why != "" && !l.runsThrough {
		return why, false
	}
	if returned {
		return "it returns the entries as they come", true
	}
	return "", false
}

func (f *function) describe(a access) string {
	if call, ok := a.at.(*ast.CallExpr); ok {
		return "what " + types.ExprString(call.Fun) + " works on"
	}
	return types.ExprString(a.at.(ast.Expr))
}

// owns reports whether an access stays within one entry.
func (l loop) owns(a access) bool {
	start := slices.Index(a.path, loopKey)
	if start < 0 && (a.root == nil || a.root != l.key && a.root != l.value) {
		return false
	}
	// Objects commonly share one generator, whoever holds the pointer.
	return !slices.Contains(a.path[start+1:], backRef) && a.op != opDraw
}

// conflict reports whether a write in one iteration and an access in another can fail to commute.
func (l loop) conflict(write, other access) bool {
	if l.owns(write) && l.owns(other) || write.op == other.op && !l.owns(write) && !l.owns(other) || other.op == opCall {
		return false
	}
	if write.op == other.op && write.op != opSet && write.op != opFloatSum && write.op != opAppend {
		return false
	}
	if write.global != other.global && len(write.path) == 0 || write.root == nil && other.root == nil && write.global != other.global {
		return false
	}
	if other.op == opRead && other.root == write.root && other.at != write.at && l.isIdempotentGuard(write, other) {
		return false
	}
	return overlap(write.place, other.place)
}

// isIdempotentGuard reports whether a read only spares a write that would change nothing, as in
// "if !seen[x] { seen[x] = true }".
func (l loop) isIdempotentGuard(write, read access) bool {
	c, ok := l.cursor.FindNode(write.at)
	if !ok || !strings.HasPrefix(write.op, "=") {
		return false
	}
	for test := range c.Enclosing((*ast.IfStmt)(nil)) {
		n := test.Node().(*ast.IfStmt)
		return within(read.at.Pos(), n) && len(n.Body.List) == 1 && n.Else == nil && sameText(read.at.(ast.Expr), write.at.(ast.Expr))
	}
	return false
}

// isScratch reports whether a variable from outside a loop is set before each use in it, and never read after it.
func (f *function) isScratch(v *types.Var, l loop) bool {
	if !within(v.Pos(), f.body) || isPackageVar(v) {
		return false
	}
	for n := range ast.Preorder(f.body) {
		if id, ok := n.(*ast.Ident); ok && f.info.Uses[id] == v && !within(id.Pos(), l.body) {
			return false
		}
	}
	first := l.body.List[max(0, slices.IndexFunc(l.body.List, func(s ast.Stmt) bool { return f.uses(s, v) }))]
	assign, ok := first.(*ast.AssignStmt)
	return ok && assign.Tok == token.ASSIGN && !slices.ContainsFunc(assign.Rhs, func(e ast.Expr) bool { return f.uses(e, v) })
}

// isYield reports whether a variable is the callback of an iterator that the enclosing function returns.
func (f *function) isYield(v *types.Var) bool {
	if v == nil || f.params[v].owner != f || f.outer == nil || f.signature.Params().Len() != 1 {
		return false
	}
	_, returned := f.cursor.Parent().Node().(*ast.ReturnStmt)
	return returned && f.outer.outer == nil
}

func (f *function) runsForOneKey(l loop, keys map[*types.Var]string, a access) bool {
	at, ok := l.cursor.FindNode(a.at)
	return ok && (&collector{scanner: f.scanner, scope: l.body, keys: keys}).matchesKey(at, l)
}
