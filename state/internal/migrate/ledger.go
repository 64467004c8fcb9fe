package migrate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// A mark is what has become of one byte of the records.
type mark uint8

const (
	used    mark = 1 << iota // it was loaded or read; what a reference leads to has marks of its own
	waived                   // with all that it leads to
	dropped                  // the hook has waived it, and not the loader
)

// ledger keeps account of a file's values, so that none is lost without a word.
type ledger struct {
	marks        []mark
	reasons      map[int]func() string // why the value at an offset was not loaded
	parted       map[int]parting
	intoTables   []wire.Value // references into shared tables that have changed since
	trustsTables bool
}

// A parting is a reference that no longer shares its memory. That matters if the part that it led into has a home too.
type parting struct{ ref, part wire.Value }

func newLedger(im *wire.Image) ledger {
	return ledger{marks: make([]mark, len(im.Records)), reasons: map[int]func() string{}, parted: map[int]parting{}}
}

func (g *ledger) note(at, width int, m mark) {
	for i := range g.marks[at : at+width] {
		g.marks[at+i] |= m
	}
}

func (g *ledger) use(v wire.Value) { g.note(v.At, v.Type.Width, used) }

func (g *ledger) drop(v wire.Value) { g.note(v.At, v.Type.Width, waived|dropped) }

func (g *ledger) waive(v wire.Value) { g.note(v.At, v.Type.Width, waived) }

// count returns how many bytes of v have one of the marks.
func (g *ledger) count(v wire.Value, m mark) (n int) {
	for _, own := range g.marks[v.At : v.At+v.Type.Width] {
		if own&m != 0 {
			n++
		}
	}
	return n
}

// Values past this many get only the general reason.
const maxReasons = 1 << 16

func (g *ledger) explain(v wire.Value, reason string) {
	if len(g.reasons) < maxReasons {
		g.reasons[v.At] = func() string { return reason }
	}
}

func (g *ledger) misfit(v wire.Value, p *pair) {
	if len(g.reasons) < maxReasons {
		g.reasons[v.At] = p.misfit
	}
}

func (p *pair) misfit() string {
	for range wire.MaxNesting {
		switch stored, own := describe(p.stored), describe(p.own.Wire); {
		case stored != own || p.elem == nil:
			return fmt.Sprintf("the data has %s here, and this build has %s", stored, own)
		case p.elem.fit > p.fit:
			return "its keys have lost a part in this build"
		}
		p = p.elem
	}
	return "it has another type in this build"
}

// TrustTables accepts references into shared tables by their places, though the tables have changed.
func (l *Loader) TrustTables() { l.trustsTables = true }

// Err returns the first error of the load or of the hook's requests.
func (l *Loader) Err() error { return l.err }

// Finish returns that error, or else names the values that have no home.
func (l *Loader) Finish() error {
	if l.err != nil {
		return l.err
	}
	if lost := l.homeless(); len(lost) > 0 {
		return fmt.Errorf("%s; in Game.Migrate, read each such value with state.Take or waive it with Drop, or give a renamed field the tag lockstep:\"was=name\"",
			strings.Join(lost, "; "))
	}
	l.partViews()
	for _, at := range slices.Sorted(maps.Keys(l.parted)) {
		if p := l.parted[at]; l.count(p.ref, dropped) == 0 && (p.part.Type == nil || l.count(p.part, used) > 0) {
			return fmt.Errorf("%s: it shares memory with a value that has moved or has another type, and would be left with a copy; "+
				"move that value with state.Formerly, or set this one in Game.Migrate and Drop it", l.PathOf(p.ref))
		}
	}
	if l.sample && !l.trustsTables && l.SharedDigest != l.target.Tables.Digest() && l.mayLeadIntoTables() {
		return fmt.Errorf("the shared tables (%s) have changed, and a save may lead into them; %s", l.SharedNames, trustAdvice)
	}
	for _, v := range l.intoTables {
		if !l.trustsTables && l.count(v, waived) == 0 {
			return fmt.Errorf("%s: it leads into the shared tables (%s), which have changed; %s", l.PathOf(v), l.SharedNames, trustAdvice)
		}
	}
	return nil
}

