package scaffold

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lockstep/lockstep/internal/hazard"
)

// copier moves code from the function that calls RunGame into the game's package.
type copier struct {
	*start
	to       *types.Package
	source   []byte
	imports  map[string]string
	hasFlags bool
	failed   bool // the code names something that is out of reach there
}

// copyStart makes the game with the statements that lead to RunGame's argument.
func (g *game) copyStart() (constructor, bool) {
	at := g.start.pkg.Fset.PositionFor(g.start.call.Pos(), false)
	source, err := os.ReadFile(at.Filename)
	if err != nil || g.start.runsPackageVariable() || len(source) != g.start.pkg.Fset.File(g.start.call.Pos()).Size() {
		return constructor{}, false
	}
	c := &copier{start: g.start, to: g.pkg.Types, source: source, imports: map[string]string{}}
	kept, left := c.slice()
	var body strings.Builder
	for _, statement := range kept {
		body.WriteString(c.text(statement) + "\n")
	}
	body.WriteString(g.returning(c.text(c.call.Args[0]), c.gameType()))
	made := constructor{Body: body.String(), Imports: c.imports}
	if len(left) > 0 {
		var lines []string
		for _, statement := range left {
			at := c.pkg.Fset.Position(statement.Pos())
			first, _, _ := strings.Cut(string(source[at.Offset:c.pkg.Fset.Position(statement.End()).Offset]), "\n")
			lines = append(lines, fmt.Sprintf("%s:%d (%s)", filepath.Base(at.Filename), at.Line, strings.TrimSpace(first)))
		}
		made.todo = fmt.Sprintf("It has the lines that make the game, but not %s. The checks do not run main, so call from there what the game needs, "+
			"such as the loading of assets. Do that once for all Sims, through a package variable made with sync.OnceFunc.", strings.Join(lines, ", "))
	}
	if c.hasFlags {
		made.todo = strings.TrimSpace("Flags have their default values there. Pass one that changes the rules in Setup.Level. " + made.todo)
	}
	return made, !c.failed
}

// runsPackageVariable reports whether the game is one value for the whole process, which two Sims would share.
func (s start) runsPackageVariable() bool {
	game := ast.Unparen(s.call.Args[0])
	if address, ok := game.(*ast.UnaryExpr); ok {
		game = address.X
	}
	if selector, ok := game.(*ast.SelectorExpr); ok {
		game = selector.Sel
	}
	name, _ := game.(*ast.Ident)
	v, ok := s.pkg.TypesInfo.Uses[name].(*types.Var)
	return ok && v.Kind() == types.PackageVar
}

// slice parts the statements before the call into those that the game is made by, and others that may matter to it.
func (c *copier) slice() (kept, left []ast.Stmt) {
	before := slices.DeleteFunc(slices.Clone(c.body.List), func(s ast.Stmt) bool {
		_, isDeferred := s.(*ast.DeferStmt)
		_, isGo := s.(*ast.GoStmt)
		return s.End() > c.call.Pos() || isDeferred || isGo || c.onlyConfigures(s)
	})
	needed := c.localsIn(c.call.Args[0])
	isKept := map[ast.Stmt]bool{}
	for grew := true; grew; {
		grew = false
		for i, s := range before {
			locals := c.localsIn(s)
			// One err serves unrelated statements, so it ties a test only to the statement before it.
			testsKept := i > 0 && isKept[before[i-1]] && c.testedError(s) != nil && s.(*ast.IfStmt).Init == nil
			if !isKept[s] && (testsKept || slices.ContainsFunc(locals, func(v types.Object) bool { return slices.Contains(needed, v) })) {
				isKept[s], grew, needed = true, true, append(needed, locals...)
			}
		}
	}
	for _, s := range before {
		if isKept[s] {
			kept = append(kept, s)
		} else {
			left = append(left, s)
		}
	}
	return kept, left
}

// onlyConfigures reports whether a statement sets up the window, the flags or the log, or prints.
func (c *copier) onlyConfigures(s ast.Stmt) bool {
	if statement, ok := s.(*ast.ExprStmt); ok {
		if call, ok := statement.X.(*ast.CallExpr); ok {
			callee := typeutil.StaticCallee(c.pkg.TypesInfo, call)
			return callee != nil && callee.Pkg() != nil && callee.Signature().Recv() == nil && c.flagDefault(call) == nil &&
				slices.Contains([]string{hazard.Ebitengine, "flag", "fmt", "log"}, callee.Pkg().Path())
		}
	}
	return false
}

