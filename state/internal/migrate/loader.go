package migrate

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/state/internal/handles"
	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Loader builds Go values from a file on demand: first the roots, and then whatever the hook takes.
// A block is built once for each Go type, so both find the same objects.
type Loader struct {
	*file
	*matcher
	target  load.Target
	handles handles.Finder
	text    string
	budget  int64
	sample  bool // the values are made up, so no form is sure to accept them
	least   fit
	err     error // the first

	ledger
	sharing
	regions    regions
	capacities capacities
	untyped    map[int]wire.Untyped // by record
	sites      []site
	listings   map[listingKey]map[string]Cursor

	queue     []func()
	waiting   []func(lastChance bool) (done bool) // references into memory that may not have been built yet
	finishers []*holder
	holders   int
}

// place is where a value goes.
type place struct {
	at, was  mem.Ptr // was is the target's own value at the same path, if it had one
	holder   *holder
	keyDepth int // how many interfaces of a map key lie around it, plus one
}

func (p place) add(offset int) place {
	if p.at = mem.Add(p.at, offset); p.was != nil {
		p.was = mem.Add(p.was, offset)
	}
	return p
}

// New fields take memory but no bytes of the file.
const extraBudget = 240 << 20

// Load fills in the roots with all that has a home. If it fails it may have written to them, but to nothing else that existed before.
func Load(im *wire.Image, fileSize int, target load.Target) (*Loader, error) {
	return start(im, fileSize, target, false)
}

// LoadSample is Load for a save that package layout has made up.
func LoadSample(im *wire.Image, fileSize int, target load.Target) (*Loader, error) {
	return start(im, fileSize, target, true)
}

func start(im *wire.Image, fileSize int, target load.Target, sample bool) (*Loader, error) {
	if err := target.Admits(im); err != nil {
		return nil, err
	}
	f, err := newFile(im)
	if err != nil {
		return nil, err
	}
	l := &Loader{
		file: f, matcher: newMatcher(target.Compiler), target: target, handles: target.Compiler.Rules.Handles.Finder(),
		text: string(im.Text), budget: load.Budget(fileSize) + extraBudget, sample: sample, least: always,
		ledger: newLedger(im), sharing: sharing{moved: map[int][]int{}}, regions: newRegions(im), capacities: newCapacities(im, fileSize),
		untyped: map[int]wire.Untyped{}, listings: map[listingKey]map[string]Cursor{},
	}
	for _, pointer := range im.Untyped {
		l.untyped[pointer.At] = pointer
	}
	target.Compiler.MeetHandles()
	l.loadRoots()
	l.least = byValue
	return l, l.err
}

func (l *Loader) loadRoots() {
	before := make([]reflect.Value, len(l.target.Roots))
	for i, n := range l.matchRoots(l.Image, l.target.Roots) {
		root := l.target.Roots[i]
		before[i] = reflect.New(root.Plan.Go).Elem()
		before[i].Set(mem.Value(root.Plan.Go, root.At))
		if zero(root.Plan, root.At); n != 0 {
			r := l.addRegion(n, l.pair(l.Blocks[n].Type, root.Plan), root.At, 1)
			l.fill(r, 0, 1, place{}, mem.Slice{Data: before[i].Addr().UnsafePointer(), Len: 1})
		}
	}
	l.drain()
	for i, root := range l.target.Roots {
		load.KeepPools(mem.Value(root.Plan.Go, root.At), before[i])
	}
}

// matchRoots returns the block of each of this build's roots, or 0 for a new one.
func (m *matcher) matchRoots(im *wire.Image, roots []walk.Root) []int {
	blocks := make([]int, len(roots))
	named := func(name string) int {
		return 1 + slices.IndexFunc(im.Roots, func(r wire.Root) bool { return r.Name == name })
	}
	for i, root := range roots {
		for _, former := range m.compiler.Rules.FormerVariables(root.Name) {
			if n := named(former); named(root.Name) == 0 && blocks[i] == 0 && !slices.Contains(blocks, n) {
				blocks[i] = n
			}
		}
	}
	for i, root := range roots {
		if n := named(root.Name); blocks[i] == 0 && !slices.Contains(blocks, n) {
			blocks[i] = n
		}
	}
	return blocks
}

