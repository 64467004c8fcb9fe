package scan

import (
	"go/ast"
	"slices"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// behind names the memory that a field refers to. It matters once the simulation writes there.
func behind(field summary.Symbol) summary.Symbol { return field + "#behind" }

// findAlias reports a package variable whose memory is lent to a field. A table that is only read through it is fine.
func (f *function) findAlias(to target, value ast.Expr) {
	p := f.placeOf(value, nil)
	if !to.lasts || p.root == nil || !isPackageVar(p.root) || !isReference(f.info.TypeOf(value)) {
		return
	}
	if _, mayCopy := ast.Unparen(value).(*ast.CallExpr); mayCopy || to.holder == f.symbolOf(p.root) {
		return
	}
	site := f.site(value, hazard.GlobalVar, "this shares the memory of "+p.root.Name()+" between matches, and the simulation writes to it",
		"Give each match a copy of its own.")
	site.Value = behind(to.holder)
	f.report(f.about(p.root, site))
}

// noteWriteThrough records the last field by way of which an access changes something.
func (f *function) noteWriteThrough(a access) {
	if !a.writes() {
		return
	}
	for i, step := range slices.Backward(a.path) {
		if isIndirect(step) {
			if i > 0 && step != backRef && isField(a.path[i-1]) {
				f.node.Flows = append(f.node.Flows, summary.Flow{From: behind(summary.Symbol(a.path[i-1])), To: summary.State})
			}
			return
		}
	}
}