func (c *copier) localsIn(node ast.Node) (locals []types.Object) {
	for n := range ast.Preorder(node) {
		if name, ok := n.(*ast.Ident); ok {
			if v, ok := c.pkg.TypesInfo.ObjectOf(name).(*types.Var); ok && v.Kind() == types.LocalVar && !isError(v.Type()) {
				locals = append(locals, v)
			}
		}
	}
	return locals
}

// testedError returns the err of an "if err != nil".
func (c *copier) testedError(n ast.Node) *ast.Ident {
	if s, ok := n.(*ast.IfStmt); ok {
		if test, ok := s.Cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && c.pkg.TypesInfo.Types[test.Y].IsNil() {
			if name, ok := test.X.(*ast.Ident); ok && isError(c.pkg.TypesInfo.TypeOf(name)) {
				return name
			}
		}
	}
	return nil
}

// text returns code as it must be written in New.
func (c *copier) text(node ast.Node) string {
	var b strings.Builder
	file := c.pkg.Fset.File(node.Pos())
	at := file.Offset(node.Pos())
	replace := func(n ast.Node, with string) {
		b.WriteString(string(c.source[at:file.Offset(n.Pos())]) + with)
		at = file.Offset(n.End())
	}
	ast.PreorderStack(node, nil, func(n ast.Node, stack []ast.Node) bool {
		with, changed := c.translate(n, stack)
		if changed {
			replace(n, with)
		}
		return !changed
	})
	return b.String() + string(c.source[at:file.Offset(node.End())])
}

func (c *copier) translate(n ast.Node, stack []ast.Node) (with string, changed bool) {
	switch n := n.(type) {
	case *ast.BlockStmt:
		inClosure := slices.ContainsFunc(stack, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok })
		if len(stack) > 0 && !inClosure {
			parent := stack[len(stack)-1]
			if err := c.testedError(parent); err != nil && parent.(*ast.IfStmt).Body == n && c.givesUp(n) {
				return "{\nreturn nil, " + err.Name + "\n}", true
			}
		}
	case *ast.CallExpr:
		if value := c.flagDefault(n); value != nil {
			c.hasFlags = true
			return c.withoutFlag(n, value), true
		}
	case *ast.SelectorExpr:
		if name, ok := n.X.(*ast.Ident); ok {
			if pkg, ok := c.pkg.TypesInfo.Uses[name].(*types.PkgName); ok && pkg.Imported() == c.to {
				return n.Sel.Name, true
			}
		}
	case *ast.Ident:
		object := c.pkg.TypesInfo.Uses[n]
		if pkg, ok := object.(*types.PkgName); ok {
			c.imports[n.Name] = pkg.Imported().Path()
			// Flags that New declared would be declared again by the second Sim.
			c.failed = c.failed || pkg.Imported().Path() == "flag"
		} else if object != nil && c.pkg.Types != c.to && object.Parent() == c.pkg.Types.Scope() {
			if constant, ok := object.(*types.Const); ok && !strings.Contains(constant.Val().ExactString(), "/") {
				return "(" + constant.Val().ExactString() + ")", true
			}
			c.failed = true
		}
	}
	return "", false
}

// flagDefault returns the default value in a call such as flag.Int or flag.IntVar, and nil for any other.
func (c *copier) flagDefault(call *ast.CallExpr) ast.Expr {
	callee := typeutil.StaticCallee(c.pkg.TypesInfo, call)
	if callee == nil || !slices.Contains(strings.Fields("Bool Duration Float64 Int Int64 String Uint Uint64"),
		strings.TrimSuffix(strings.TrimPrefix(callee.FullName(), "flag."), "Var")) {
		return nil
	}
	return call.Args[len(call.Args)-2]
}

// withoutFlag writes the declaration of a flag as its default value, which is the same on every machine.
func (c *copier) withoutFlag(call *ast.CallExpr, value ast.Expr) string {
	if len(call.Args) == 4 {
		if address, ok := call.Args[0].(*ast.UnaryExpr); ok {
			return c.text(address.X) + " = " + c.text(value)
		}
		return "*" + c.text(call.Args[0]) + " = " + c.text(value)
	}
	kind := types.TypeString(c.pkg.TypesInfo.TypeOf(call).(*types.Pointer).Elem(), func(pkg *types.Package) string {
		c.imports[pkg.Name()] = pkg.Path()
		return pkg.Name()
	})
	return fmt.Sprintf("new(%s(%s))", kind, c.text(value))
}

// givesUp reports whether a block ends the function or the program.
func (c *copier) givesUp(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch last := block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.ExprStmt:
		if call, ok := last.X.(*ast.CallExpr); ok {
			name := strings.ToLower(types.ExprString(call.Fun))
			return strings.Contains(name, "fatal") || strings.Contains(name, "panic") || name == "os.exit"
		}
	}
	return false
}
