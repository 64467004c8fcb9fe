package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/internal/build"
	"github.com/lockstep/lockstep/internal/reach"
	"github.com/lockstep/lockstep/internal/report"
)

// Uses knows where some hooks first write and read each field and package variable.
type Uses struct {
	first   map[token.Position]Site // by where the object is declared, which is the same in every load
	written map[token.Position]bool
	nodes   map[ast.Node]bool // the statements
}

// UsesIn looks through the parts that some hooks reach.
func UsesIn(parts []reach.Part) *Uses {
	u := &Uses{first: map[token.Position]Site{}, written: map[token.Position]bool{}, nodes: map[ast.Node]bool{}}
	for _, p := range parts {
		decl, _ := p.Node.(*ast.FuncDecl)
		isInit, inLiteralUntil := decl != nil && decl.Recv == nil && decl.Name.Name == "init", token.NoPos
		note := func(id *ast.Ident, writes bool) {
			v, ok := p.Package.TypesInfo.Uses[id].(*types.Var)
			if !ok || !v.IsField() && v.Kind() != types.PackageVar {
				return
			}
			key, at := p.Package.Fset.PositionFor(v.Origin().Pos(), false), p.Package.Fset.PositionFor(id.Pos(), false)
			if _, known := u.first[key]; !known || writes && !u.written[key] {
				u.first[key], u.written[key] = Site{File: at.Filename, Line: at.Line, Function: p.Name}, writes
			}
		}
		p.Inspect(func(n ast.Node) {
			if literal, ok := n.(*ast.FuncLit); ok {
				inLiteralUntil = max(inLiteralUntil, literal.End())
			}
			// Of an init function, only the closures that it leaves behind run during a match.
			if isInit && n.Pos() >= inLiteralUntil {
				return
			}
			for _, target := range targetsOf(n) {
				u.nodes[n] = true
				for _, id := range namesOnTheWay(target) {
					note(id, true)
				}
			}
			if id, ok := n.(*ast.Ident); ok {
				note(id, false)
			}
		})
	}
	return u
}

func (u *Uses) of(f *file, object types.Object) (first Site, written, used bool) {
	if v, ok := object.(*types.Var); ok {
		object = v.Origin()
	}
	key := f.pkg.Fset.PositionFor(object.Pos(), false)
	first, used = u.first[key]
	return first, u.written[key], used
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
		case *ast.StarExpr:
			e = x.X
		default:
			return names
		}
	}
}

// Variables makes a site of each package variable that the simulation uses.
func Variables(simulation *Uses) Pass {
	return func(f *file, n ast.Node) bool {
		spec, ok := n.(*ast.ValueSpec)
		for i := 0; ok && i < len(spec.Names); i++ {
			v, isVariable := f.Defs[spec.Names[i]].(*types.Var)
			if !isVariable || v.Kind() != types.PackageVar || v.Name() == "_" || build.IsGame(v.Type()) {
				continue
			}
			if site, _, used := simulation.of(f, v); used {
				site.Kind, site.Cause, site.Subject = Variable, report.GlobalVar, v.Name()
				f.Append(fmt.Sprintf("func init() { %s%d, %q, &%[3]s) }", f.spy("Global"), f.add(token.NoPos, site), v.Name()))
			}
		}
		return true
	}
}

// Closures makes a site of each closure and method value that may outlive the call which makes it.
func Closures(f *file, n ast.Node) bool {
	e, _ := n.(ast.Expr)
	if call, ok := f.parent().(*ast.CallExpr); e == nil || ok && (ast.Unparen(call.Fun) == e || isShortLived(f.standardName(call.Fun))) {
		return true
	}
	var names []string
	site := Site{Kind: Closure, Cause: report.UnsavedState}
	at := n.Pos()
	switch n := n.(type) {
	case *ast.FuncLit:
		var culprit *ast.Ident
		if names, culprit = f.captured(n); culprit != nil {
			site.Subject, at = culprit.Name, culprit.Pos()
		}
	case *ast.SelectorExpr:
		if selection := f.Selections[n]; selection != nil && selection.Kind() == types.MethodVal && isName(n.X) {
			names, site.Subject = []string{f.Text(n.X)}, f.Text(n.X)
		}
	}
	if len(names) > 0 {
		f.Open(n.Pos(), fmt.Sprintf("%s%d, ", f.spy("Capture"), f.add(at, site)))
		f.Close(n.End(), ", &"+strings.Join(names, ", &")+")")
	}
	return true
}

func isShortLived(callee string) bool {
	return strings.HasPrefix(callee, "sort.") || strings.HasPrefix(callee, "slices.") || strings.HasPrefix(callee, "sync.")
}

