package scan

import (
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

func (s *scanner) edit(from, to token.Pos, text string) summary.Edit {
	file := s.fset.File(from)
	return summary.Edit{Start: file.Offset(from), End: file.Offset(to), Text: text}
}

func (s *scanner) insert(at token.Pos, text string) summary.Edit { return s.edit(at, at, text) }

func (s *scanner) fileAt(pos token.Pos) *ast.File {
	return s.files[slices.IndexFunc(s.files, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd })]
}

func (s *scanner) lookup(name string, pos token.Pos) types.Object {
	_, object := s.pkg.Scope().Innermost(pos).LookupParent(name, pos)
	return object
}

// qualifier returns the name of a package at a position, and adds its import to the fix if the file lacks it.
// It fails where the name means something else.
func (s *scanner) qualifier(fix *summary.Fix, importPath, name string, pos token.Pos) (string, bool) {
	for _, spec := range s.fileAt(pos).Imports {
		if imported := s.info.PkgNameOf(spec); imported != nil && imported.Imported().Path() == importPath && s.lookup(imported.Name(), pos) == imported {
			return imported.Name(), true
		}
	}
	fix.Imports = append(fix.Imports, importPath)
	return name, s.lookup(name, pos) == nil
}

// spell writes a float type as the code at a position can name it.
func (s *scanner) spell(fix *summary.Fix, t types.Type, pos token.Pos) (string, bool) {
	var object types.Object
	switch t := t.(type) {
	case *types.Basic:
		object = types.Universe.Lookup(t.Name())
	case interface{ Obj() *types.TypeName }:
		object = t.Obj()
	}
	if generic, ok := t.(interface{ TypeArgs() *types.TypeList }); object == nil || ok && generic.TypeArgs().Len() > 0 {
		return "", false
	}
	if object.Pkg() == nil || object.Pkg() == s.pkg {
		return object.Name(), s.lookup(object.Name(), pos) == object
	}
	name, ok := s.qualifier(fix, object.Pkg().Path(), object.Pkg().Name(), pos)
	importable := slices.Contains(s.pkg.Imports(), object.Pkg())
	return name + "." + object.Name(), ok && importable && object.Exported()
}

// wrap converts an expression to a type.
func (s *scanner) wrap(e ast.Expr, t types.Type) (fix summary.Fix) {
	name, ok := s.spell(&fix, t, e.Pos())
	if !ok {
		return summary.Fix{}
	}
	if _, ok := e.(*ast.ParenExpr); ok {
		fix.Edits = []summary.Edit{s.edit(e.Pos(), e.Pos()+1, name+"(")}
	} else {
		fix.Edits = []summary.Edit{s.insert(e.Pos(), name+"("), s.insert(e.End(), ")")}
	}
	return fix
}

// wrapAssignment turns x *= y into x = T(x * y).
func (s *scanner) wrapAssignment(n *ast.AssignStmt, op token.Token) (fix summary.Fix) {
	x, y := n.Lhs[0], n.Rhs[0]
	name, ok := s.spell(&fix, s.info.TypeOf(x), n.Pos())
	if !ok || !s.isRepeatable(x) {
		return summary.Fix{}
	}
	fix.Edits = []summary.Edit{s.edit(n.TokPos, n.TokPos+2, "= "+name+"("+s.source(x)+" "+op.String())}
	if _, ok := y.(*ast.BinaryExpr); ok {
		fix.Edits = append(fix.Edits, s.insert(y.Pos(), "("), s.insert(y.End(), "))"))
	} else {
		fix.Edits = append(fix.Edits, s.insert(y.End(), ")"))
	}
	return fix
}

func (s *scanner) swapForDmath(site *summary.Site, name ast.Node, object types.Object, call *ast.CallExpr) {
	var fix summary.Fix
	dmath, ok := s.qualifier(&fix, dmathPath, "dmath", name.Pos())
	swapped := dmath + "." + object.Name()
	switch selector, _ := name.(*ast.SelectorExpr); {
	case object.Pkg().Path() == "math":
		fix.Edits, fix.Drops = []summary.Edit{s.edit(name.Pos(), name.End(), swapped)}, "math"
		ok = ok && selector != nil // a dot import could be left unused
	default: // a method of a generator
		if ok = ok && call != nil && s.receiver(call) != nil && len(s.fieldsOf(selector)) == 0 && is[*types.Pointer](s.info.TypeOf(selector.X)); ok {
			fix.Edits = []summary.Edit{s.insert(call.Pos(), swapped+"("), s.edit(selector.X.End(), call.End(), ")")}
		}
	}
	if ok {
		site.Fix = fix
	}
}

