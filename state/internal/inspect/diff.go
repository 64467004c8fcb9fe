package inspect

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// Difference is one value that differs. A or B is empty where that state has no such value.
type Difference struct {
	Path, A, B, Detail string
}

type differ struct {
	a, b   *homes
	ab, ba []int // which blocks stand for the same object
	queued []bool
	queue  []blockPair

	current blockPair
	steps   []step // from the current block to the value being compared
	told    map[[2]int]bool

	ownPackage string // of the state's type
	private    bool   // the value being compared is in a library's private field
	findings   findings
}

type blockPair struct {
	a, b    int
	path    *wire.Path
	indexed bool
	private bool
}

// A step is kept in this form so that only values that differ cost a string.
type step struct {
	owner   *wire.Type // if index is that of a field
	element wire.Value // if it is that of an element
	index   int
	text    string
}

// Diff returns up to limit differences, the game's own first and then those nearest to the root, and the number of the rest.
func Diff(a, b *wire.Image, limit int) (found []Difference, more int) {
	if sameStream(a, b) {
		return nil, 0
	}
	d := &differ{a: findHomes(a), b: findHomes(b), findings: findings{limit: limit}, told: map[[2]int]bool{}, queued: make([]bool, len(a.Blocks))}
	d.ownPackage = packageOf(a.Roots[0].Type)
	d.pairByHome()
	d.roots()
	for i := 0; i < len(d.queue); i++ {
		d.current, d.private = d.queue[i], d.queue[i].private
		d.block()
	}
	d.current, d.private = blockPair{}, false
	if a.SharedDigest != b.SharedDigest {
		d.current.path = d.current.path.Then("(shared tables: " + a.SharedNames + ")")
		d.report(fmt.Sprintf("checksum %016x", a.SharedDigest), fmt.Sprintf("checksum %016x", b.SharedDigest), "")
	}
	if d.findings.count == 0 {
		d.report("one shape", "another", "the values are equal, but they are laid out or shared differently")
	}
	return d.findings.result()
}

func sameStream(a, b *wire.Image) bool {
	return bytes.Equal(a.Records, b.Records) && bytes.Equal(a.Text, b.Text) &&
		slices.Equal(a.Aliases, b.Aliases) && a.SharedDigest == b.SharedDigest
}

func (d *differ) pairByHome() {
	type address struct {
		parent int
		step   string
	}
	d.ab, d.ba = make([]int, len(d.a.Blocks)), make([]int, len(d.b.Blocks))
	inA := make(map[address]int, len(d.a.order))
	for _, n := range slices.Backward(d.a.order) {
		inA[address{d.a.of[n].parent, d.a.of[n].step}] = n
	}
	for _, n := range d.b.order {
		home := &d.b.of[n]
		if home.parent != 0 && d.ba[home.parent] == 0 {
			continue
		}
		if m := inA[address{d.ba[home.parent], home.step}]; m != 0 && d.ab[m] == 0 && d.a.Blocks[m].Role == d.b.Blocks[n].Role {
			d.ab[m], d.ba[n] = n, m
		}
	}
}

func (d *differ) roots() {
	for n := 1; n <= len(d.a.Roots); n++ {
		if d.current.path = d.a.RootPath(n); d.ab[n] == 0 {
			d.report(d.a.Literal(d.a.Blocks[n].Elem(0), nil), "", "")
		} else {
			d.enqueue(blockPair{a: n, b: d.ab[n], path: d.current.path})
		}
	}
	for n := 1; n <= len(d.b.Roots); n++ {
		if d.current.path = d.b.RootPath(n); d.ba[n] == 0 {
			d.report("", d.b.Literal(d.b.Blocks[n].Elem(0), nil), "")
		}
	}
}

func (d *differ) enqueue(pair blockPair) {
	if !d.queued[pair.a] {
		d.queued[pair.a], d.queue = true, append(d.queue, pair)
	}
}

func (d *differ) path() *wire.Path {
	path := d.current.path
	for _, s := range d.steps {
		switch {
		case s.owner != nil:
			path = path.Then(s.owner.FieldStep(s.index))
		case s.text != "":
			path = path.Then(shortenKey(s.text))
		default:
			path = path.Element(s.index, s.element, func(wire.Value) string { return "[…]" }) // keys that can be matched have a text
		}
	}
	return path
}

