package trace

import (
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
)

// run is one trace as a graph: its nodes are in the order of time, and each depends on some earlier ones.
type run struct {
	code   *rewrite.Result
	trace  *spy.Trace
	nodes  []node
	edges  []int32
	calls  map[int32]call // by node
	writes []int32        // the nodes that changed the watched value
	other  *run
	// lastWriter and lastTainted are by location.
	lastWriter, lastTainted []int32
}

const none = -1

type nodeKind uint8

const (
	started  nodeKind = iota // a statement
	defined                  // the variables in a statement's header
	computed                 // a value or a call
	ended                    // a statement, with its writes
	entered                  // a function
	returned                 // a function, by its last statement
)

type node struct {
	// id is the same for the nodes of two runs that got there in the same way.
	id    uint64
	event spy.Event
	kind  nodeKind

	frame  int32 // the node at which its function was entered
	parent int32 // the start of the statement that it is in, or of the one that made the call
	// A statement's values and returns are a list, which starts at the latest.
	latest, previous int32
	firstEdge        int32
	twin             int32 // in the other run

	differs bool // from its twin
	tainted bool // it differs, or has no twin, or may differ where a trace cannot see
	resumes bool // it is a statement in which a function went on that an earlier tick had left
}

// call is what else is known of a call into code that is not rewritten.
type call struct {
	inputs, outputs uint64
	inputsKnown     bool
}

// frame is a function in progress, while a trace is read.
type frame struct {
	entered, current int32
	caller           *frame
	statements       map[int]int32 // the latest start of each
	counts           map[uint64]uint64
}

// reader turns events into nodes. A function's frame is found by its site and not by a stack,
// because a loop over a function and a coroutine both run one frame in the middle of another.
type reader struct {
	*run
	live   map[int][]*frame
	active *frame
	call   call
	key    uint64
}

func read(code *rewrite.Result, trace *spy.Trace) *run {
	r := &reader{run: &run{code: code, trace: trace, calls: map[int32]call{}}, live: map[int][]*frame{}}
	r.active = &frame{entered: none, current: none}
	for _, e := range trace.Events() {
		switch site := int(e.Site); {
		case site == spy.Inputs:
			r.call.inputs, r.call.inputsKnown = e.Bits, true
		case site == spy.Outputs:
			r.call.outputs = e.Bits
		case site == spy.Key:
			r.key = e.Bits
		case site == spy.Written && r.active.current != none:
			r.writes = append(r.writes, r.end(r.active, ended))
		case site == spy.Left:
			r.leave(int(e.Bits))
		case site < 0:
		case code.Sites[site].Kind == rewrite.Function:
			r.enter(site)
		case code.Sites[site].Kind == rewrite.Statement:
			r.start(e)
		default:
			r.compute(e)
		}
	}
	return r.run
}

func mix(hash, bits uint64) uint64 {
	hash = (hash ^ bits) * 0xff51afd7ed558ccd
	return hash ^ hash>>32 + 1
}

func (r *reader) add(f *frame, kind nodeKind, e spy.Event, parent int32) int32 {
	id := mix(uint64(kind), uint64(e.Site))
	if parent != none {
		id = mix(id, r.nodes[parent].id)
	}
	if f.counts == nil {
		f.counts = map[uint64]uint64{}
	}
	f.counts[id]++
	r.nodes = append(r.nodes, node{id: mix(id, f.counts[id]), event: e, kind: kind, frame: f.entered, parent: parent, latest: none, previous: none, twin: none})
	return int32(len(r.nodes) - 1)
}

// list adds a node to those of a statement.
func (r *reader) list(statement, n int32) {
	if statement != none {
		r.nodes[n].previous, r.nodes[statement].latest = r.nodes[statement].latest, n
	}
}

func (r *reader) enter(function int) *frame {
	n := r.add(r.active, entered, spy.Event{Site: int32(function)}, r.active.current)
	r.nodes[n].frame = n
	r.active = &frame{entered: n, current: none, caller: r.active, statements: map[int]int32{}}
	r.live[function] = append(r.live[function], r.active)
	return r.active
}

func (r *reader) leave(function int) {
	frames := r.live[function]
	if len(frames) == 0 {
		return
	}
	f := frames[len(frames)-1]
	r.live[function], r.active = frames[:len(frames)-1], f.caller
	if f.current != none {
		r.list(r.nodes[f.entered].parent, r.end(f, returned))
	}
}

func (r *reader) frameOf(site int) *frame {
	function := r.code.Flows[site].Function
	if frames := r.live[function]; len(frames) > 0 {
		r.active = frames[len(frames)-1]
		return r.active
	}
	if r.active.current != none {
		r.nodes[r.active.current].resumes = true
	}
	return r.enter(function)
}

func (f *frame) startOf(statement int) int32 {
	if n, ok := f.statements[statement]; ok {
		return n
	}
	return f.entered
}

func (r *reader) end(f *frame, kind nodeKind) int32 {
	return r.add(f, kind, spy.Event{Site: r.nodes[f.current].event.Site}, f.current)
}

func (r *reader) start(e spy.Event) {
	f, flow := r.frameOf(int(e.Site)), &r.code.Flows[e.Site]
	if f.current != none && len(r.code.Flows[r.nodes[f.current].event.Site].Writes) > 0 {
		r.end(f, ended)
	}
	// A loop over a map of pointers may have no variable that shows its order.
	e.Bits, r.key = r.key, 0
	f.current = r.add(f, started, e, f.startOf(flow.Parent))
	if f.statements[int(e.Site)] = f.current; len(flow.Defines) > 0 {
		r.add(f, defined, spy.Event{Site: e.Site}, f.current)
	}
}

func (r *reader) compute(e spy.Event) {
	flow, seen := &r.code.Flows[e.Site], r.call
	if r.call = (call{}); flow.Function < 0 {
		return
	}
	f := r.frameOf(int(e.Site))
	statement := f.startOf(flow.Parent)
	n := r.add(f, computed, e, statement)
	if r.list(statement, n); r.code.Sites[e.Site].Kind == rewrite.Call {
		r.calls[n] = seen
	}
}

// align pairs the nodes of two runs.
func align(a, b *run) {
	a.other, b.other = b, a
	byID := make(map[uint64]int32, len(a.nodes))
	for i := range a.nodes {
		byID[a.nodes[i].id] = int32(i)
	}
	for j := range int32(len(b.nodes)) {
		if i, ok := byID[b.nodes[j].id]; ok {
			a.nodes[i].twin, b.nodes[j].twin = j, i
			// Otherwise a call's outputs may differ only where its arguments already did.
			differs := a.nodes[i].event != b.nodes[j].event || a.hasSameInputs(i) && a.calls[i].outputs != b.calls[j].outputs
			a.nodes[i].differs, b.nodes[j].differs = differs, differs
		}
	}
}