// captured returns the variables that a closure captures, and the first write to one, or else the first use.
func (f *file) captured(closure *ast.FuncLit) (names []string, culprit *ast.Ident) {
	isCaptured := func(id *ast.Ident) bool {
		v, ok := f.Uses[id].(*types.Var)
		return ok && !v.IsField() && v.Kind() != types.PackageVar && (v.Pos() < closure.Pos() || v.Pos() >= closure.End())
	}
	best := -1
	consider := func(id *ast.Ident, score int) {
		if isCaptured(id) && score > best {
			culprit, best = id, score
		}
	}
	for n := range ast.Preorder(closure.Body) {
		for _, target := range targetsOf(n) {
			// A write through a captured pointer may well be a write to the state.
			if way := namesOnTheWay(target); isName(target) {
				consider(way[0], 3)
			} else if len(way) > 0 {
				consider(way[len(way)-1], 1)
			}
		}
		if id, ok := n.(*ast.Ident); ok && isCaptured(id) && !slices.Contains(names, id.Name) {
			names = append(names, id.Name)
			consider(id, 0)
		}
	}
	return names, culprit
}

// DrawWrites makes a site of each write, by the presentation, to something that the simulation uses.
func DrawWrites(simulation, presentation *Uses) Pass {
	return func(f *file, n ast.Node) bool {
		if !presentation.nodes[n] || !f.inList(n.(ast.Stmt)) {
			return true
		}
		for _, target := range targetsOf(n) {
			for _, id := range namesOnTheWay(target) {
				if object := f.Uses[id]; object == nil {
					continue
				} else if _, _, used := simulation.of(f, object); used {
					site := f.add(n.Pos(), Site{Kind: DrawWrite, Cause: report.Presentation, Subject: f.excerpt(target)})
					f.Open(n.Pos(), fmt.Sprintf("if !%s%d) { ", f.spy("Muted"), site))
					f.Close(n.End(), " }")
					return true
				}
			}
		}
		return true
	}
}

// Skips makes a site of each tag and rule that skips something which the simulation uses.
// Those in kept are changed to keep it, unhashed.
func Skips(simulation *Uses, kept []Site) Pass {
	return func(f *file, n ast.Node) bool {
		unskip := func(site int) bool { return slices.Contains(kept, f.result.Sites[site]) }
		switch n := n.(type) {
		case *ast.Field:
			tag, _ := strconv.Unquote(tagOf(n))
			if !strings.Contains(tag, `lockstep:"-"`) {
				break
			}
			var fields []types.Object
			for _, name := range n.Names {
				fields = append(fields, f.Defs[name])
			}
			if site, used := f.skipSite(simulation, n, fields); used && unskip(f.add(n.Pos(), site)) {
				f.Replace(n.Tag.Pos(), n.Tag.End(), strconv.Quote(strings.Replace(tag, `lockstep:"-"`, `lockstep:"unhashed"`, 1)))
			}
		case *ast.CallExpr:
			callee, fields := f.skipRule(n)
			if callee == nil {
				break
			}
			if site, used := f.skipSite(simulation, n, fields); used && unskip(f.add(n.Pos(), site)) {
				f.Replace(callee.Pos(), callee.End(), strings.Replace(callee.Name, "Skip", "Unhashed", 1))
			}
		}
		return true
	}
}

func tagOf(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	return field.Tag.Value
}

// skipRule returns the name in a call of state.Skip or state.SkipNamed, and the fields that it names if they can be told.
func (f *file) skipRule(call *ast.CallExpr) (callee *ast.Ident, fields []types.Object) {
	function := call.Fun
	var owner types.Type
	if index, ok := function.(*ast.IndexExpr); ok {
		function, owner = index.X, f.TypeOf(index.Index)
	}
	if !strings.HasPrefix(f.standardName(function), report.Module+"/state.Skip") {
		return nil, nil
	}
	if structure, ok := core(owner).(*types.Struct); ok {
		for field := range structure.Fields() {
			if len(call.Args) == 0 || strings.Contains(f.Text(call), strconv.Quote(field.Name())) {
				fields = append(fields, field)
			}
		}
	}
	return namesOnTheWay(function)[0], fields
}

// skipSite puts the site where the simulation first writes one of the fields, or else reads one.
// Callee says where it is skipped.
func (f *file) skipSite(simulation *Uses, skip ast.Node, fields []types.Object) (site Site, used bool) {
	site.Subject = f.excerpt(skip)
	for _, field := range fields {
		if first, written, isUsed := simulation.of(f, field); isUsed && (!used || written) {
			if site, used = first, true; written {
				site.Subject = field.Name()
				break
			}
			site.Subject = field.Name()
		}
	}
	site.Kind, site.Cause, site.Callee = Skip, report.UnsavedState, fmt.Sprintf("%s:%d", filepath.Base(f.Path), f.Line(skip.Pos()))
	return site, used || len(fields) == 0
}
