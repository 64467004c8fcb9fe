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
// Where the name means something else, the import gets another.
func (s *scanner) qualifier(fix *summary.Fix, importPath, name string, pos token.Pos) string {
	file := s.fileAt(pos)
	for _, spec := range file.Imports {
		if imported := s.info.PkgNameOf(spec); imported != nil && imported.Imported().Path() == importPath && s.lookup(imported.Name(), pos) == imported {
			return imported.Name()
		}
	}
	added := summary.Import{Path: importPath}
	for i := 2; s.isTaken(name, file); i++ {
		name = strings.TrimRight(name, "0123456789") + strconv.Itoa(i)
		added.Name = name
	}
	fix.Imports = append(fix.Imports, added)
	return name
}

// isTaken looks at the whole file, so that all its fixes agree on a name.
func (s *scanner) isTaken(name string, file *ast.File) bool {
	for n := range ast.Preorder(file) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name && s.info.Defs[id] != nil && s.info.Defs[id].Parent() != nil {
			return true
		}
	}
	return s.pkg.Scope().Lookup(name) != nil || s.info.Scopes[file].Lookup(name) != nil
}

func cannot(obstacle string) summary.Fix { return summary.Fix{Obstacle: obstacle} }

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
	name := s.qualifier(fix, object.Pkg().Path(), object.Pkg().Name(), pos)
	importable := slices.Contains(s.pkg.Imports(), object.Pkg())
	return name + "." + object.Name(), importable && object.Exported()
}

// wrap converts an expression to a type.
func (s *scanner) wrap(e ast.Expr, t types.Type) (fix summary.Fix) {
	name, ok := s.spell(&fix, t, e.Pos())
	if !ok {
		return cannot("its type cannot be named here")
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
	if !ok {
		return cannot("its type cannot be named here")
	}
	if !s.isRepeatable(x) {
		return cannot("its left side has a call, which would then run twice")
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
	swapped := s.qualifier(&fix, dmathPath, "dmath", name.Pos()) + "." + object.Name()
	switch selector, _ := name.(*ast.SelectorExpr); {
	case selector == nil:
		fix = cannot("the dot import could be left unused")
	case object.Pkg().Path() == "math":
		fix.Edits, fix.Drops = []summary.Edit{s.edit(name.Pos(), name.End(), swapped)}, "math"
	case call != nil && s.receiver(call) != nil && len(s.fieldsOf(selector)) == 0 && is[*types.Pointer](s.info.TypeOf(selector.X)):
		fix.Edits = []summary.Edit{s.insert(call.Pos(), swapped+"("), s.edit(selector.X.End(), call.End(), ")")}
	default:
		fix = cannot("it is not a plain call on a *rand.Rand")
	}
	site.Fix = fix
}

// sortedKeys returns the text that goes around a map to list its keys in order.
func (s *scanner) sortedKeys(fix *summary.Fix, m ast.Expr) (before, after, obstacle string) {
	t, isMap := s.info.TypeOf(m).Underlying().(*types.Map)
	if !isMap {
		return "", "", "the map's type is a type parameter"
	}
	if v := s.info.FileVersions[s.fileAt(m.Pos())]; v != "" && version.Compare(v, "go1.18") < 0 {
		return "", "", "the module's go line is too old for generic functions"
	}
	// Not floats: a NaN key cannot be looked up again.
	if key, ok := t.Key().Underlying().(*types.Basic); !ok || key.Info()&(types.IsInteger|types.IsString) == 0 {
		return "", "", "the keys are not integers or strings, so you must choose their order"
	}
	return s.qualifier(fix, "slices", "slices", m.Pos()) + ".Sorted(" + s.qualifier(fix, "maps", "maps", m.Pos()) + ".Keys(", "))", ""
}

// sortRange makes a loop over a map take the keys in order.
func (s *scanner) sortRange(loop *ast.RangeStmt) (fix summary.Fix) {
	before, after, obstacle := s.sortedKeys(&fix, loop.X)
	if obstacle != "" {
		return cannot(obstacle)
	}
	if loop.Key == nil || loop.Tok != token.DEFINE {
		return cannot("the loop does not declare its own variables")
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
		return cannot("the map cannot safely be looked up again inside the loop")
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
	if _, _, obstacle := s.sortedKeys(&fix, call.Args[0]); obstacle != "" {
		return cannot(obstacle)
	}
	if collect, _ := outer.(*ast.CallExpr); collect != nil && s.calleeName(collect) == "slices.Collect" {
		name := nameIn(collect.Fun)
		return summary.Fix{Edits: []summary.Edit{s.edit(name.Pos(), name.End(), "Sorted")}}
	}
	name := s.qualifier(&fix, "slices", "slices", call.Pos())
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
