package lasting

import (
	"bytes"
	"image"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
)

type prototype struct {
	hp   int64
	tags []int64
}

var (
	routes        = map[[2]position][]position{}
	products      = map[int64]map[int64]int64{}
	lengths       map[string]int64
	ids           = map[int64]int64{}
	sums          = []int64{0, 1}
	trees         [64]int64
	prototypes    = map[string]*prototype{"wolf": {tags: []int64{1}}}
	ten           = big.NewInt(10)
	mask          = image.NewAlpha(image.Rect(0, 0, 4, 4))
	text          bytes.Buffer
	chunks, areas = map[int64]int64{}, map[int64]int64{}
	dice          = rand.New(rand.NewPCG(1, 2))
	lent          []int64

	buffers, spareUnits sync.Pool
)

func route(from, to position) []position {
	key := [2]position{from, to}
	path, ok := routes[key]
	if ok {
		return path
	}
	for ; from != to; from.x++ {
		path = append(path, from)
	}
	routes[key] = path
	return path
}

func product(a, b int64) int64 {
	if products[a] == nil {
		products[a] = map[int64]int64{}
	}
	if _, ok := products[a][b]; !ok {
		products[a][b] = a * b
	}
	return products[a][b]
}

func length(name string) int64 {
	if lengths == nil {
		lengths = map[string]int64{}
	}
	name = strings.ToLower(name)
	if n, ok := lengths[name]; ok {
		return n
	}
	lengths[name] = int64(len(name))
	return lengths[name]
}

func sum(n int) int64 {
	for len(sums) <= n {
		sums = append(sums, sums[len(sums)-1]+int64(len(sums)))
	}
	return sums[n]
}

func tree(n int64) int64 {
	if n < 2 {
		return n
	}
	if trees[n] == 0 {
		trees[n] = tree(n-1) + tree(n-2)
	}
	return trees[n]
}

func (w *world) eachUnit(visit func(*unit)) {
	for _, u := range w.named {
		visit(u)
	}
}

func harmlessCaches(w *world) {
	w.n += route(position{w.n, 0}, position{})[0].x + product(w.n, 2) + length(w.name) + sum(int(w.n)) + tree(w.n)
	w.n += int64(ten.BitLen()) + int64(mask.AlphaAt(1, 1).A)
	text.Reset()
	text.WriteString(w.name)
	w.name = text.String()
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	w.n += int64(buffer.Len())
	buffers.Put(buffer)
	w.eachUnit(func(u *unit) { u.hp++ })

	wolf := *prototypes["wolf"]
	wolf.tags = slices.Clone(wolf.tags)
	w.wolf = wolf
	w.wolf.tags[0]++
}

func idOf(n int64) int64 {
	if _, ok := ids[n]; !ok {
		ids[n] = int64(len(ids)) // want global-var
	}
	return ids[n]
}

func harmfulCaches(w *world) {
	w.n += idOf(w.n)
	a, b := w.n, w.wolf.hp
	if _, ok := chunks[a]; !ok {
		chunks[a] = dice.Int64() // want global-var
	}
	if _, ok := areas[a+b]; !ok {
		areas[a+b] = a * b // want global-var
	}
	w.n += chunks[a] + areas[a+b]
	lent = append(lent[:0], w.n) // want global-var
	w.lent = lent
	w.named["new"] = spareUnits.Get().(*unit) // want global-var
}
