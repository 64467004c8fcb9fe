package scan

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Causes lists what the checker can find.
var Causes = []hazard.Cause{
	hazard.MapOrder, hazard.Clock, hazard.GlobalRand, hazard.GlobalVar, hazard.Goroutine, hazard.Select, hazard.Address,
	hazard.Environment, hazard.UnstableSort, hazard.FMA, hazard.MathFunc, hazard.FloatToInt, hazard.IntToFloat, hazard.IntWidth,
	hazard.LocalData, hazard.SideEffect, hazard.Coroutine, hazard.UnsavedState,
}

func (s *scanner) readDirectives(root inspector.Cursor) {
	for c := range root.Children() {
		file := c.Node().(*ast.File)
		var code map[int]bool
		for _, group := range file.Comments {
			for _, comment := range group.List {
				text, ok := strings.CutPrefix(comment.Text, "//lockstep:")
				if !ok {
					continue
				}
				if code == nil {
					code = s.linesWithCode(file)
				}
				if mistake := s.obey(strings.Fields(text), comment, group, file, code); mistake != "" {
					s.out.Mistakes = append(s.out.Mistakes, summary.Site{
						At: s.position(comment.Pos()), Package: s.pkg.Path(), Cause: "directive", Message: mistake,
						Advice: "Write //lockstep:allow CAUSE reason, or //lockstep:entry above a function.",
					})
				}
			}
		}
	}
}

// obey carries out a directive, or says what is wrong with it.
func (s *scanner) obey(words []string, comment *ast.Comment, group *ast.CommentGroup, file *ast.File, code map[int]bool) string {
	at := s.position(comment.Pos())
	switch {
	case len(words) > 0 && words[0] == "entry":
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Doc == group {
				s.entries[s.symbolOf(s.info.Defs[f.Name])], s.out.Declares, s.out.HasEntries = true, true, true
				return ""
			}
		}
		return "this directive is not directly above a function"
	case len(words) == 0 || words[0] != "allow":
		return "there is no such directive"
	case len(words) < 3:
		return "this directive needs a cause and a reason"
	}
	if !code[at.Line] {
		at.Line = s.position(group.End()).Line + 1
	}
	for word := range strings.SplitSeq(words[1], ",") {
		cause := hazard.Cause(word)
		if !slices.Contains(Causes, cause) {
			return "there is no cause " + word + "; the causes are " + report.Join(Causes)
		}
		s.out.Allowed = append(s.out.Allowed, summary.Allowance{File: at.File, Line: at.Line, Cause: cause})
	}
	return ""
}

func (s *scanner) linesWithCode(file *ast.File) map[int]bool {
	lines := map[int]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); n == nil || isComment {
			return false
		}
		lines[s.position(n.Pos()).Line], lines[s.position(n.End()).Line] = true, true
		return true
	})
	return lines
}

// asGame returns a type if it is a Game or a pointer to one.
func asGame(t types.Type) *types.Named {
	if t != nil && typeSymbol(t) == report.Module+".Game" {
		return namedOf(t)
	}
	return nil
}

// findRule notes the games that a package uses, and the rules of package state.
func (s *scanner) findRule(n ast.Node) {
	if e, ok := n.(ast.Expr); ok {
		if game := asGame(s.info.Types[e].Type); game != nil && game.TypeArgs().Len() > 0 {
			if call, ok := e.(*ast.CallExpr); ok {
				e = call.Fun
			}
			if object := s.objectOf(e); object != nil && object.Pkg() != nil && object.Pkg() != s.pkg {
				s.out.Borrows = append(s.out.Borrows, object.Pkg().Path())
			}
		}
	}
	rule, ok := strings.CutPrefix(s.calleeName(n), report.Module+"/state.")
	if !ok {
		return
	}
	switch call := n.(*ast.CallExpr); rule {
	case "Global", "Shared", "Handles":
		if address, ok := s.onlyValue(call.Args[len(call.Args)-1]).(*ast.UnaryExpr); ok && address.Op == token.AND {
			if p := s.placeOf(address.X, nil); p.root != nil {
				s.out.Declared = append(s.out.Declared, s.symbolOf(p.root))
				if rule == "Global" {
					s.out.Globals = append(s.out.Globals, s.symbolOf(p.root))
				}
			}
		}
	case "Pointees":
		s.out.HasPointees = true
	case "Skip", "Unhashed":
		s.exempt(typeSymbol(s.info.Instances[nameIn(call.Fun)].TypeArgs.At(0)), call.Args)
	case "SkipNamed", "UnhashedNamed":
		s.exempt(summary.Symbol(s.stringOf(call.Args[0])), call.Args[1:])
	}
}

func (s *scanner) exempt(owner summary.Symbol, fields []ast.Expr) {
	if len(fields) == 0 {
		s.out.Exempt = append(s.out.Exempt, owner)
	}
	for _, field := range fields {
		s.out.Exempt = append(s.out.Exempt, owner+"."+summary.Symbol(s.stringOf(field)))
	}
}

func (s *scanner) stringOf(e ast.Expr) string {
	if v := s.info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v)
	}
	return ""
}
