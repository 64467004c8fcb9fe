package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

const skipTag, keepTag = `lockstep:"-"`, `lockstep:"unhashed"`

// Skips makes a site of each field, or else each rule, that skips something which the simulation uses.
// Those in kept are changed to keep it, unhashed.
func Skips(simulation *Uses, kept []Site) Pass {
	return func(f *file, n ast.Node) bool {
		keeps := func(fields ...types.Object) bool {
			site, used := f.skipSite(simulation, n, fields)
			if !used {
				return false
			}
			number := f.add(n.Pos(), site)
			return slices.Contains(kept, f.result.Sites[number])
		}
		switch n := n.(type) {
		case *ast.Field:
			f.skippedField(n, keeps)
		case *ast.CallExpr:
			f.skipRule(n, keeps)
		}
		return true
	}
}

// skippedField declares the names one by one, since only some of them may be kept.
func (f *file) skippedField(field *ast.Field, keeps func(...types.Object) bool) {
	if field.Tag == nil {
		return
	}
	tag, _ := strconv.Unquote(field.Tag.Value)
	if !strings.Contains(tag, skipTag) {
		return
	}
	keeping := strconv.Quote(strings.Replace(tag, skipTag, keepTag, 1))
	last := len(field.Names) - 1
	for i, name := range field.Names[:max(0, last)] {
		own := field.Tag.Value
		if keeps(f.Defs[name]) {
			own = keeping
		}
		f.Replace(name.End(), field.Names[i+1].Pos(), fmt.Sprintf(" %s %s; ", f.Text(field.Type), own))
	}
	if last < 0 && keeps() || last >= 0 && keeps(f.Defs[field.Names[last]]) {
		f.Replace(field.Tag.Pos(), field.Tag.End(), keeping)
	}
}

// skipRule deals with a call of state.Skip or state.SkipNamed.
func (f *file) skipRule(call *ast.CallExpr, keeps func(...types.Object) bool) {
	function := call.Fun
	var owner types.Type
	if index, ok := function.(*ast.IndexExpr); ok {
		function, owner = index.X, f.TypeOf(index.Index)
	}
	if !strings.HasPrefix(f.standardName(function), report.Module+"/state.Skip") {
		return
	}
	callee := namesOnTheWay(function)[0]
	fields := f.fieldsNamed(owner, call.Args)
	var kept, skipped []string
	if named, ok := owner.(*types.Named); ok && len(call.Args) > 1 && len(fields) == len(call.Args) && named.Obj().Parent() == named.Obj().Pkg().Scope() {
		for _, field := range fields {
			if keeps(field) {
				kept = append(kept, strconv.Quote(field.Name()))
			} else {
				skipped = append(skipped, strconv.Quote(field.Name()))
			}
		}
	} else if keeps(fields...) {
		kept = []string{"all"}
	}
	switch {
	case kept == nil:
	case skipped == nil:
		f.Replace(callee.Pos(), callee.End(), strings.Replace(callee.Name, "Skip", "Unhashed", 1))
	default: // a call gives one rule, so the other is added beside the game's
		f.Replace(call.Lparen+1, call.Rparen, strings.Join(skipped, ", "))
		f.Append(fmt.Sprintf("func init() { %s%s(%s)) }", f.spy("AddRule"), strings.Replace(f.Text(call.Fun), "Skip", "Unhashed", 1), strings.Join(kept, ", ")))
	}
}

// fieldsNamed returns the fields that a rule's arguments name, as far as they can be told.
func (f *file) fieldsNamed(owner types.Type, names []ast.Expr) (fields []types.Object) {
	if structure, ok := core(owner).(*types.Struct); ok {
		for field := range structure.Fields() {
			if len(names) == 0 || slices.ContainsFunc(names, func(e ast.Expr) bool { return f.isText(e) && constant.StringVal(f.Types[e].Value) == field.Name() }) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// skipSite puts the site at the simulation's weightiest use of one of the fields. Callee says where it is skipped.
func (f *file) skipSite(simulation *Uses, skip ast.Node, fields []types.Object) (site Site, used bool) {
	site.Subject = f.excerpt(skip)
	best := 0
	for _, field := range fields {
		if first, weight := simulation.of(f, field); weight > best {
			site, best = first, weight
			site.Subject = field.Name()
		}
	}
	site.Kind, site.Cause, site.Callee = Skip, hazard.UnsavedState, fmt.Sprintf("%s:%d", filepath.Base(f.Path), f.Line(skip.Pos()))
	return site, best > 0 || len(fields) == 0
}
