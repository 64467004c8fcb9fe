// Package walk visits a state in its canonical order and writes its records, to a hash or to a file.
//
// The walk is breadth-first with a queue, so no shape of graph deepens the call stack. Each distinct view of
// memory (address, type and length) is one block, numbered by the first reference to it. Views that overlap
// are found afterwards, by address, and listed as aliases.
package walk

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/lockstep/lockstep/internal/pagelog"
	"github.com/lockstep/lockstep/state/internal/handles"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/released"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/wire"
)

type block = mem.Block[*plan.Plan]

// Roles that the walker needs beside those of wire.Role.
const (
	sharedData = uint8(wire.AsTies) + 1 + iota
	sharedMap
	handle     // At is its handles.Place, or nil if it has none
	pagedCells // At is their log
)

// Root is a value that a walk starts from.
type Root struct {
	Name string
	Plan *plan.Plan
	At   mem.Ptr
}

// Walker holds the working memory of a walk, and keeps it for the next. It is not safe for concurrent use.
type Walker struct {
	Listings rules.Listings

	compiler *plan.Compiler
	held     map[mem.Ptr]*heldType // by an interface's first word
	recent   [64]*heldType
	walks    uint64

	tables  *Tables
	handles handles.Finder
	places  map[uint64]*handles.Place // the first with each ID
	blocks  []block
	index   mem.Index[*plan.Plan]
	next    int // the first block that has not been written
	arena   mem.Arena

	out      []byte
	text     []byte
	hashing  bool // out is handed to pages as it fills
	pages    pageHash
	aside    []byte // records that are not part of the stream
	starts   []int  // of each block in out, while they are wanted
	indexing bool   // the blocks of a checksum must be those of a file

	slots   slots
	passing knownMap // of a map that is not remembered
	maps    cache[mapKey, knownMap]
	sums    cache[*pagelog.Log, pageSums]

	dynamic  []*wire.Type
	deferred []deferredMap
	order    orderer
	regions  regionFinder
	spares   []spareSlice
	untyped  untypedPointers
	notes    Notes
	mapped   int64 // the footprint of the entries in maps' first blocks, whose Count is not their length
}

// Notes is what a walk met that a file cannot hold.
type Notes struct {
	Opaque  bool         // an opaque value is set, other than those in Placed
	Placed  map[int]bool // the records of the unsafe.Pointers that lead to something seen
	TooLong bool
	Flaws   []Flaw
	Types   []*wire.Type // the file's table, if there is anything to note
}

// Flaw is a reason why the block with this number cannot be loaded.
type Flaw struct {
	Block int
	Why   string
	// Merged is set if the block stands for several values, so that each pointer to it has the flaw.
	Merged bool
}

// Clean reports whether there is nothing to note.
func (n *Notes) Clean() bool { return !n.Opaque && !n.TooLong && len(n.Flaws) == 0 }

const (
	whyInterned  = "it holds a unique.Handle, which would not equal a new one after a load; keep the value itself"
	whyAdded     = "it holds a %s with %s set, which is neither compared nor saved by default; add the rule state.Include[%[1]s](%[2]q)"
	whyOverlap   = "it shares memory with a value of another type, or the root lies inside it; start from the outermost value"
	whyLostKeys  = "its keys differ only in skipped fields, so a load would merge them"
	whyNamesakes = "it holds a type with the same name as another; give one of them a name of its own with state.Register"
	whyTied      = "some of its keys lead to equal values that no ordered path reaches, so they have no order, and are compared " +
		"only 16 references deep; give the values an id, or keep them in a slice too"
)

func (w *Walker) flaw(block int, why string) {
	if !w.hashing {
		w.notes.Flaws = append(w.notes.Flaws, Flaw{Block: block, Why: why})
	}
}

type heldType struct {
	tab      mem.Ptr
	plan     *plan.Plan
	lastWalk uint64
	hash     uint64 // in that walk
}

// New returns a Walker for the compiler's plans.
func New(compiler *plan.Compiler) *Walker {
	return &Walker{compiler: compiler, held: map[mem.Ptr]*heldType{}}
}

