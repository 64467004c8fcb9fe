// Package load builds Go values from a checked file.
//
// It trusts the file for nothing that memory safety rests on: every block gets its Go type from this program's
// own plans, and every reference and alias is checked against that type.
package load

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/state/internal/handles"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Budget returns the memory that a file of this size may ask for. Skipped fields take memory but no bytes.
func Budget(fileSize int) int64 { return 16<<20 + 256*int64(fileSize) }

// Hashing a key recurses through the interfaces in it.
const maxKeyNesting = 1000

// Target is what a file is loaded into.
type Target struct {
	Compiler *plan.Compiler
	Roots    []walk.Root
	Tables   *walk.Tables
}

type loader struct {
	Target
	im     *wire.Image
	budget int64
	blocks []block

	matched   map[typePair]bool
	heldTypes map[heldKey]heldType
	spares    map[int]wire.Spare
	hinted    map[mem.Ptr]bool
	handles   handles.Finder
	buffers   buffers
	pointers  map[int]wire.Untyped // by record
	pools     pools
	text      string
	arena     mem.Arena
	finishers []finisher
}

type block struct {
	plan     *plan.Plan
	at       mem.Ptr
	count    int // with the blocks that run past its end
	room     int // with the spare capacity
	keyDepth int
	finish   func() error // set by the reference to a box or a form

	// was is the block at the same path in the target. A game that made a slice with room to grow may rely on
	// that, and not every file holds capacities.
	was mem.Slice
}

// A finisher copies filled-in values to their place, which must wait until those inside them are finished.
type finisher struct {
	block int
	run   func() error
}

// Load fills in the roots. If it fails it may have written to them, but to nothing else that existed before.
func Load(im *wire.Image, fileSize int, target Target) error {
	l := &loader{
		Target: target, im: im, budget: Budget(fileSize), blocks: make([]block, len(im.Blocks)), text: string(im.Text),
		matched: map[typePair]bool{}, heldTypes: map[heldKey]heldType{}, spares: map[int]wire.Spare{}, hinted: map[mem.Ptr]bool{},
	}
	for _, s := range im.Spares {
		l.spares[s.At] = s
	}
	l.handles = target.Compiler.Rules.Handles.Finder()
	l.Compiler.MeetHandles()
	l.readExtensions(fileSize)
	if err := l.matchRoots(); err != nil {
		return err
	}
	for _, pass := range []func(n int) error{l.findPlan, l.notePools, l.extendHost, l.allocate, l.placeInHost, l.fill} {
		for n := 1; n < len(l.blocks); n++ {
			if err := pass(n); err != nil {
				return err
			}
		}
	}
	for _, f := range slices.Backward(l.finishers) {
		if err := f.safely(); err != nil {
			return l.errorIn(f.block, err)
		}
	}
	l.pools.keepNew()
	return nil
}

func (f finisher) safely() (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the stored value is impossible: %v", r)
		}
	}()
	return f.run()
}

func (l *loader) errorIn(n int, err error) error { return fmt.Errorf("%s: %w", l.im.BlockPath(n), err) }

func (l *loader) errorAt(at int, err error) error {
	return fmt.Errorf("%s: %w", l.im.PathIn(l.im.BlockOf(at), at, nil), err)
}

// Admits returns why no version of the game could load the file into this target, if that is so.
func (t Target) Admits(im *wire.Image) error {
	if im.Purpose != wire.ForLoading {
		return errors.New("the data is a capture, which can be compared but not loaded; make it with Marshal")
	}
	return t.matchSealing(im)
}

func (l *loader) matchRoots() error {
	if err := l.Admits(l.im); err != nil {
		return err
	}
	for i := range max(len(l.Roots), len(l.im.Roots)) {
		switch {
		case i >= len(l.Roots) || i < len(l.im.Roots) && l.im.Roots[i].Name < l.Roots[i].Name:
			return fmt.Errorf("%s: the data has this package variable, and this build has no rule for it; %s", l.im.Roots[i].Name, orMigrate)
		case i >= len(l.im.Roots) || l.im.Roots[i].Name != l.Roots[i].Name:
			return fmt.Errorf("%s: this build has a rule for this package variable, and the data does not hold it; %s", l.Roots[i].Name, orMigrate)
		}
		if err := l.match(l.im.Roots[i].Type, l.Roots[i].Plan.Wire, l.im.RootPath(i+1)); err != nil {
			return err
		}
	}
	if l.im.SharedDigest != l.Tables.Digest() {
		return fmt.Errorf("the shared tables (%s) are not those that the data was saved with; %s", l.im.SharedNames, orMigrate)
	}
	return nil
}

