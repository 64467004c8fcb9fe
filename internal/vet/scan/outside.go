package scan

import (
	"fmt"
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
		f.reportWhen(summary.IfSimulated, f.hazardSite(n, "this goroutine", hazard.UsesScheduler))
	case *ast.SelectStmt:
		cases := slices.DeleteFunc(slices.Clone(n.Body.List), func(s ast.Stmt) bool { return s.(*ast.CommClause).Comm == nil })
		if len(cases) > 1 {
			f.reportWhen(summary.IfSimulated, f.site(n, hazard.Select, "select chooses at random among the cases that are ready", "Test the channels one after another, or keep a queue in the state."))
		}
	case *ast.CallExpr:
		switch {
		case f.isConversion(n) && isKind(f.info.TypeOf(n), types.Uintptr) && isKind(f.info.TypeOf(n.Args[0]), types.UnsafePointer):
			f.report(f.hazardSite(n, "this number", hazard.UsesAddress))
		case f.calleeName(n) == "make" && is[*types.Chan](f.info.TypeOf(n)):
			site := f.site(n, hazard.UnsavedState, "this channel outlives the tick, and no snapshot or save can hold what waits in it", "Keep a slice as the queue, or pass effects to Tick.Emit.")
			site.OnlySealed = true
			f.reportWhen(summary.IfKept, site)
		case f.readsLocalZone(n):
			f.report(f.site(n, hazard.Environment, "this time is in the machine's own zone", "Call UTC first."))
		case hazard.Is(f.calleeName(n), hazard.MapEncoded):
			f.findEncodedMap(n)
		case hazard.Is(f.calleeName(n), hazard.Reused):
			f.findSharedPool(n)
		case f.printsToFile(n):
			f.reportWhen(summary.IfStepped, f.hazardSite(n, "writing to this file", hazard.ActsOutside))
		case f.printsAddress(n):
			f.report(f.hazardSite(n, "this text", hazard.UsesAddress))
		}
	}
}

func (f *function) hazardSite(at ast.Node, subject string, h hazard.Fault) summary.Site {
	site := f.site(at, h.Cause, subject+" "+h.Does, h.Advice)
	site.Strict = h.Cause == hazard.IntWidth || h.Cause == hazard.UnstableSort
	return site
}

func (f *function) reportWhen(when summary.Condition, site summary.Site) {
	site.When = when
	f.report(site)
}

func (f *function) findListed(c inspector.Cursor, object types.Object) {
	row, ok := hazard.Lookup(fullName(object))
	if function, isFunction := object.(*types.Func); isFunction {
		results := function.Signature().Results()
		row, ok = hazard.Of(fullName(object), results.Len() > 0 && !isError(results.At(0).Type()))
	}
	call := f.callOf(c)
	if v, isVar := object.(*types.Var); !ok || row.When != hazard.Always && row.When != hazard.Stored || isVar && v.IsField() || call != nil && (f.isOutput(call) || f.isSquare(call)) {
		return
	}
	name := c.Node()
	if selector, ok := c.Parent().Node().(*ast.SelectorExpr); ok && selector.Sel == name {
		name = selector
	}
	site := f.hazardSite(name, displayName(object), row.Fault)
	if name != c.Node() {
		f.marks[c.Node()] = f.marks[name]
		delete(f.marks, name)
	}
	if site.Name = fullName(object); row.InDmath {
		f.swapForDmath(&site, name, object, call)
	}
	switch {
	case row.Cause == hazard.SideEffect:
		site.When = summary.IfStepped
	case row.When == hazard.Stored:
		site.When = summary.IfKept
	case row.Cause == hazard.Goroutine, row.Cause == hazard.Clock && row.Acts:
		site.When = summary.IfSimulated
	}
	f.report(site)
	if _, isFunction := object.(*types.Func); isFunction && call == nil { // it counts where the value is called, too
		f.nodeOf(f.forwarder(c.Node())).Sites = []summary.Site{site}
	}
}

// findEncodedMap reports an encoder that writes a map's entries as they come. Decoding them again, as a deep copy does, is fine.
func (f *function) findEncodedMap(call *ast.CallExpr) {
	for n := range ast.Preorder(f.body) {
		if other, ok := n.(*ast.CallExpr); ok && f.callee(other) != nil && f.callee(other).Pkg() == f.callee(call).Pkg() && decodes(f.callee(other)) {
			return
		}
	}
	row, _ := hazard.Lookup(f.calleeName(call))
	for _, argument := range call.Args {
		if t := f.info.TypeOf(argument); holdsMap(t, map[types.Type]bool{}) {
			f.report(f.hazardSite(call, displayName(f.callee(call)), row.Fault))
		} else if types.IsInterface(t) {
			f.reportWhen(summary.IfGivenMap, f.hazardSite(call, displayName(f.callee(call)), row.Fault))
		}
	}
}

// findSharedPool reports a package's pool whose objects go into the state. A rollback brings back ones that it still holds.
func (f *function) findSharedPool(call *ast.CallExpr) {
	if pool := f.placeOf(f.arguments(call)[0], nil).root; pool != nil && isPackageVar(pool) {
		site := f.site(call, hazard.GlobalVar, "the state keeps what comes from "+pool.Name()+", and after a rollback the pool may hand it out again",
			fmt.Sprintf("Move the pool into the state, or add to Rules: state.Global(%q, &%[1]s).", pool.Name()))
		site.Variable = f.symbolOf(pool)
		f.reportWhen(summary.IfKept, site)
	}
}

// printsToFile reports whether a call of package fmt or io writes to a file that is not evidently a log.
func (f *function) printsToFile(call *ast.CallExpr) bool {
	name := f.calleeName(call)
	return (strings.HasPrefix(name, "fmt.Fprint") || oneOf(name, "io.WriteString io.Copy")) && !f.isOutput(call) && typeSymbol(f.info.TypeOf(call.Args[0])) == "os.File"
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
	if depth > 4 || hasMethod(t, "String", "Error", "Format") {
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