func (d *differ) push(s step) { d.steps = append(d.steps, s) }

func (d *differ) pop() { d.steps = d.steps[:len(d.steps)-1] }

// full counts a difference that there is no room to describe.
func (d *differ) full() bool {
	if len(*d.findings.list(d.private)) < d.findings.limit {
		return false
	}
	d.findings.count++
	return true
}

func (d *differ) report(a, b, detail string) {
	if d.full() {
		return
	}
	a, b = shorten(a, b)
	list := d.findings.list(d.private)
	*list = append(*list, Difference{d.path().String(), a, b, detail})
	d.findings.count++
}

// isNews keeps a value that several blocks show from being reported once for each.
func (d *differ) isNews(v wire.Value) bool {
	n, block := d.current.a, &d.a.Blocks[d.current.a]
	if len(d.a.Aliases) == 0 || block.Role > wire.AsData {
		return true
	}
	place := [2]int{n, v.At - block.Start}
	if block.Host != 0 {
		place = [2]int{block.Host, block.Offset + place[1]}
	}
	news := !d.told[place]
	d.told[place] = true
	return news
}

func (d *differ) changed(a, b wire.Value) {
	if d.isNews(a) && !d.full() {
		d.report(d.a.describe(a), d.b.describe(b), floatDetail(d.a.Image, d.b.Image, a, b))
	}
}

func (d *differ) removed(s step, v wire.Value) {
	if d.push(s); !d.full() {
		d.report(d.a.describe(v), "", "")
	}
	d.pop()
}

func (d *differ) added(s step, v wire.Value) {
	if d.push(s); !d.full() {
		d.report("", d.b.describe(v), "")
	}
	d.pop()
}

// describe writes a reference as the object's own path, unless this is that path.
func (h *homes) describe(v wire.Value) string {
	return h.Literal(v, func(ref wire.Value) string {
		slot := h.of[h.Block(ref)].slot
		if n := h.Block(ref); !h.isInside(n) && !h.Blocks[n].Shared && n > len(h.Roots) && slot >= v.At && slot < v.At+v.Type.Width {
			return ""
		}
		return h.nameIfKnown(ref)
	})
}

func (d *differ) block() {
	a, b := &d.a.Blocks[d.current.a], &d.b.Blocks[d.current.b]
	switch {
	case a.Role == wire.AsMap:
		d.entries()
	case d.current.indexed:
		d.elements(a.Count, b.Count, a.Elem, b.Elem)
	case a.Count > 0 && b.Count > 0:
		d.value(a.Elem(0), b.Elem(0))
	}
}

func (d *differ) elements(lenA, lenB int, a, b func(int) wire.Value) {
	if a(0).Type.Width == 0 || b(0).Type.Width == 0 {
		d.lengths(int64(lenA), int64(lenB))
		return
	}
	if a(0).Type.IsOrderedEntry() && b(0).Type.IsOrderedEntry() {
		d.orderedEntries(lenA, lenB, a, b)
		return
	}
	if d.manyBytes(lenA, lenB, a, b) {
		return
	}
	for i := range min(lenA, lenB) {
		d.valueAt(step{index: i, element: a(0)}, a(i), b(i))
	}
	for i := lenB; i < lenA; i++ {
		d.removed(step{index: i, element: a(0)}, a(i))
	}
	for i := lenA; i < lenB; i++ {
		d.added(step{index: i, element: b(0)}, b(i))
	}
}

func (d *differ) lengths(a, b int64) {
	if a != b {
		d.report("length "+strconv.FormatInt(a, 10), "length "+strconv.FormatInt(b, 10), "")
	}
}

func (d *differ) valueAt(s step, a, b wire.Value) {
	d.push(s)
	d.value(a, b)
	d.pop()
}

func (d *differ) value(a, b wire.Value) {
	switch kind := a.Type.Kind; {
	case kind != b.Type.Kind:
		d.report(d.a.describe(a), d.b.describe(b), fmt.Sprintf("the types differ: %s and %s", a.Type.Name, b.Type.Name))
	case !a.Type.Indirect && !b.Type.Indirect && bytes.Equal(d.a.Bytes(a), d.b.Bytes(b)):
	case kind == wire.Struct:
		d.fields(a, b)
	case kind == wire.Array:
		d.elements(a.Type.Len, b.Type.Len, a.Index, b.Index)
	case kind == wire.Interface:
		d.held(a, b)
	case kind.IsRef():
		d.reference(a, b, a, b)
	case kind != wire.String:
		d.changed(a, b)
	case !bytes.Equal(d.a.String(a), d.b.String(b)):
		d.changedString(a, b)
	}
}