// Checksum hashes the roots. tables may be nil.
func (w *Walker) Checksum(roots []Root, tables *Tables) uint64 {
	defer w.release()
	w.walk(roots, tables, true)
	w.maps.sweep()
	w.sums.sweep()
	return w.sum()
}

func (w *Walker) sum() uint64 {
	w.write(w.text)
	w.out = wire.AppendAliases(w.out, w.regions.aliases)
	if w.tables != nil {
		w.out = binary.LittleEndian.AppendUint64(w.out, w.tables.digest)
	}
	return w.pages.sum(w.out)
}

// Encode returns the file of the roots, which is fit for loading only if the notes are clean.
// footprint is the memory that a load would need.
func (w *Walker) Encode(roots []Root, tables *Tables) (data []byte, notes Notes, footprint int64) {
	return w.encode(roots, tables, false)
}

// EncodeWithCapacities is Encode with the extension that keeps the capacity of every slice.
func (w *Walker) EncodeWithCapacities(roots []Root, tables *Tables) (data []byte, notes Notes, footprint int64) {
	return w.encode(roots, tables, true)
}

func (w *Walker) encode(roots []Root, tables *Tables, capacities bool) (data []byte, notes Notes, footprint int64) {
	defer w.release()
	defer w.dropUnreachedNumbers(roots, tables)()
	w.walk(roots, tables, false)
	f := wire.File{
		Purpose: w.compiler.Purpose, Dynamic: w.dynamic, Records: w.out, Text: w.text,
		Aliases: w.regions.aliases, Spares: w.sharedSpares(),
	}
	for _, r := range roots {
		f.Roots = append(f.Roots, wire.Root{Name: r.Name, Type: r.Plan.Wire})
	}
	if tables != nil {
		f.SharedNames, f.SharedDigest = tables.Names, tables.digest
	}
	if f.Purpose == wire.ForComparing {
		f.Labels = append(w.labels(), w.handleLabels()...)
	} else if capacities || len(w.untyped.slots) > 0 {
		f.Extensions = w.extensions(capacities)
	}
	for _, b := range w.blocks[len(roots):] {
		footprint += Footprint(wire.Role(b.Role), b.Plan, b.Count)
	}
	w.notes.TooLong = w.notes.TooLong || len(w.out) > wire.MaxSize || len(w.text) > wire.MaxSize
	if !w.notes.Clean() {
		w.notes.Types, _ = f.Table()
	}
	// The notes of a save are read with the live types, and nobody keeps a save that has any.
	if sink := w.compiler.Sink(); sink != nil && (f.Purpose == wire.ForComparing || w.notes.Clean()) &&
		!slices.ContainsFunc(w.blocks, func(b block) bool { return b.Plan == sink }) {
		released.Substitute(&f, sink.Wire)
	}
	return f.Encode(), w.notes, footprint + w.mapped
}

// Footprint returns the memory that loading a block takes.
func Footprint(role wire.Role, p *plan.Plan, count int) int64 {
	switch role {
	case wire.AsData, wire.AsBox, wire.AsForm:
		return int64(count) * int64(p.Size)
	case wire.AsMap, wire.AsEntries:
		return int64(count) * int64(p.Key.Size+p.Elem.Size+1)
	}
	return 0
}

func (w *Walker) walk(roots []Root, tables *Tables, hashing bool) {
	w.walks++
	w.tables, w.hashing, w.next, w.notes, w.mapped = tables, hashing, 0, Notes{}, 0
	w.out, w.text, w.dynamic = w.out[:0], w.text[:0], w.dynamic[:0]
	w.handles = w.compiler.Rules.Handles.Finder()
	w.order.sorted = 0
	w.index.Reset()
	w.pages.reset()
	for _, r := range roots {
		root := block{At: r.At, Plan: r.Plan, Count: 1, Role: uint8(wire.AsRoot)}
		if _, added := w.index.Intern(&w.blocks, root); !added {
			w.blocks = append(w.blocks, root)
			w.flaw(len(w.blocks), whyOverlap)
		}
	}
	w.drain()
	w.writeDeferred()
	if hashing && !w.indexing {
		w.regions.findAliases(w.blocks)
	} else {
		w.regions.find(w.blocks)
	}
	for _, n := range w.regions.clashes {
		w.flaw(n, whyOverlap)
	}
}

