package sand

import (
	"fmt"
	"strings"

	"github.com/lockstep/lockstep"
)

// Levels are the names that Setup.Level may hold. Chaos never settles, which makes it the one to benchmark.
var Levels = []string{"workshop", "chaos", "empty"}

// A spout fills a disc with a material every so many ticks. One of Air is a drain.
type spout struct {
	at       Point
	material Material
	radius   int16
	every    int64
}

// Drain is a disc that swallows whatever comes into it, barrels too, unless the [Dry] switch is on.
type Drain struct {
	At     Point
	Radius int16
}

// Drains returns the level's drains. [World.Paint] does not show them, since they are made of no cells.
func (w *World) Drains() (drains []Drain) {
	for _, s := range w.spouts {
		if s.material == Air {
			drains = append(drains, Drain{s.at, s.radius})
		}
	}
	return drains
}

func newWorld(setup lockstep.Setup) (*World, error) {
	w := &World{rand: setup.Rand("sand")}
	for i := range w.Cells {
		if !(Point{int16(i % Size), int16(i / Size)}).inside() {
			w.Cells[i] = Cell(wall)
		}
	}
	switch name := strings.ToLower(strings.TrimSpace(strings.TrimPrefix(string(setup.Level), "\uFEFF"))); name {
	case "", "workshop":
		w.buildWorkshop()
	case "chaos":
		w.buildChaos()
	case "empty":
	default:
		return nil, fmt.Errorf("sand: there is no level %.40q; use one of %s", name, strings.Join(Levels, ", "))
	}
	return w, nil
}

func (w *World) box(left, top, right, bottom int16, m Material) {
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			if p := (Point{x, y}); p.inside() {
				w.Cells[p.index()] = w.fresh(m)
			}
		}
	}
}

func (w *World) tank(left, top, right, bottom int16, sides, liquid Material) {
	w.box(left, top, right, bottom, sides)
	w.box(left+6, top, right-6, bottom-6, Air)
	w.box(left+6, top+12, right-6, bottom-6, liquid)
}

func (w *World) buildWorkshop() {
	w.box(0, 490, Size, Size, Stone)
	w.tank(20, 410, 190, 496, Stone, Water)
	w.stroke(Point{40, 70}, Point{130, 170}, 4, Stone)
	w.stroke(Point{190, 200}, Point{100, 300}, 4, Stone)
	w.spouts = []spout{{Point{60, 20}, Sand, 2, 5}, {Point{225, 486}, Air, 3, 1}}

	// A wooden store, with oil in its loft and barrels on its shelves.
	w.tank(290, 170, 470, 236, Wood, Oil)
	for _, x := range []int16{290, 377, 464} {
		w.box(x, 236, x+6, 490, Wood)
	}
	for y := int16(320); y < 500; y += 85 {
		w.box(270, y, 490, min(y+5, 490), Wood)
		for _, x := range []int16{315, 352, 405, 442} {
			w.addBarrel(Point{x, y - 8})
		}
	}
}

func (w *World) buildChaos() {
	liquids := []Material{Water, Oil, Sand}
	for y := int16(40); y < 490; y += 30 {
		for x := int16(0); x < Size; x += 32 {
			w.box(x, y, x+32, y+22, liquids[w.rand.IntN(len(liquids))])
		}
	}
	for y := int16(90); y < 480; y += 70 {
		for x := 20 + y%140/2; x < Size-40; x += 100 {
			w.stroke(Point{x, y}, Point{x + 45, y + int16(w.rand.IntN(41)-20)}, 3, []Material{Stone, Wood}[w.rand.IntN(2)])
			w.addBarrel(Point{x + 22, y - 28})
		}
	}
	for i := range int16(12) {
		w.spouts = append(w.spouts, spout{Point{25 + 42*i, 12}, liquids[i%3], 7, 3}, spout{Point{25 + 42*i, Size - 2}, Air, 9, 1})
	}
	for i := range int16(4) {
		w.spouts = append(w.spouts, spout{Point{46 + 126*i, 55}, Fire, 5, 20}, spout{Point{46 + 126*i, 30}, Keg, 0, 70 + 10*int64(i)})
	}
}

func (w *World) pour(tick int64) {
	for _, s := range w.spouts {
		if w.Switches&Dry == 0 && tick%s.every == 0 {
			w.apply(Input{Down: true, Tool: s.material, Radius: uint8(s.radius), From: s.at, To: s.at})
		}
	}
	for i := 0; i < 6 && w.Switches&Rain != 0; i++ {
		if c := &w.Cells[Size+w.rand.IntN(Size)]; c.Material() == Air {
			*c = w.fresh(Water)
		}
	}
}
