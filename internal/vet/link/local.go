package link

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

const localAdvice = "Each machine has its own. Pass it to Step as part of the player's input, or in Setup.Level; or use it only for what is shown."

// localData gathers the reads of one variable or field.
type localData struct {
	name, setter string
	declared     summary.Position
	reads        []*flow.Step
}

// findLocalData reports what the front end sets outside the state, and the state depends on.
func (l *linker) findLocalData() {
	found := map[summary.Symbol]*localData{}
	note := func(cell *flow.Node, setter string, reads []*flow.Edge) {
		symbol, data := l.nameOf(cell)
		if found[symbol] == nil {
			data.setter, found[symbol] = setter, &data
		}
		for _, e := range reads {
			found[symbol].reads = append(found[symbol].reads, e.Step)
		}
	}
	isLocal, byField, done := l.localSources(), l.outsideByField(), nodes{}
	for _, w := range l.Writes {
		if w.Phase != flow.FrontEnd {
			continue
		}
		cells := []*flow.Node{w.Cell}
		if origin := w.Cell.Object.Unknown; origin != nil && origin.Kind == flow.FromCaller {
			cells = byField[lastField(w.Cell)]
		}
		for _, cell := range cells {
			if done[cell] || !l.matters[cell] || !l.isOutside(cell) || l.isKeptByStep(cell) {
				continue
			}
			if reads := l.readers(cell); len(reads) > 0 && l.isLocalWrite(w, isLocal) {
				done[cell] = true
				note(cell, fmt.Sprintf("%s sets it at %s:%d", cmp.Or(w.Code.Name, "the front end"), filepath.Base(w.Code.File), w.Op.At.Line), reads)
			}
		}
	}
	for _, cell := range l.neverWritten() {
		if reads := l.readers(cell); len(reads) > 0 {
			note(cell, "the simulation never sets it", reads)
		}
	}
	for _, symbol := range slices.Sorted(maps.Keys(found)) {
		l.reportLocal(found[symbol])
	}
}

const maxLibraryDepth = 32

func (l *linker) reportLocal(data *localData) {
	var all []Finding
	for _, read := range data.reads {
		// A read inside a container is the doing of the line that calls it.
		for depth := 0; isStandardOrOurs(read.Package) && !l.IsOwn(read.Package) && len(read.Callers) > 0 && depth < maxLibraryDepth; depth++ {
			read = read.Callers[0]
		}
		site := siteAt(read, hazard.LocalData, "the state depends on "+data.name+", which is not part of it: "+data.setter, localAdvice)
		if site.At.Line > 0 && !l.isAllowed(site.At, hazard.LocalData) && !l.isAllowed(data.declared, hazard.LocalData) {
			all = append(all, Finding{Site: site, Chain: chain(read.Instance)})
		}
	}
	if all = Merge(all); len(all) > 0 {
		for _, other := range all[1:] {
			all[0].Others = append(all[0].Others, other.Site)
		}
		l.findings = append(l.findings, all[0])
	}
}

// isKeptByStep reports whether Step gives some memory its values, as it does a cache, and does not only use up what is there.
func (l *linker) isKeptByStep(n *flow.Node) bool {
	for ; n != nil; n = n.Parent {
		if slices.ContainsFunc(l.writes[n], func(w flow.Write) bool {
			return w.Phase == flow.Stepping && !w.Op.Drains && w.Op.Manner != summary.Removing
		}) {
			return true
		}
	}
	return false
}

// isOutside reports whether memory lasts, and no checksum or rule covers it.
func (l *linker) isOutside(n *flow.Node) bool {
	if n.Object.Variable != "" {
		return !l.ruled[n] || !l.state[n]
	}
	return !l.state[n] && (l.ofMatch[n] || l.holder[n] != "" || n.Object.Owner != nil && n.Object.Phase == flow.FrontEnd)
}

func lastField(n *flow.Node) summary.Symbol {
	for ; n.Parent != nil; n = n.Parent {
		if n.Name[0] != '[' {
			return n.Name
		}
	}
	return n.Object.Via
}

// outsideByField lists the memory that a method may change whose receiver is not known.
// A field that the state has too, such as a vector's X, says too little.
func (l *linker) outsideByField() map[summary.Symbol][]*flow.Node {
	byField := map[summary.Symbol][]*flow.Node{}
	for _, n := range l.outside() {
		if n.Name != "" && n.Name[0] != '[' {
			byField[n.Name] = append(append(byField[n.Name], n), n.Targets...)
		}
	}
	for n := range l.state {
		delete(byField, n.Name)
	}
	return byField
}

// outside returns all the lasting memory that is not state, in a fixed order.
func (l *linker) outside() []*flow.Node {
	roots := slices.Clone(l.States)
	for _, variable := range slices.Sorted(maps.Keys(l.variables)) {
		roots = append(roots, l.Variable(variable))
	}
	return slices.DeleteFunc(flow.Reachable(roots, nodes{}, nil), func(n *flow.Node) bool { return !l.isOutside(n) })
}