// zero leaves skipped fields as they are.
func zero(p *plan.Plan, at mem.Ptr) {
	switch {
	case p.Width == 0:
	case p.Direct:
		clear(mem.Bytes(at, p.Size))
	case p.Kind == wire.Struct:
		for _, f := range p.Fields {
			zero(f.Plan, mem.Add(at, f.Offset))
		}
	case p.Kind == wire.Array:
		for i := range p.Wire.Len {
			zero(p.Elem, mem.Add(at, i*p.Elem.Size))
		}
	default:
		mem.Value(p.Go, at).SetZero()
	}
}

// drain works from a queue, so that no shape of graph deepens the stack.
func (l *Loader) drain() {
	for lastChance := false; l.err == nil && len(l.queue)+len(l.waiting) > 0; {
		for ; l.err == nil && len(l.queue) > 0; l.queue = l.queue[1:] {
			l.queue[0]()
		}
		l.waiting = slices.DeleteFunc(l.waiting, func(try func(bool) bool) bool { return try(lastChance) })
		lastChance = len(l.queue) == 0
	}
	for _, h := range slices.Backward(l.finishers) {
		l.finish(h)
	}
	l.queue, l.waiting, l.finishers = nil, nil, nil
}

func (l *Loader) fail(v wire.Value, err error) {
	if l.err == nil {
		l.err = l.ErrorAt(v, err)
	}
}

// allocate returns nil after it has failed the load.
func (l *Loader) allocate(v wire.Value, p *plan.Plan, count int) mem.Ptr {
	if l.budget -= int64(p.Size) * int64(count); l.budget < 0 {
		l.fail(v, errors.New("it asks for far more memory than a save of this size may; put large new arrays behind pointers"))
		return nil
	}
	return mem.NewArray(p.Go, count)
}

// values loads count records that lie side by side, from v on.
func (l *Loader) values(p *pair, to place, v wire.Value, count int) {
	width := p.stored.Width
	switch {
	case width == 0 || count == 0:
	case p.own.Direct && len(p.own.Parts[0].Bools) == 0 && l.isIdentical(p):
		copy(mem.Bytes(to.at, count*width), l.Records[v.At:])
		l.note(v.At, count*width, used)
	default:
		for i := 0; i < count && l.err == nil; i++ {
			l.value(p, to.add(i*p.own.Size), wire.Value{Type: p.stored, At: v.At + i*width})
		}
	}
}

func (l *Loader) value(p *pair, to place, v wire.Value) {
	switch kind := p.stored.Kind; {
	case p.stored.Width == 0:
	case p.fit < l.least:
		l.misfit(v, p)
	case p.cells != nil:
		l.repage(p, to, v)
	case kind == wire.Struct:
		for _, f := range l.fieldsOf(p).moves {
			l.value(f.pair, to.add(f.offset), f.in(v))
		}
	case kind == wire.Array:
		l.values(p.elem, to, v.Index(0), min(p.stored.Len, p.own.Wire.Len))
	case kind == wire.Interface:
		l.iface(p, to, v)
	case kind == wire.Form:
		l.form(p, to, v)
	case kind.IsRef():
		l.reference(p, to, v)
	default:
		l.scalar(p, to, v)
	}
}

func (l *Loader) scalar(p *pair, to place, v wire.Value) {
	l.use(v)
	switch kind := p.stored.Kind; {
	case kind == wire.String:
		start, end := l.Span(v)
		*mem.As[string](to.at) = l.text[start:end]
	case kind == wire.Opaque:
		l.opaque(p, to, v)
	case kind == wire.Bool && l.Bits(v) > 1:
		l.fail(v, fmt.Errorf("%d is not a bool; the data is damaged", l.Bits(v)))
	case kind == wire.Bool:
		*mem.As[bool](to.at) = l.Bits(v) == 1
	case !storeNumber(l.Image, v, mem.Value(p.own.Go, to.at)):
		l.fail(v, fmt.Errorf("%s does not fit the type %s exactly; take it as %s, and convert it yourself", l.Scalar(v), p.own.Go, kind))
	}
}
