package trace

import (
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Chain returns the lines by which a difference goes from a line to the field. If it did not enter at that line
// in this tick, they start where it did enter.
func (c *Comparison) Chain(file string, line int) []report.Link {
	if c.target.run == nil {
		return nil
	}
	isThere := func(p place) bool { site := c.site(p); return site.File == file && site.Line == line }
	way := c.way
	if len(c.runs) == 1 {
		way = searchFrom(c.target, false)
	}
	for _, isStart := range []func(place) bool{func(p place) bool { return isThere(p) && p.isEntry() }, place.isEntry, isThere} {
		if i := slices.IndexFunc(way.order, isStart); i >= 0 {
			return c.links(way, way.order[i])
		}
	}
	return nil
}

func (c *Comparison) site(p place) rewrite.Site { return c.code.Sites[p.node().event.Site] }

func (c *Comparison) links(way *search, start place) (links []report.Link) {
	for p := start; p.run != nil; p = way.towards[p] {
		site := c.site(p)
		link := report.Link{File: site.File, Line: site.Line}
		if link.A, link.B = c.values(p); link.A != "" {
			link.Subject = site.Subject
		}
		// A loop goes through the same lines many times.
		i := slices.IndexFunc(links, func(old report.Link) bool { return old.File == link.File && old.Line == link.Line })
		switch {
		case site.Kind == rewrite.Function:
		case i < 0:
			links = append(links, link)
		case links[i].A == "":
			links = append(links[:i], link)
		default:
			links = links[:i+1]
		}
	}
	return links
}

// Nearest returns the statements that the field depends on in this tick, nearest first.
func (c *Comparison) Nearest() (statements []rewrite.Site) {
	seen := map[int]bool{}
	for _, p := range searchFrom(c.target, false).order {
		site := int(p.node().event.Site)
		if p.node().kind == computed {
			site = c.code.Flows[site].Parent
		}
		if c.code.Sites[site].Kind == rewrite.Statement && p.node().kind != started && !seen[site] {
			seen[site], statements = true, append(statements, c.code.Sites[site])
		}
	}
	return statements
}

// Stack returns the calls in progress at a line: on the way to the field if it is there, or else when it last ran.
// It is nil if the line did not run.
func (c *Comparison) Stack(file string, line int) (stack []report.Frame, isOnTheWay bool) {
	isThere := func(p place) bool { site := c.site(p); return site.File == file && site.Line == line }
	at := c.last(isThere)
	if i := slices.IndexFunc(c.way.order, isThere); i >= 0 {
		at, isOnTheWay = c.way.order[i], true
	}
	for ; at.run != nil && at.n != none; at.n = at.run.nodes[at.node().frame].parent {
		site := c.site(at)
		stack = append(stack, report.Frame{Function: site.Function, File: site.File, Line: site.Line})
	}
	return stack, isOnTheWay
}

func (c *Comparison) last(is func(place) bool) place {
	for _, r := range c.runs {
		for n := int32(len(r.nodes) - 1); n >= 0; n-- {
			if is(place{r, n}) {
				return place{r, n}
			}
		}
	}
	return place{}
}

// Writer returns the last statement that assigned to a package variable or a field of some name.
// With orCalls set, one that calls with it counts too, if there is no other.
func (c *Comparison) Writer(name string, scope rewrite.Scope, orCalls bool) (site rewrite.Site, found bool) {
	has := func(locations []int32) bool {
		return slices.ContainsFunc(locations, func(i int32) bool { return c.code.Locations[i].Name == name && c.code.Locations[i].Scope == scope })
	}
	at := c.last(func(p place) bool { return has(c.code.Flows[p.node().event.Site].Writes) })
	if at.run == nil && orCalls {
		at = c.last(func(p place) bool {
			flow := &c.code.Flows[p.node().event.Site]
			return flow.Traits.Has(rewrite.Calls) && has(flow.Reads)
		})
	}
	if at.run == nil {
		return site, false
	}
	return c.site(at), true
}

// Cut reports whether a tick was too long to be traced to its end.
func (c *Comparison) Cut() bool {
	return slices.ContainsFunc(c.runs, func(r *run) bool { return r.trace.Cut })
}
