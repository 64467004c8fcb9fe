package harness_test

import (
	"encoding/binary"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/ordered"
	"github.com/lockstep/lockstep/state"
	"github.com/lockstep/lockstep/state/harness"
)

type unit struct {
	name   string
	hp     int32
	target *unit
}

type cell struct{ x, y int8 }

type world struct {
	units   []*unit
	leader  *unit
	inside  *int32
	byName  map[string]float32
	byCell  map[cell]bool
	shapes  []any
	pool    ordered.Pool[cell]
	queue   ordered.Map[int, string]
	grid    *[2][2]uint8
	count   **int
	fortune *big.Int
}

var nextID = 41

func newWorld() *world {
	w := &world{
		units:  []*unit{{name: "ada", hp: 9}, {name: "b].o", hp: 5}},
		byName: map[string]float32{`a"].b`: 0.1, "c": 2}, byCell: map[cell]bool{{1, 2}: true},
		shapes: []any{cell{3, 4}, &cell{5, 6}, 7, nil}, grid: &[2][2]uint8{{1, 2}, {3, 4}}, count: new(new(8)), fortune: big.NewInt(12),
	}
	w.leader, w.inside, w.units[0].target, w.units[1].target = w.units[1], &w.units[0].hp, w.units[1], w.units[0]
	w.pool.Add(cell{7, 8})
	w.queue.Set(30, "last")
	return w
}

func capture(t testing.TB, w *world) *state.Capture {
	schema, err := state.NewSchema[world](state.Global("game.nextID", &nextID))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Capture(w)
}

func treeOf(t testing.TB, w *world) *harness.Tree {
	tree, err := harness.NewTree(capture(t, w).Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// all returns every node, but does not go through links.
func all(tree, before *harness.Tree, path string, depth int) (nodes []harness.Node) {
	children, _ := tree.Children(path, 0, 8, before)
	for _, node := range children {
		if nodes = append(nodes, node); node.Link == "" && depth > 0 {
			nodes = append(nodes, all(tree, before, node.Path, depth-1)...)
		}
	}
	return nodes
}

func pathsOf(nodes []harness.Node, keep func(harness.Node) bool) (paths []string) {
	for _, node := range nodes {
		if keep(node) {
			paths = append(paths, node.Path)
		}
	}
	return paths
}

func TestEveryValueOfADumpIsReadAtItsPath(t *testing.T) {
	var dump strings.Builder
	if err := capture(t, newWorld()).Dump(&dump); err != nil {
		t.Fatal(err)
	}
	tree, read := treeOf(t, newWorld()), 0
	for line := range strings.Lines(dump.String()) {
		path, want, _ := strings.Cut(strings.TrimSpace(line), " = ")
		if strings.HasPrefix(path, "len(") {
			want = "len " + want
		} else if strings.HasPrefix(want, "units[") || strings.HasPrefix(want, "&") || strings.HasSuffix(path, ".(key)") {
			continue // a link, or a key
		}
		if read++; tree.Read(path).Text != want {
			t.Errorf("%s is %q, want %s", path, tree.Read(path).Text, want)
		}
	}
	if read < 200 {
		t.Errorf("only %d values were read", read)
	}
	for _, node := range all(tree, nil, "", 9) {
		if plain, _, found := tree.Locate(node.Path); !found || plain != node.Path || tree.Read(node.Path).Text != node.Value {
			t.Errorf("%+v is not found at its own path", node)
		}
	}
	if pool, slot := tree.Read("pool"), tree.Read("pool[1]"); pool.Number != 1 || slot.Text != "(vacant)" {
		t.Errorf("a pool of one object is %v, and its next slot %v", pool, slot)
	}
	for _, path := range []string{"units[2]", "units[-1].hp", "byName[d]", "leader.mana", "[", `byName["`} {
		if got := tree.Read(path); got.Text != "" {
			t.Errorf("%s is %v", path, got)
		}
	}
}

func TestLinksChangesAndSearch(t *testing.T) {
	w := newWorld()
	before := treeOf(t, w)
	w.units[1].hp--
	w.byName["new"] = 1
	tree := treeOf(t, w)
	nodes := all(tree, before, "", 9)
	var links []string
	for _, node := range nodes {
		if node.Link != "" {
			links = append(links, node.Path+" "+node.Link)
		}
	}
	found, _ := tree.Search("HP", 10)
	for _, c := range []struct{ got, want []string }{
		{links, []string{"units[0].target units[1]", "units[1].target units[0]", "leader units[1]", "inside units[0].hp"}},
		{pathsOf(nodes, func(n harness.Node) bool { return n.Changed }), []string{"units", "units[1]", "units[1].hp", "byName", `byName["new"]`}},
		{pathsOf(found, func(harness.Node) bool { return true }), []string{"units[0].hp", "units[1].hp"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestAStretchNeverCallsAChangedValueConstant(t *testing.T) {
	changes := []func(*world){
		func(w *world) { w.units[0].hp++ },
		func(w *world) { w.units[0].name = "eve" },
		func(w *world) { w.units[0], w.units[1] = w.units[1], w.units[0] },
		func(w *world) { w.leader = w.units[0] },
		func(w *world) { w.byName["a"] = 5 },
		func(w *world) { delete(w.byName, "c"); w.byName["d"] = 2 },
		func(w *world) { w.shapes = w.shapes[:len(w.shapes)/2] },
		func(w *world) { w.shapes = append([]any{cell{3, 5}}, w.shapes...) },
		func(w *world) { w.queue.Delete(30); w.queue.Set(31, "last") },
		func(w *world) { w.fortune.SetInt64(13) },
		func(w *world) { w.pool.Add(cell{1, 1}) },
	}
	dice, constant := rand.New(rand.NewPCG(1, 1)), 0
	for range 200 {
		w := newWorld()
		first := treeOf(t, w)
		stretch, later := harness.NewStretch(first), []*harness.Tree(nil)
		for range 2 {
			changes[dice.IntN(len(changes))](w)
			later = append(later, treeOf(t, w))
			stretch.Add(later[len(later)-1])
		}
		for _, path := range append(pathsOf(all(first, nil, "", 3), func(harness.Node) bool { return true }), "leader.hp") {
			if !stretch.Constant(path) {
				continue
			}
			constant++
			for _, tree := range later {
				if a, b := first.Read(path), tree.Read(path); a.Text != b.Text || a.Digest != b.Digest {
					t.Fatalf("%s went from %v to %v", path, a, b)
				}
			}
		}
	}
	if constant < 200*20 {
		t.Errorf("only %d values were seen to rest", constant)
	}
}

// A desync file brings captures from other machines, and a path is typed.
func FuzzTree(f *testing.F) {
	w := newWorld()
	w.pool = ordered.Pool[cell]{} // its page would be most of the seed
	for _, data := range [][]byte{capture(f, w).Bytes(), capture(f, newWorld()).Bytes()} {
		f.Add(data[:len(data)-8], `(*shapes[1].(*cell)).x`)
	}
	f.Fuzz(func(t *testing.T, data []byte, path string) {
		tree, err := harness.NewTree(binary.LittleEndian.AppendUint64(slices.Clone(data), xxh3.Hash(data))) // as a forger would
		if err != nil {
			return
		}
		tree.Read(path)
		tree.Locate(path)
		tree.Search(path, 5)
		if changed := pathsOf(all(tree, tree, "", 2), func(n harness.Node) bool { return n.Changed && n.Was == "" }); changed != nil {
			t.Errorf("%q are new in a state that is compared with itself", changed)
		}
	})
}
