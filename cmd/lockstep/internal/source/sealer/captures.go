package sealer

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"regexp"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// receiverName is what moved code calls the struct of its captures.
const receiverName = "captured_"

// outerNames returns the variables, constants and types of enclosing functions that a literal uses, by name.
func (a *analysis) outerNames(literal inspector.Cursor) (objects []types.Object) {
	for c := range literal.Preorder((*ast.Ident)(nil)) {
		object := a.Info.Uses[c.Node().(*ast.Ident)]
		switch object := object.(type) {
		case *types.Var:
			if object.IsField() {
				continue
			}
		case *types.Const, *types.TypeName:
		default:
			continue
		}
		if object.Pkg() == a.Types && !isPackageLevel(object) && !contains(literal.Node(), object.Pos()) && !slices.Contains(objects, object) {
			objects = append(objects, object)
		}
	}
	slices.SortFunc(objects, func(x, y types.Object) int { return strings.Compare(x.Name(), y.Name()) })
	return objects
}

// canChange reports whether a closure must share a variable, and cannot just have a copy of it.
func (a *analysis) canChange(v *types.Var) bool {
	if declaration, known := a.defined[v]; known {
		if _, isRange := declaration.Parent().Node().(*ast.RangeStmt); isRange && a.sharesLoopVariables(declaration) {
			return true
		}
	}
	return v.Kind() == types.ResultVar || slices.ContainsFunc(a.uses[v], a.isWrittenOrAddressed)
}

func (a *analysis) sharesLoopVariables(c inspector.Cursor) bool {
	for file := range c.Enclosing((*ast.File)(nil)) {
		return version.Compare(a.Info.FileVersions[file.Node().(*ast.File)], "go1.22") < 0
	}
	return false
}

// isWrittenOrAddressed follows an expression up through the fields and elements that are part of the same variable.
func (a *analysis) isWrittenOrAddressed(c inspector.Cursor) bool {
	kind, _ := c.ParentEdge()
	t := a.Info.TypeOf(c.Node().(ast.Expr))
	switch kind {
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		return true
	case edge.UnaryExpr_X:
		return c.Parent().Node().(*ast.UnaryExpr).Op == token.AND
	case edge.ParenExpr_X:
		return a.isWrittenOrAddressed(c.Parent())
	case edge.SliceExpr_X:
		return mayBeArray(t)
	case edge.IndexExpr_X:
		return mayBeArray(t) && a.isWrittenOrAddressed(c.Parent())
	case edge.SelectorExpr_X:
		selection := a.Info.Selections[c.Parent().Node().(*ast.SelectorExpr)]
		if selection == nil || isPointer(t) {
			return false
		}
		if method, isMethod := selection.Obj().(*types.Func); isMethod {
			return isPointer(method.Signature().Recv().Type())
		}
		return a.isWrittenOrAddressed(c.Parent())
	}
	return false
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func mayBeArray(t types.Type) bool {
	_, isArray := t.Underlying().(*types.Array)
	_, isParameter := types.Unalias(t).(*types.TypeParam)
	return isArray || isParameter
}

// isCaptured reports whether the code at hand reaches a variable through its struct of captures.
func (f *file) isCaptured(v *types.Var) bool {
	return f.closure != nil && !contains(f.closure, v.Pos())
}

func (f *file) redirectCapture(id *ast.Ident) {
	switch v := f.local(id); {
	case v == nil || !f.isCaptured(v):
	case f.canChange(v):
		f.Replace(id.Pos(), id.End(), "(*"+receiverName+"."+id.Name+")")
	default:
		f.Replace(id.Pos(), id.End(), f.read(id.Name, v.Type()))
	}
}

// read returns the expression for a capture that cannot change.
func (f *file) read(name string, t types.Type) string {
	if isTick(t) {
		return f.sealed("Tick(" + receiverName + "." + name + ")")
	}
	return receiverName + "." + name
}

func isTick(t types.Type) bool {
	named, _ := types.Unalias(pointee(t)).(*types.Named)
	return isPointer(t) && named != nil && named.Obj().Pkg() != nil && qualified(named.Obj()) == report.Module+".Tick"
}

const skipTag = " `lockstep:\"-\"`"

func (p *printer) spellField(t types.Type) string {
	return p.spell(t) + strings.Repeat(skipTag, rank(isTick(t)))
}

// capture returns the field for a variable, with its value at the place where the closure is made.
func (f *file) capture(v *types.Var, p *printer) field {
	c := field{v.Name(), p.spellField(v.Type()), v.Name()}
	if f.canChange(v) {
		c.typ, c.value = f.sealed("Var["+p.spell(v.Type())+"]"), "&"+v.Name()
	}
	if f.isCaptured(v) {
		c.value = receiverName + "." + v.Name()
	}
	return c
}

var traces = regexp.MustCompile(`/\*line [^*]*\*/|\(\*` + receiverName + `\.(\pL[\pL\d_]*)\)|` + receiverName + `\.`)

// Readable takes the commonest traces of sealing out of an excerpt of sealed source.
func Readable(excerpt string) string { return traces.ReplaceAllString(excerpt, "$1") }
