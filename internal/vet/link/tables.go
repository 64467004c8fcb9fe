package link

import (
	"maps"
	"slices"

	"github.com/lockstep/lockstep/internal/hazard"

	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// tables returns the package variables that the state points into, and that are the same for good and on every machine.
// A load must lead such pointers back to them, and not to copies.
func (l *linker) tables() (found []summary.Symbol) {
	varies := l.varyingMemory()
	isPointedAt := func(n *flow.Node) bool {
		isPlainFunction := l.CodeOf(n) != nil && len(n.Object.Captures) == 0
		return l.state[n] && n.Object.Phase == flow.Startup && !isPlainFunction
	}
	for _, variable := range slices.Sorted(maps.Keys(l.variables)) {
		held := slices.Collect(maps.Keys(l.heldBy(variable)))
		if l.adoptable(variable) != "" && slices.ContainsFunc(held, isPointedAt) && !slices.ContainsFunc(held, func(n *flow.Node) bool { return varies[n] }) {
			found = append(found, variable)
		}
	}
	return found
}

// varyingMemory returns what is written after the program has started, and what a hazard reaches while it starts.
func (l *linker) varyingMemory() nodes {
	var marks []*flow.Node
	for _, in := range l.Instances {
		if node := in.Package.Nodes[in.Symbol]; node != nil && in.Phase == flow.Startup {
			for _, site := range node.Sites {
				if site.Cause == hazard.Clock || site.Cause == hazard.GlobalRand || !(Finding{Site: site}).IsSealable() && !site.Strict {
					marks = append(marks, l.startupMarks(site)...)
				}
			}
		}
	}
	varies := reachedAtStartup(marks)
	for _, w := range l.Writes {
		varies[w.Cell] = varies[w.Cell] || w.Phase != flow.Startup
	}
	return varies
}

func (l *linker) startupMarks(site summary.Site) (marks []*flow.Node) {
	for _, mark := range l.Marks[site.Value] {
		if mark.Phase == flow.Startup {
			marks = append(marks, mark.Node(mark.Op.To))
		}
	}
	return marks
}

func reachedAtStartup(queue []*flow.Node) nodes {
	reached := nodes{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].Out {
			if !reached[e.To] && (e.Step == nil || e.Step.Phase == flow.Startup) {
				reached[e.To], queue = true, append(queue, e.To)
			}
		}
	}
	return reached
}