func (l *loader) findPlan(n int) error {
	stored, b := &l.im.Blocks[n], &l.blocks[n]
	b.count = stored.Count
	switch stored.Role {
	case wire.AsRoot:
		root := l.Roots[n-1]
		b.plan, b.at, b.was = root.Plan, root.At, mem.Slice{Data: root.At, Len: 1, Cap: 1}
		return nil
	case wire.AsEntries:
		b.plan = l.blocks[stored.Parent].plan
		return nil
	case wire.AsTies:
		return l.errorIn(n, errors.New("its entries are missing; the data is damaged"))
	}
	slot, was, inKey := l.referrer(stored)
	if b.plan = slot.Target; slot.Kind == wire.Interface {
		held, err := l.held(slot, stored.Slot-8)
		if err != nil {
			return err
		}
		if b.plan = held.plan.Target; stored.Role == wire.AsBox {
			b.plan = held.plan
		}
	}
	if depth := l.blocks[stored.Parent].keyDepth; stored.Role == wire.AsBox && (inKey || depth > 0) {
		if b.keyDepth = depth + 1; b.keyDepth > maxKeyNesting {
			return l.errorIn(n, fmt.Errorf("a map key nests more than %d interfaces", maxKeyNesting))
		}
	}
	switch {
	case was == nil:
	case slot.Kind == wire.Slice:
		b.was = *mem.As[mem.Slice](was)
	case slot.Kind == wire.Pointer && *mem.As[mem.Ptr](was) != nil:
		b.was = mem.Slice{Data: *mem.As[mem.Ptr](was), Len: slot.TargetCount}
	}
	return nil
}

// referrer returns the plan of the first reference to a block, and its address in the target if it has one.
func (l *loader) referrer(stored *wire.Block) (slot *plan.Plan, was mem.Ptr, inKey bool) {
	records, parent := &l.im.Blocks[stored.Parent], &l.blocks[stored.Parent]
	i, at := (stored.Slot-records.Start)/records.Stride(), (stored.Slot-records.Start)%records.Stride()
	if records.HoldsEntries() {
		if inKey = at < parent.plan.Key.Width; inKey {
			slot, _ = parent.plan.Key.SlotAt(at)
		} else {
			slot, _ = parent.plan.Elem.SlotAt(at - parent.plan.Key.Width)
		}
		return slot, nil, inKey
	}
	slot, offset := parent.plan.SlotAt(at)
	if i < parent.was.Len {
		was = mem.Add(parent.was.Data, i*parent.plan.Size+offset)
	}
	return slot, was, false
}

func (l *loader) extendHost(n int) error {
	stored, b := &l.im.Blocks[n], &l.blocks[n]
	if stored.Host == 0 || stored.Shared {
		return nil
	}
	if host := &l.blocks[stored.Host]; host.plan == b.plan && l.im.Blocks[stored.Host].Role == wire.AsData {
		end := int64(stored.Offset/b.plan.Width) + int64(b.count)
		host.count = max(host.count, int(min(end, wire.MaxSize)))
	}
	return nil
}

func (l *loader) spend(bytes int64) error {
	if l.budget -= bytes; l.budget < 0 {
		return errors.New("it asks for far more memory than data of this size can need; the data is damaged")
	}
	return nil
}

func (l *loader) allocate(n int) error {
	stored, b := &l.im.Blocks[n], &l.blocks[n]
	var err error
	switch id, isHandle := stored.Handle(); {
	case isHandle:
		b.at, err = l.handle(id, stored, b.plan)
	case stored.Shared:
		b.at, err = l.Tables.Resolve(stored, b.plan)
	case stored.Host == 0:
		err = l.spend(walk.Footprint(stored.Role, b.plan, b.count))
	}
	placed := false
	if err == nil && stored.Role == wire.AsData && !stored.Shared && stored.Host == 0 {
		placed, err = l.placeInBuffer(n)
	}
	if err != nil {
		return l.errorIn(n, err)
	}
	b.room = stored.Count
	switch {
	case stored.Shared || stored.Host != 0 || placed:
	case stored.Role == wire.AsMap:
		b.at = reflect.MakeMapWithSize(b.plan.Go, b.count).UnsafePointer()
	case stored.Role == wire.AsData || stored.Role == wire.AsBox || stored.Role == wire.AsForm:
		if b.count == stored.Count && l.buffers.guessesBlock(n) {
			b.room = l.capacity(b.count, b.was)
		}
		b.at = mem.NewArray(b.plan.Go, max(b.count, b.room))
	}
	return nil
}

func (l *loader) handle(id uint64, stored *wire.Block, p *plan.Plan) (mem.Ptr, error) {
	place := l.handles.Lookup(id)
	if place == nil || place.Type != p.Go || stored.Role != wire.AsData || stored.Count != 1 {
		return nil, fmt.Errorf("no table of state.Handles holds this %s at the place that it was saved from; fill the tables before loading", p.Go)
	}
	return place.At, nil
}

// capacity uses each of the target's slices once, so that a file cannot multiply their size.
func (l *loader) capacity(count int, was mem.Slice) int {
	if was.Cap <= count || l.hinted[was.Data] {
		return count
	}
	l.hinted[was.Data] = true
	return was.Cap
}

func (l *loader) placeInHost(n int) error {
	stored, b := &l.im.Blocks[n], &l.blocks[n]
	if stored.Host == 0 || stored.Shared {
		return nil
	}
	var err error
	if b.at, err = l.locate(stored.Host, stored.Offset, b.plan, b.count); err != nil {
		return l.errorIn(n, err)
	}
	return nil
}

func (l *loader) locate(hostNumber, offset int, p *plan.Plan, count int) (mem.Ptr, error) {
	host := &l.blocks[hostNumber]
	place, result := host.plan.LocateRecord(host.count, offset, p)
	if result != plan.Found || place.Room < count {
		return nil, errors.New("it does not fit the memory that it is said to share; the data is damaged")
	}
	return mem.Add(host.at, place.Offset), nil
}
