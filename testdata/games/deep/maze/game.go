// Package maze has three keys at the ends of a maze, and an exit that needs them all. Every step is counted and raises dust.
package maze

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
)

const size = 41

type direction uint8

const (
	stay direction = iota
	north
	east
	south
	west
)

type point struct{ x, y int }

type mote struct {
	x, y float32
	life int
}

type world struct {
	open  [size][size]bool
	hero  point
	keys  []point
	steps int
	dice  *rand.Rand
	dust  []mote
	rooms map[string]int
}

var moves = [...]point{north: {0, -1}, east: {1, 0}, south: {0, 1}, west: {-1, 0}}

var Game = lockstep.Game[world, direction]{Name: "maze", New: newWorld, Step: step}

func newWorld(s lockstep.Setup) (*world, error) {
	w := &world{hero: point{1, 1}, keys: []point{{size - 2, 1}, {1, size - 2}, {21, 21}}, dice: s.Rand("dust")}
	w.carve(w.hero, s.Rand("walls"))
	return w, nil
}

func (w *world) carve(at point, r *rand.Rand) {
	w.open[at.y][at.x] = true
	for _, i := range r.Perm(4) {
		d := moves[i+1]
		if to := (point{at.x + 2*d.x, at.y + 2*d.y}); min(to.x, to.y) > 0 && max(to.x, to.y) < size && !w.open[to.y][to.x] {
			w.open[at.y+d.y][at.x+d.x] = true
			w.carve(to, r)
		}
	}
}

func step(w *world, t *lockstep.Tick[direction]) {
	d := moves[t.Inputs[0]%5]
	if to := (point{w.hero.x + d.x, w.hero.y + d.y}); to != w.hero && w.open[to.y][to.x] {
		w.hero = to
		w.steps++
		w.dust = append(w.dust, mote{float32(to.x) + w.dice.Float32(), float32(to.y) + w.dice.Float32(), 5 + w.dice.IntN(20)})
	}
	alive := w.dust[:0]
	for _, m := range w.dust {
		if m.life--; m.life > 0 {
			m.y -= 0.125
			alive = append(alive, m)
		}
	}
	w.dust = alive
	for i, key := range w.keys {
		if key == w.hero {
			w.keys = append(w.keys[:i], w.keys[i+1:]...)
			break
		}
	}
	if len(w.keys) == 0 && w.hero == (point{size - 2, size - 2}) {
		w.rooms["second"]++ // want panic
	}
}
