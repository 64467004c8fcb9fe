package scan

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

var pointerVerb = regexp.MustCompile(`%[-+# 0-9.\[\]]*p`)

// findOutsideInput reports what brings in anything but the game's own inputs.
func (f *function) findOutsideInput(c inspector.Cursor) {
	switch n := c.Node().(type) {
	case *ast.Ident:
		if object := f.info.Uses[n]; object != nil && object.Pkg() != nil && object.Pkg() != f.pkg {
			f.findListed(c, object)
		}
	case *ast.GoStmt:
		f.report(f.hazardSite(n, "this goroutine", hazard.UsesScheduler))
	case *ast.SelectStmt:
		cases := slices.DeleteFunc(slices.Clone(n.Body.List), func(s ast.Stmt) bool { return s.(*ast.CommClause).Comm == nil })
		if len(cases) > 1 {
			f.report(f.site(n, hazard.Select, "select chooses at random among the cases that are ready", "Test the channels one after another, or keep a queue in the state."))
		}
	case *ast.CallExpr:
		switch {
		case f.isConversion(n) && isKind(f.info.TypeOf(n), types.Uintptr) && isKind(f.info.TypeOf(n.Args[0]), types.UnsafePointer):
			f.reportValue(n, f.hazardSite(n, "this number", hazard.UsesAddress))
		case f.readsLocalZone(n):
			f.reportValue(n, f.site(n, hazard.Environment, "this time is in the machine's own zone", "Call UTC first."))
		case f.calleeName(n) == "sync.Once.Do":
			f.findOnce(n)
		case f.printsAddress(n):
			f.reportCall(n, f.hazardSite(n, "this text", hazard.UsesAddress))
		}
	}
}

func (f *function) hazardSite(at ast.Node, subject string, h hazard.Fault) summary.Site {
	site := f.site(at, h.Cause, subject+" "+h.Does, h.Advice)
	site.Strict = h.Cause == hazard.IntWidth || h.Cause == hazard.UnstableSort
	return site
}

func (f *function) reportCall(call *ast.CallExpr, site summary.Site) {
	if changedArgument(f.callee(call)) >= 0 {
		f.report(site)
	} else {
		f.reportValue(call, site)
	}
}

func (f *function) findListed(c inspector.Cursor, object types.Object) {
	h, ok := hazard.Lookup(fullName(object))
	if v, isVar := object.(*types.Var); !ok || h.When != hazard.Always || isVar && v.IsField() {
		return
	}
	name := c.Node()
	if selector, ok := c.Parent().Node().(*ast.SelectorExpr); ok && selector.Sel == name {
		name = selector
	}
	site, call := f.hazardSite(name, displayName(object), h.Fault), f.callOf(c)
	if h.InDmath {
		f.swapForDmath(&site, name, object, call)
	}
	switch _, isFunc := object.(*types.Func); {
	case h.Acts, isFunc && call == nil:
		f.report(site)
	case isFunc && strings.Contains(memberName(object), "Rand."): // the number of draws differs too
		f.report(site)
	default:
		f.reportValue(c.Node(), site)
	}
}

// readsLocalZone reports whether a call asks for the calendar fields of what time.Unix returned.
func (f *function) readsLocalZone(call *ast.CallExpr) bool {
	method, ok := strings.CutPrefix(f.calleeName(call), "time.Time.")
	return ok && oneOf(method, "Year Month Day YearDay Weekday ISOWeek Hour Minute Date Clock Zone Format String") &&
		hazard.Is(f.calleeName(f.onlyValue(f.arguments(call)[0])), hazard.ZoneRead)
}

// printsAddress reports whether a call of package fmt spells out a pointer.
func (f *function) printsAddress(call *ast.CallExpr) bool {
	name := f.calleeName(call)
	if !hazard.Is(name, hazard.PointerPrinted) || f.isOutput(call) {
		return false
	}
	first := f.callee(call).Signature().Params().Len() - 1
	if first < 0 || first > len(call.Args) {
		return false
	}
	if strings.HasSuffix(name, "f") && first > 0 {
		format := strings.ReplaceAll(f.stringOf(call.Args[first-1]), "%%", "")
		if pointerVerb.MatchString(format) || strings.Contains(format, "%T") {
			return pointerVerb.MatchString(format)
		}
	}
	return slices.ContainsFunc(call.Args[first:], func(e ast.Expr) bool { return printsAsAddress(f.info.TypeOf(e), 0) })
}

// printsAsAddress follows fmt: only a pointer at the top, to a struct or collection, is printed by its content.
func printsAsAddress(t types.Type, depth int) bool {
	methods := types.NewMethodSet(t)
	if depth > 4 || slices.ContainsFunc([]string{"String", "Error", "Format"}, func(name string) bool { return methods.Lookup(nil, name) != nil }) {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Chan:
		return true
	case *types.Pointer:
		return depth > 0 || is[*types.Basic](t.Elem()) || printsAsAddress(t.Elem(), depth+1)
	case container:
		return printsAsAddress(t.Elem(), depth+1)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return printsAsAddress(field.Type(), depth+1) })
	}
	return false
}