func (d *differ) fields(a, b wire.Value) {
	find := func(t *wire.Type, name string, hint int) int {
		if hint < len(t.Fields) && t.Fields[hint].Name == name {
			return hint
		}
		return slices.IndexFunc(t.Fields, func(f wire.Field) bool { return f.Name == name })
	}
	private := d.private
	for i, f := range a.Type.Fields {
		d.private = d.isPrivate(a.Type, f.Name, private)
		if j := find(b.Type, f.Name, i); j >= 0 {
			d.valueAt(step{owner: a.Type, index: i}, a.Field(i), b.Field(j))
		} else {
			d.removed(step{owner: a.Type, index: i}, a.Field(i))
		}
	}
	d.private = private
	for j, f := range b.Type.Fields {
		if find(a.Type, f.Name, j) < 0 {
			d.added(step{owner: b.Type, index: j}, b.Field(j))
		}
	}
}

func (d *differ) held(a, b wire.Value) {
	ta, tb := d.a.HeldType(a), d.b.HeldType(b)
	if ta == nil || tb == nil || ta.Name != tb.Name || ta.Kind != tb.Kind {
		if ta != nil || tb != nil {
			d.changed(a, b)
		}
		return
	}
	heldA, boxA := d.a.Held(a)
	heldB, boxB := d.b.Held(b)
	// What a library keeps in an interface is most likely its user's.
	private := d.private
	d.private = false
	if boxA == 0 {
		d.reference(a, b, heldA, heldB)
	} else if d.isNews(a) {
		path, _ := d.a.Enter(d.path(), a)
		d.enqueue(blockPair{a: boxA, b: boxB, path: path})
	}
	d.private = private
}

// reference compares the references a and b, which are slotA and slotB or are held in them.
func (d *differ) reference(slotA, slotB, a, b wire.Value) {
	na, nb := d.a.Block(a), d.b.Block(b)
	numberA, isNumber := d.a.BigInt(a)
	numberB, _ := d.b.BigInt(b)
	blockA, blockB := &d.a.Blocks[na], &d.b.Blocks[nb]
	switch {
	case isNumber && numberA == numberB:
	case isNumber:
		d.changed(slotA, slotB)
	case a.Type.Kind == wire.Slice && (na == 0) != (nb == 0) && !blockA.Shared && !blockB.Shared:
		d.elements(blockA.Count, blockB.Count, elementsOf(blockA, a), elementsOf(blockB, b))
	case na == 0 || nb == 0:
		if d.a.Uint32(a.At) != d.b.Uint32(b.At) {
			d.changed(slotA, slotB)
		}
	case blockA.Shared || blockB.Shared:
		if !blockA.Shared || !blockB.Shared || blockA.Host != blockB.Host || blockA.Offset != blockB.Offset || blockA.Count != blockB.Count {
			d.changed(slotA, slotB)
		}
	case a.Type.Kind == wire.Form && !d.isNews(slotA):
	case a.Type.Kind != wire.Form && !d.pair(na, nb):
		d.changed(slotA, slotB)
	default:
		path, indexed := d.a.Enter(d.path(), slotA)
		d.enqueue(blockPair{na, nb, path, indexed, d.private})
	}
}

func elementsOf(b *wire.Block, slice wire.Value) func(int) wire.Value {
	return func(i int) wire.Value {
		return wire.Value{Type: slice.Type.Elem, At: b.Start + i*slice.Type.Elem.Width}
	}
}

// pair reports whether two blocks are the same object in both states, and makes them so if neither is spoken for.
func (d *differ) pair(na, nb int) bool {
	a, b := &d.a.Blocks[na], &d.b.Blocks[nb]
	if a.Host != 0 && b.Host != 0 {
		return a.Offset == b.Offset && d.pair(a.Host, b.Host)
	}
	if d.ab[na] == 0 && d.ba[nb] == 0 {
		d.ab[na], d.ba[nb] = nb, na
	}
	return d.ab[na] == nb && a.Host == b.Host
}