// sortedKeys returns the text that goes around a map to list its keys in order.
func (s *scanner) sortedKeys(fix *summary.Fix, m ast.Expr) (before, after string, ok bool) {
	t, isMap := s.info.TypeOf(m).Underlying().(*types.Map)
	if v := s.info.FileVersions[s.fileAt(m.Pos())]; !isMap || v != "" && version.Compare(v, "go1.18") < 0 {
		return "", "", false
	}
	// Not floats: a NaN key cannot be looked up again.
	if key, ok := t.Key().Underlying().(*types.Basic); !ok || key.Info()&(types.IsInteger|types.IsString) == 0 {
		return "", "", false
	}
	slicesName, slicesOK := s.qualifier(fix, "slices", "slices", m.Pos())
	mapsName, mapsOK := s.qualifier(fix, "maps", "maps", m.Pos())
	return slicesName + ".Sorted(" + mapsName + ".Keys(", "))", slicesOK && mapsOK
}

// sortRange makes a loop over a map take the keys in order.
func (s *scanner) sortRange(loop *ast.RangeStmt) (fix summary.Fix) {
	before, after, ok := s.sortedKeys(&fix, loop.X)
	if !ok || loop.Key == nil || loop.Tok != token.DEFINE {
		return summary.Fix{}
	}
	key, value := s.source(loop.Key), "_"
	if key == "_" {
		key = s.freshName("key", loop)
	}
	if loop.Value != nil {
		value = s.source(loop.Value)
	}
	// A range skips entries that are deleted while it runs, and so must its replacement.
	mayDelete, replaces := false, false
	for n := range ast.Preorder(loop.Body) {
		if call, ok := n.(*ast.CallExpr); ok && !s.isConversion(call) && !oneOf(s.calleeName(call), "append len min max") {
			mayDelete = true
		}
		if assign, ok := n.(*ast.AssignStmt); ok && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return sameText(e, loop.X) }) {
			replaces = true
		}
	}
	entry, lookup := s.source(loop.X)+"["+key+"]", ""
	switch present := s.freshName("ok", loop); {
	case mayDelete && value == "_":
		lookup = "\nif _, " + present + " := " + entry + "; !" + present + " {\ncontinue\n}"
	case mayDelete:
		lookup = "\n" + value + ", " + present + " := " + entry + "\nif !" + present + " {\ncontinue\n}"
	case value != "_":
		lookup = "\n" + value + " := " + entry
	}
	if lookup != "" && (replaces || !s.isRepeatable(loop.X) || s.info.Scopes[loop.Body].Lookup(value) != nil || mentions(loop.X, key)) {
		return summary.Fix{}
	}
	fix.Edits = []summary.Edit{s.edit(loop.Key.Pos(), loop.TokPos, "_, "+key+" "), s.insert(loop.X.Pos(), before), s.insert(loop.X.End(), after)}
	if lookup != "" {
		fix.Edits = append(fix.Edits, s.insert(s.afterBrace(loop.Body), lookup+";"))
	}
	return fix
}

// sortSequence turns maps.Keys(m) into a sequence of the same keys in order.
func (s *scanner) sortSequence(call *ast.CallExpr, outer ast.Node) (fix summary.Fix) {
	if s.calleeName(call) != "maps.Keys" {
		return fix
	}
	if _, _, ok := s.sortedKeys(&fix, call.Args[0]); !ok {
		return summary.Fix{}
	}
	if collect, _ := outer.(*ast.CallExpr); collect != nil && s.calleeName(collect) == "slices.Collect" {
		name := nameIn(collect.Fun)
		return summary.Fix{Edits: []summary.Edit{s.edit(name.Pos(), name.End(), "Sorted")}}
	}
	name, _ := s.qualifier(&fix, "slices", "slices", call.Pos())
	fix.Edits = []summary.Edit{s.insert(call.Pos(), name+".Values("+name+".Sorted("), s.insert(call.End(), "))")}
	return fix
}

// afterBrace is where a block's first statement can go, leaving a comment on the brace's line in its place.
func (s *scanner) afterBrace(block *ast.BlockStmt) token.Pos {
	at, line := block.Lbrace+1, s.position(block.Lbrace).Line
	if len(block.List) == 0 || s.position(block.List[0].Pos()).Line == line {
		return at
	}
	for _, group := range s.fileAt(at).Comments {
		if group.Pos() >= at && s.position(group.Pos()).Line == line {
			return group.List[0].End()
		}
	}
	return at
}

func (s *scanner) freshName(base string, loop *ast.RangeStmt) string {
	name := base
	for i := 2; mentions(loop, name); i++ {
		name = base + strconv.Itoa(i)
	}
	return name
}

func mentions(n ast.Node, name string) bool {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}

// source prints an expression in full, where types.ExprString would abridge it.
func (s *scanner) source(e ast.Expr) string {
	var text strings.Builder
	_ = format.Node(&text, s.fset, e) // a Builder cannot fail
	return text.String()
}
