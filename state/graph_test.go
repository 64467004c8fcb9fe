package state_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A graph has every shape that the schema must handle, wired up at random.
type graph struct {
	nodes  []*node
	cells  []cell
	byID   map[int32]*node
	byNode map[*node]int16
	byCell map[*cell]string
	byPair map[pair]float64
	byAny  map[any]uint8
	loose  map[*loose]bool
	window [][]int32
	fixed  [40]cell
	self   *graph
}

type node struct {
	id     int
	alive  bool
	name   string
	pos    point
	turn   complex64
	next   *node
	goal   *point
	score  *int32
	items  []int32
	grid   [3][2]uint16
	action any
	shared map[int32]*node
	world  *graph
}

type point struct {
	X float32
	Y float64
}

type cell struct {
	kind  uint8
	heat  int32
	where point
	owner *node
}

type pair struct {
	a int8
	b string
}

// loose values are reached only as map keys.
type loose struct {
	serial int64
	owner  *node
}

type (
	wrapped struct{ target *node }
	boxed   struct {
		n    uint64
		rest any
	}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func randomGraph(seed uint64) *graph {
	r := rand.New(rand.NewPCG(seed, 1))
	g := &graph{
		cells: make([]cell, 1+r.IntN(6)), byID: map[int32]*node{}, byNode: map[*node]int16{}, byCell: map[*cell]string{},
		byPair: map[pair]float64{}, byAny: map[any]uint8{}, loose: map[*loose]bool{},
	}
	g.self = g
	for i := range g.cells {
		g.cells[i].kind = uint8(100 + i)
	}
	for i := range g.fixed {
		g.fixed[i].kind = uint8(i)
	}
	all := make([]*node, 1+r.IntN(8))
	for i := range all {
		all[i] = &node{id: i, alive: r.IntN(2) == 0, name: strings.Repeat("é", r.IntN(3)), world: g}
	}
	// Windows are cut from one buffer, so they overlap, touch and leave gaps.
	buffer := make([]int32, 24)
	for i := range buffer {
		buffer[i] = r.Int32()
	}
	window := func() []int32 {
		from := r.IntN(len(buffer))
		to := from + r.IntN(min(8, len(buffer)-from)+1)
		return buffer[from:to:to]
	}
	anyCell := func() *cell {
		if r.IntN(2) == 0 {
			return &g.fixed[r.IntN(len(g.fixed))]
		}
		return &g.cells[r.IntN(len(g.cells))]
	}
	for i, n := range all {
		n.pos = point{r.Float32(), pick(r, []float64{r.Float64(), math.NaN(), math.Inf(1), 0})}
		n.turn, n.grid[r.IntN(3)][r.IntN(2)] = complex(r.Float32(), 1), uint16(r.Uint32())
		n.next = pick(r, append(all, nil))
		n.goal = pick(r, []*point{nil, &pick(r, all).pos, &anyCell().where, {1, 2}})
		n.score = pick(r, []*int32{nil, new(int32(5)), &anyCell().heat, &buffer[r.IntN(len(buffer))]})
		n.items = pick(r, [][]int32{nil, {}, {1, 2}, window()})
		n.action = pick(r, []any{
			nil, 7, "go", pick(r, all), (*node)(nil), wrapped{pick(r, all)}, boxed{r.Uint64(), boxed{1, pick(r, all)}},
			window(), g.byID, &n.pos, [2]float32{1, 2}, struct{}{},
		})
		n.shared = pick(r, []map[int32]*node{nil, {}, g.byID})
		c := anyCell()
		*c = cell{c.kind, r.Int32(), point{r.Float32(), 3}, n}
		if r.IntN(3) > 0 {
			g.nodes = append(g.nodes, n)
		}
		g.byID[r.Int32N(20)-10] = pick(r, all)
		g.byNode[pick(r, all)] = int16(r.Int32())
		g.byCell[anyCell()] = "c"
		g.byPair[pair{int8(r.IntN(4)), pick(r, []string{"", "x"})}] = r.Float64()
		g.byAny[pick(r, []any{1, int8(1), "1", pair{1, "1"}, n, wrapped{n}, nil})] = uint8(i)
		g.loose[&loose{int64(i), pick(r, all)}] = r.IntN(2) == 0
		g.window = append(g.window, window())
	}
	return g
}

// A leaf is one value that a test can change.
type leaf struct {
	path   string
	change func()
}

// explorer is a plain recursive walk by reflection. It shares no code with the package, and so can judge it.
type explorer struct {
	text   strings.Builder
	leaves []leaf
	seen   map[visit]int
}

type visit struct {
	at  unsafe.Pointer
	typ reflect.Type
}

// describe returns text that is equal for two graphs exactly if their values are, and the same references are shared.
func describe(g *graph) string { return explore(g).text.String() }

func explore(g *graph) *explorer {
	e := &explorer{seen: map[visit]int{}}
	e.walk("g", reflect.ValueOf(g))
	return e
}

func open(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	return v
}

// known numbers every addressable value, so that a pointer to a field and the field itself show as one.
func (e *explorer) known(at unsafe.Pointer, t reflect.Type) bool {
	if n, ok := e.seen[visit{at, t}]; ok {
		fmt.Fprintf(&e.text, "#%d ", n)
		return true
	}
	e.seen[visit{at, t}] = len(e.seen)
	return false
}

func (e *explorer) walk(path string, v reflect.Value) {
	if v = open(v); v.CanAddr() && v.Type().Size() > 0 && e.known(v.Addr().UnsafePointer(), v.Type()) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if fmt.Fprint(&e.text, v.IsNil(), " "); !v.IsNil() {
			fmt.Fprint(&e.text, v.Elem().Type(), " ")
			e.walk(path, v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			e.walk(path+"."+v.Type().Field(i).Name, v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		fmt.Fprint(&e.text, v.Kind() == reflect.Slice && v.IsNil(), v.Len(), " ")
		for i := range v.Len() {
			e.walk(fmt.Sprintf("%s[%d]", path, i), v.Index(i))
		}
	case reflect.Map:
		e.walkMap(path, v)
	default:
		fmt.Fprintf(&e.text, "%#v ", v)
	}
	if v.CanSet() {
		e.addLeaf(path, v)
	}
}

func (e *explorer) walkMap(path string, m reflect.Value) {
	if fmt.Fprint(&e.text, m.IsNil(), m.Len(), " "); m.IsNil() || e.known(m.UnsafePointer(), nil) {
		return
	}
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(label(a), label(b)) })
	for _, key := range keys {
		e.walk(path+"[key]", key)
		e.walk(path+"[]", m.MapIndex(key))
		e.leaves = append(e.leaves, leaf{path + "[deleted]", func() { m.SetMapIndex(key, reflect.Value{}) }})
	}
}

// label orders keys by what the generator makes unique in them.
func label(key reflect.Value) string {
	switch k := key.Interface().(type) {
	case *node:
		return fmt.Sprint("node", k.id)
	case wrapped:
		return fmt.Sprint("wrapped", k.target.id)
	case *loose:
		return fmt.Sprint(k.serial)
	case *cell:
		return fmt.Sprint(k.kind)
	}
	return fmt.Sprintf("%T %v", key.Interface(), key.Interface())
}

func (e *explorer) addLeaf(path string, v reflect.Value) {
	var change func()
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		change = func() { v.SetBool(!v.Bool()) }
	case v.CanInt():
		change = func() { v.SetInt(v.Int() ^ 64) }
	case v.CanUint():
		change = func() { v.SetUint(v.Uint() ^ 1) }
	case v.CanFloat():
		change = func() { v.SetFloat(-5) }
	case v.CanComplex():
		change = func() { v.SetComplex(v.Complex() + 1i) }
	case kind == reflect.String:
		change = func() { v.SetString(v.String() + "!") }
	case kind == reflect.Slice && v.Len() > 0:
		change = func() { v.SetLen(max(0, v.Len()-1)) }
	case kind != reflect.Struct && kind != reflect.Array && !v.IsNil():
		change = v.SetZero
	default:
		return
	}
	e.leaves = append(e.leaves, leaf{path, change})
}