const trustAdvice = "if their old entries are still in the same places, call TrustTables in Game.Migrate"

// mayLeadIntoTables goes by types, since a made-up save has no such references.
func (l *Loader) mayLeadIntoTables() bool {
	if l.target.Tables == nil {
		return false
	}
	tables, err := l.target.Tables.Image()
	return err != nil || slices.ContainsFunc(l.Blocks[1+len(l.Roots):], func(b wire.Block) bool {
		return b.Role == wire.AsData && b.Type.Kind == wire.Struct && slices.ContainsFunc(tables.Types, func(t *wire.Type) bool { return t.Name == b.Type.Name })
	})
}

const shownLosses = 8

// census finds the values without a mark, and lists the first for each field of each type.
type census struct {
	*Loader
	queue  []int
	queued []bool
	listed map[fieldOfType]bool
	lost   []string
}

type fieldOfType struct {
	owner *wire.Type
	index int
}

func (l *Loader) homeless() []string {
	c := census{Loader: l, queued: make([]bool, len(l.Blocks)), listed: map[fieldOfType]bool{}}
	for n := 1; n <= len(l.Roots); n++ {
		c.enqueue(n)
	}
	for ; len(c.queue) > 0; c.queue = c.queue[1:] {
		c.block(c.queue[0])
	}
	if more := len(c.listed) - len(c.lost); more > 0 {
		c.lost = append(c.lost, fmt.Sprintf("so do %d more fields", more))
	}
	return c.lost
}

func (c *census) enqueue(n int) {
	if n != 0 && !c.queued[n] && !c.Blocks[n].Shared {
		c.queued[n], c.queue = true, append(c.queue, n)
	}
}

func (c *census) block(first int) {
	for n, b := range c.Parts(first) {
		for i := 0; i < b.Count && b.Size() > 0 && b.Role != wire.AsTies; i++ {
			switch {
			case b.HoldsEntries():
				key, value := b.Entry(i)
				c.check(key, fieldOfType{b.Type, -1})
				c.check(value, fieldOfType{b.Type, -2})
			case b.Role == wire.AsRoot:
				c.check(b.Elem(0), fieldOfType{nil, n})
			default:
				c.check(c.elem(n, i), fieldOfType{b.Type, -1})
			}
		}
	}
}

func (c *census) check(v wire.Value, where fieldOfType) {
	t, marked := v.Type, c.count(v, used|waived)
	// A struct is named whole only where it is a field, since that is what the hook has to deal with.
	isWhole := where.index >= 0 && (where.owner != nil || where.index > 1) || c.reasons[v.At] != nil && t.Kind != wire.Struct
	switch {
	case marked == t.Width && !t.Indirect || c.count(v, waived) == t.Width:
	case t.Kind == wire.Struct && (marked > 0 || !isWhole):
		for i := 0; i < len(t.Fields) && !c.isVacant(v); i++ {
			c.check(v.Field(i), fieldOfType{t, i})
		}
	case t.Kind == wire.Array && marked > 0:
		for i := range t.Len {
			c.check(v.Index(i), fieldOfType{t, -1})
		}
	case t.Kind == wire.Interface && marked >= 8 && c.HeldType(v) != nil:
		if held, box := c.Held(v); box == 0 {
			c.check(held, where)
		} else {
			c.enqueue(box)
		}
	case marked < t.Width:
		c.report(v, where)
	case t.Kind.IsRef():
		c.enqueue(c.Block(v))
	}
}

func (c *census) report(v wire.Value, where fieldOfType) {
	if c.listed[where] {
		return
	}
	if c.listed[where] = true; len(c.lost) == shownLosses {
		return
	}
	reason := "this " + describe(v.Type) + " has no home in this build"
	if c.reasons[v.At] != nil {
		reason = c.reasons[v.At]()
	}
	c.lost = append(c.lost, fmt.Sprintf("%s: %s", c.PathOf(v), reason))
}