// release drops every reference into the state, so that a pooled Walker keeps no garbage alive.
func (w *Walker) release() {
	clear(w.blocks)
	clear(w.spares)
	clear(w.deferred)
	w.blocks, w.spares, w.deferred = w.blocks[:0], w.spares[:0], w.deferred[:0]
	w.untyped, w.places = untypedPointers{}, nil
	w.arena.Reset()
	// A large map that has been sorted for one checksum seldom is for the next.
	if w.hashing && w.order.sorted*8 < cap(w.order.items)-1024 {
		w.order.items, w.order.sorter.spare = nil, nil
	}
}

func (w *Walker) drain() {
	for ; w.next < len(w.blocks); w.next++ {
		if w.starts != nil {
			w.noteStart()
		}
		switch b := w.blocks[w.next]; b.Role {
		case uint8(wire.AsMap):
			w.writeMap(b)
		case pagedCells:
			w.writePaged(b)
		case handle:
			w.writeHandle(b)
		case sharedData, sharedMap:
			host, offset, _ := w.tables.find(b)
			w.words(uint32(b.Count)|wire.Flag, uint32(host), uint32(offset))
		default:
			w.writeBlock(b)
		}
	}
}

func (w *Walker) words(words ...uint32) {
	for _, word := range words {
		w.out = binary.LittleEndian.AppendUint32(w.out, word)
	}
}

// reserve extends the output by n bytes, which the caller must all write.
func (w *Walker) reserve(n int) []byte {
	if len(w.out) >= pageSize && w.hashing || cap(w.out)-len(w.out) < n {
		w.makeRoom(n)
	}
	w.out = w.out[:len(w.out)+n]
	return w.out[len(w.out)-n:]
}

func (w *Walker) makeRoom(n int) {
	if w.hashing {
		w.out = w.pages.consume(w.out)
	}
	if cap(w.out)-len(w.out) < n {
		w.out = slices.Grow(w.out, max(n, len(w.out)))
	}
}

// Pointers to values of size zero may or may not be equal, as the compiler pleases.
var zeroSized byte

// intern returns the number of the block that shows count values at an address.
func (w *Walker) intern(at mem.Ptr, p *plan.Plan, count int, role wire.Role) uint32 {
	if p.Size == 0 || count == 0 && role == wire.AsData {
		at = mem.Of(&zeroSized)
	}
	position, added := w.index.Intern(&w.blocks, block{At: at, Plan: p, Count: count, Role: uint8(role)})
	if added && w.tables != nil {
		w.markIfShared(&w.blocks[position])
	}
	return uint32(position + 1)
}

// add returns the number of a new block for a value that has no identity.
func (w *Walker) add(at mem.Ptr, p *plan.Plan, role wire.Role) uint32 {
	w.blocks = append(w.blocks, block{At: at, Plan: p, Count: 1, Role: uint8(role)})
	return uint32(len(w.blocks))
}

// heldBy returns the plan and the address of the value in the non-nil interface, or function, at an address.
func (w *Walker) heldBy(iface *plan.Plan, at mem.Ptr) (*heldType, mem.Ptr) {
	tab := *mem.As[mem.Ptr](at)
	// Most interfaces hold one of a few types. A function's word is never a type's, so it finds none.
	recent := &w.recent[mem.Spread(tab)%len(w.recent)]
	if held := *recent; held != nil && held.tab == tab {
		return held, mem.Held(at, held.plan.Inline)
	}
	if iface.IsCallback() {
		return w.callbackIn(tab, at)
	}
	if w.held[tab] == nil {
		w.held[tab] = &heldType{tab: tab, plan: w.compiler.Held(mem.Value(iface.Go, at).Elem().Type())}
	}
	*recent = w.held[tab]
	return *recent, mem.Held(at, (*recent).plan.Inline)
}

func (w *Walker) callbackIn(function, at mem.Ptr) (*heldType, mem.Ptr) {
	callback, captures := rules.FindCallback(function)
	key := mem.Of(callback)
	if w.held[key] == nil {
		w.held[key] = &heldType{plan: w.compiler.Callback(callback)}
	}
	return w.held[key], cmp.Or(captures, at)
}
