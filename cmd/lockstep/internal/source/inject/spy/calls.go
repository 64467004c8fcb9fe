package spy

import (
	"reflect"
	"slices"
	"sync/atomic"
)

// A call into code that is not rewritten is a source of differences if it gives another result than in the reference,
// or writes something else through its arguments, although it was given the same.

// Source is the first time that a call did so.
type Source struct {
	Site int
	Tick int64
}

// openCall is a call whose arguments are being evaluated, or that has not returned.
type openCall struct {
	arguments []reflect.Value
	hash      uint64
	cut       bool
	lines     uint64 // linesRun at the last argument
}

var (
	openCalls = map[int]*openCall{}
	linesRun  atomic.Uint64
	// effort is how many parts have been copied for a site. A survey gives up on one that costs too much.
	effort = map[int]int{}
)

const maxEffort = 1 << 18

func seesCall(site int) bool {
	if isSeen(site) {
		return true
	} else if !config.Survey || !comparing.Load() {
		return false
	}
	mu.Lock()
	defer mu.Unlock()
	return effort[site] < maxEffort
}

// Argument stands for an argument or the receiver of a call into code that is not rewritten.
//
//go:noinline
func Argument[T any](site int, v T) T {
	if seesCall(site) {
		held := new(T)
		*held = v
		seeArgument(site, valueOf(held))
	}
	return v
}

func seeArgument(site int, v reflect.Value) {
	mu.Lock()
	defer mu.Unlock()
	if openCalls[site] == nil {
		openCalls[site] = &openCall{}
	}
	open, c := openCalls[site], copier{}
	copied := c.copy(v, 0)
	open.arguments, open.hash, open.cut, open.lines = append(open.arguments, v), mix(open.hash, copied.hash()), open.cut || c.cut, linesRun.Load()
	effort[site] += c.parts
}

// Result stands for such a call.
//
//go:noinline
func Result[T any](site int, v T) T {
	if !seesCall(site) {
		return v
	}
	held := new(T)
	*held = v
	seeResults(site, valueOf(held))
	return *held
}

// Returned follows such a call that has no result.
func Returned(site int) {
	if seesCall(site) {
		seeResults(site)
	}
}

func seeResults(site int, results ...reflect.Value) {
	mu.Lock()
	defer mu.Unlock()
	open := openCalls[site]
	if delete(openCalls, site); open == nil {
		open = &openCall{lines: linesRun.Load()}
	}
	outputs, c := slices.Concat(results, open.arguments), copier{}
	copied := c.all(outputs)
	effort[site] += 8 + c.parts
	hash := copied.hash()
	// What the game's own code did during the call is an input too, and one that the hash does not cover.
	isKnown := !open.cut && open.lines == linesRun.Load()
	if isKnown {
		r := record{Key: passKey(site, open.hash), Hash: hash}
		if config.Pinned.Has(site) {
			r.Value = &copied
		}
		if first := recall(r); first.Hash != hash && first.Value != nil {
			for i, v := range outputs {
				first.Value.Parts[i].overwrite(v, i >= len(results))
			}
			hash = first.Hash
		} else if first.Hash != hash && !slices.ContainsFunc(log.Sources, func(s Source) bool { return s.Site == site }) {
			log.Sources = append(log.Sources, Source{site, call.Tick})
		}
	}
	if isKnown {
		emit(Event{Site: Inputs, Bits: open.hash})
	}
	if emit(Event{Site: Outputs, Bits: hash}); len(results) == 0 {
		emit(Event{Site: int32(site)})
	} else {
		emit(eventOf(site, results))
	}
}

// Pair is the two results of a call.
type Pair[A, B any] struct {
	a A
	b B
}

// Two stands for a call with two results, as in: Two(f()).At(site, true).
func Two[A, B any](a A, b B) Pair[A, B] { return Pair[A, B]{a, b} }

// At is Result for a call into code that is not rewritten, and Value for any other.
//
//go:noinline
func (p Pair[A, B]) At(site int, isOutside bool) (A, B) {
	see := seerOf(site, isOutside)
	if see == nil {
		return p.a, p.b
	}
	held := p
	see(site, valueOf(&held.a), valueOf(&held.b))
	return held.a, held.b
}

// Triple is the three results of a call.
type Triple[A, B, C any] struct {
	a A
	b B
	c C
}

// Three is Two for three results.
func Three[A, B, C any](a A, b B, c C) Triple[A, B, C] { return Triple[A, B, C]{a, b, c} }

// At is as for a Pair.
//
//go:noinline
func (t Triple[A, B, C]) At(site int, isOutside bool) (A, B, C) {
	see := seerOf(site, isOutside)
	if see == nil {
		return t.a, t.b, t.c
	}
	held := t
	see(site, valueOf(&held.a), valueOf(&held.b), valueOf(&held.c))
	return held.a, held.b, held.c
}

func seerOf(site int, isOutside bool) func(int, ...reflect.Value) {
	switch {
	case isOutside && seesCall(site):
		return seeResults
	case !isOutside && isSeen(site):
		return seeValue
	}
	return nil
}
