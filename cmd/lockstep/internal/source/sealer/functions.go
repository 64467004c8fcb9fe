package sealer

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// reference is an expression that names a function or a method.
type reference struct {
	inspector.Cursor
	name      ast.Expr // without type arguments
	function  *types.Func
	instance  types.Instance
	selection *types.Selection // for a method

	cause       hazard.Cause
	replacement string // as "import/path.Name"
}

func (r reference) isBound() bool { return r.selection != nil && r.selection.Kind() == types.MethodVal }

func (f *file) referenceAt(c inspector.Cursor) (r reference, found bool) {
	if kind, _ := c.ParentEdge(); kind == edge.SelectorExpr_Sel || kind == edge.IndexExpr_X || kind == edge.IndexListExpr_X {
		return r, false
	}
	r = reference{Cursor: c, name: c.Node().(ast.Expr)}
	switch generic := r.name.(type) {
	case *ast.IndexExpr:
		r.name = generic.X
	case *ast.IndexListExpr:
		r.name = generic.X
	}
	id, _ := r.name.(*ast.Ident)
	if selector, ok := r.name.(*ast.SelectorExpr); ok {
		id, r.selection = selector.Sel, f.Info.Selections[selector]
	}
	if r.function, found = f.Info.Uses[id].(*types.Func); !found {
		return r, false
	}
	r.instance = f.Info.Instances[id]
	r.replacement, r.cause = hazard.Replacement(notInName.ReplaceAllString(r.function.FullName(), ""))
	// Who allows the real clock, real chance or a real pool has a use for it.
	at := f.position(r.name.Pos())
	if slices.Contains([]hazard.Cause{hazard.Clock, hazard.GlobalRand, hazard.GlobalVar}, r.cause) &&
		slices.Contains(f.orders.Allowed, summary.Allowance{File: at.File, Line: at.Line, Cause: r.cause}) {
		r.replacement = ""
	}
	return r, true
}

var notInName = regexp.MustCompile(`[(*)]`)

// rewriteFunctionName replaces a function that is a hazard, and lets a state hold one that is used as a value.
func (f *file) rewriteFunctionName(c inspector.Cursor) bool {
	r, found := f.referenceAt(c)
	if !found {
		return false
	}
	outer := c
	for outer.ParentEdgeKind() == edge.ParenExpr_X {
		outer = outer.Parent()
	}
	call, _ := outer.Parent().Node().(*ast.CallExpr)
	if outer.ParentEdgeKind() != edge.CallExpr_Fun {
		call = nil
	}
	// A swap of names is enough, unless the replacement takes more arguments.
	takesMore := r.replacement != "" && (r.selection != nil || r.cause == hazard.MapOrder)
	switch {
	case call != nil && r.replacement == "", r.cause == hazard.MapOrder && r.selection == nil && !f.needsOrder(r, call):
		return false
	case call != nil && takesMore && outer == c && (r.selection == nil || r.isBound()) && !f.spreadsResults(call):
		return f.replaceCall(r, call)
	case takesMore, call == nil && (r.selection != nil || r.instance.Type != nil) && f.isStored(c, visited{}):
		return f.forward(r)
	case r.replacement != "":
		f.replace(r.name, f.replacementOf(r))
	}
	if call == nil && r.selection == nil && r.instance.Type == nil {
		if r.replacement != "" {
			f.register("Func(%q, %s)", r.replacement, f.spellName(r.replacement))
		} else {
			f.register("Func(%q, %s)", storedPath(r.function.Pkg())+"."+r.function.Name(), f.qualify(r.function))
		}
	}
	return false
}

func (f *file) spreadsResults(call *ast.CallExpr) bool {
	return len(call.Args) == 1 && f.Info.Types[call.Args[0]].Type != nil && isTuple(f.Info.TypeOf(call.Args[0]))
}

func isTuple(t types.Type) bool {
	_, ok := t.(*types.Tuple)
	return ok
}

func (f *file) spellName(full string) string {
	dot := strings.LastIndex(full, ".")
	return f.imported(full[:dot]) + full[dot:]
}

var reasons = map[hazard.Cause]string{
	hazard.Clock:        "reads the tick's time inside the hooks",
	hazard.GlobalRand:   "uses the match's random stream inside the hooks",
	hazard.GlobalVar:    "reuses nothing inside the hooks",
	hazard.MathFunc:     "gives the same bits on every CPU",
	hazard.IntWidth:     "gives as many bits as fit on every CPU",
	hazard.MapOrder:     "goes in the order of the keys",
	hazard.UnstableSort: "keeps ties in their order",
}

// replacementOf returns the replacement's name as generated code writes it, and notes the change.
func (f *file) replacementOf(r reference) string {
	pos := r.name.Pos()
	if loop, isRanged := r.Parent().Node().(*ast.RangeStmt); isRanged {
		pos = loop.Pos()
	}
	f.note(pos, r.cause, "%s %s", types.ExprString(r.name), reasons[r.cause])
	return f.spellName(r.replacement)
}

// replaceCall gives the replacement one more argument: the receiver, or the place of a loop over a map.
func (f *file) replaceCall(r reference, call *ast.CallExpr) bool {
	if r.selection == nil {
		f.replace(r.name, f.replacementOf(r))
		f.Close(call.Lparen+1, f.placeOfLoop(call.Pos())+", ")
		return false
	}
	receiver, ok := f.receiverOf(r.selection)
	if !ok || !receiver.isExact {
		return false
	}
	operand := r.ChildAt(edge.SelectorExpr_X, -1)
	f.Open(r.name.Pos(), f.replacementOf(r)+"("+receiver.before)
	f.visit(operand)
	f.Replace(operand.Node().End(), call.Lparen+1, receiver.after+", ")
	return true
}

// receiver is how to get a method's receiver from the operand of its selector.
type receiver struct {
	before, after string
	typ           types.Type
	isExact       bool // otherwise it is a struct that embeds the receiver
}

func (f *file) receiverOf(selection *types.Selection) (r receiver, ok bool) {
	wantsPointer := isPointer(selection.Obj().(*types.Func).Signature().Recv().Type())
	r = receiver{before: "(", after: ")", typ: selection.Recv(), isExact: true}
	t := r.typ
	for _, i := range selection.Index()[:len(selection.Index())-1] {
		embedded := pointee(t).Underlying().(*types.Struct).Field(i)
		if t = embedded.Type(); r.isExact && f.canSelect(embedded) {
			r.after, r.typ = r.after+"."+embedded.Name(), t
		} else if r.isExact = false; isPointer(t) || !wantsPointer { // the field may change before the call
			return r, false
		}
	}
	switch {
	case wantsPointer && !isPointer(r.typ):
		r.before, r.typ = "&(", types.NewPointer(r.typ)
	case !wantsPointer && isPointer(r.typ):
		r.before, r.typ = "*(", pointee(r.typ)
	}
	return r, true
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