// neverWritten returns the skipped fields and the settings that no code at hand sets, so that a program which is not must.
func (l *linker) neverWritten() []*flow.Node {
	isSet := nodes{}
	for _, w := range l.Writes {
		isSet[w.Cell.Root()], isSet[w.Cell] = true, true
	}
	return slices.DeleteFunc(l.outside(), func(n *flow.Node) bool {
		if variable := l.variables[n.Object.Variable]; n.Parent == nil {
			return !variable.Setting || isSet[n] || !l.IsOwn(variable.pkg) || l.ruled[n]
		}
		return !l.Field(n.Name).Exempt || l.Assigned[n.Name] || !l.state[n.Parent] ||
			slices.ContainsFunc(flow.Reachable([]*flow.Node{n}, nodes{}, nil), func(part *flow.Node) bool { return isSet[part] && part != part.Root() })
	})
}

// localSources returns the values in the front end that differ between machines.
func (l *linker) localSources() nodes {
	local := nodes{}
	for _, n := range l.Asked {
		local[n] = true
	}
	for _, in := range l.Instances {
		node := in.Package.Nodes[in.Symbol]
		if in.Phase != flow.FrontEnd || node == nil {
			continue
		}
		for _, op := range in.Code.Ops {
			isLocal := func(site summary.Site) bool { return site.Value == op.Name && l.isLocalSite(site) }
			if op.Kind == summary.Mark && (op.Name == summary.OfSession || slices.ContainsFunc(node.Sites, isLocal)) {
				local[in.Node(op.To)] = true
			}
		}
	}
	return local
}

// isLocalSite takes a file that only the front end reads for settings, since a game's hooks must find its assets without one.
func (l *linker) isLocalSite(site summary.Site) bool {
	row, _ := hazard.Lookup(site.Name)
	return (!row.Shipped || l.HasHooks()) && (site.Cause == hazard.Environment || site.Cause == hazard.Clock || site.Cause == hazard.GlobalRand)
}

// isLocalWrite tells a choice from the loading of assets, which gives every machine the same.
func (l *linker) isLocalWrite(w flow.Write, isLocal nodes) bool {
	isSimulations := slices.ContainsFunc(l.Writes, func(other flow.Write) bool { return other.Op == w.Op && other.Phase != flow.FrontEnd })
	if isSimulations && (!l.IsOwn(w.Package) || w.Op.Kind == summary.Change || !w.Op.Scalar) {
		return false // a library at work on its own objects, or a loader that the simulation calls too
	}
	if w.Op.Kind == summary.Store && w.Op.Scalar && w.Op.From == 0 && w.Op.Index == 0 && !isSimulations {
		return true // as a button sets a flag
	}
	if w.Op.Kind == summary.Change && w.Op.Manner == summary.Mutating && l.HasHooks() && w.Cell.Object.Phase != flow.FrontEnd {
		return true // as a list is sorted for show
	}
	values := []*flow.Node{w.Node(w.Op.From), w.Node(w.Op.Index), w.Node(w.Op.Guard), w.Entry}
	follows := func(e *flow.Edge) bool {
		// What follows an early return, as for -version, is not chosen by it.
		return e.Step == nil || e.Step.Phase == flow.FrontEnd && (!e.To.IsGuard || e.Step.Op.Kind != summary.Copy || e.Kind != flow.Control)
	}
	return sources(values, follows, func(n *flow.Node) (local, end bool) {
		isToggled := n == w.Cell && w.Op.Scalar && w.Op.Kind == summary.Store
		return isLocal[n] || !isSimulations && (isToggled || l.state[n] && !l.outlivesMatch(n)), false
	})
}

// nameOf names memory by the skipped field, or else the variable, that holds it.
func (l *linker) nameOf(cell *flow.Node) (summary.Symbol, localData) {
	for n := cell; n != nil; n = n.Parent {
		if l.IsExempt(n.Name) {
			return n.Name, localData{name: "the field " + shortField(n.Name), declared: l.Field(n.Name).At}
		}
	}
	if variable := l.holder[cell]; variable != "" && cell.Object.Owner == nil && (cell.Object.Variable != "" || !l.ofMatch[cell]) {
		variable = cmp.Or(cell.Object.Variable, variable)
		name := shortName(variable)
		if field := string(lastField(cell)); field != "" {
			name += field[strings.LastIndexByte(field, '.'):]
		}
		return summary.Symbol(name), localData{name: name, declared: l.variables[variable].At}
	}
	if field := lastField(cell); field != "" {
		return field, localData{name: "the field " + shortField(field), declared: l.Field(field).At}
	}
	if variable := l.holder[cell]; variable != "" {
		return variable, localData{name: shortName(variable), declared: l.variables[variable].At}
	}
	return "", localData{name: "memory that the front end shares"}
}

func shortName(symbol summary.Symbol) string {
	return string(symbol[strings.LastIndexByte(string(symbol), '/')+1:])
}

func shortField(field summary.Symbol) string {
	_, name, _ := strings.Cut(shortName(field), ".")
	return name
}
