// Package skirmish is a small battle for lockstep inspect to look at. Its level names a fault for it to have.
package skirmish

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/probe"
)

type world struct {
	motto  string
	units  []*unit
	byName map[string]*unit
	medic  *unit
	ground []uint16
	onHit  func()
	fault  string
	hits   int32
	wind   int32 `lockstep:"-"`
}

type unit struct {
	name   string
	x, y   int32
	hp     int32
	team   int8
	target *unit
}

type input struct {
	dx, dy int8
	shield bool
}

type hit struct {
	unit   string
	damage int32
}

// Game is the battle.
var Game = lockstep.Game[world, input]{Name: "skirmish", New: newWorld, Step: step, Bot: bot, Draw: draw}

func newWorld(setup lockstep.Setup) (*world, error) {
	w := &world{motto: "<img src=x onerror=alert(1)>", byName: map[string]*unit{}, fault: string(setup.Level)}
	for i, name := range []string{"ada", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ivy", "jo", "kit", "lu"} {
		u := &unit{name: name, x: int32(60 + i%2*280), y: int32(40 + i/2*64), hp: 100, team: int8(i % 2)}
		w.units, w.byName[name] = append(w.units, u), u
	}
	for i, u := range w.units {
		u.target = w.units[(i+5)%len(w.units)]
	}
	w.medic = w.units[2]
	switch w.fault {
	case "wide":
		w.ground = make([]uint16, 1_000_000)
	case "callback":
		w.onHit = func() { w.hits++ }
	}
	return w, nil
}

func bot(w *world, player int, r *rand.Rand) input {
	return input{dx: int8(r.IntN(5) - 1 - 2*player), dy: int8(r.IntN(5) - 2)}
}

func step(w *world, t *lockstep.Tick[input]) {
	for i, u := range w.units {
		in := t.Inputs[int(u.team)%len(t.Inputs)]
		u.x = min(max(u.x+int32(in.dx)*int32(t.Number+int64(i))%3, 20), 380)
		u.y = min(max(u.y+int32(in.dy), 20), 380)
		if (t.Number+int64(7*i))%90 == 0 {
			w.attack(u, t)
		}
	}
	if t.Inputs[0].dy == -128 {
		panic("fell off the <b>map</b>")
	}
	if t.Number%50 == 0 {
		w.medic.hp += healing
	}
	w.misbehave(t.Number)
}

const (
	damage  = 7
	healing = 2
)

func (w *world) attack(u *unit, t *lockstep.Tick[input]) {
	if t.Inputs[int(u.target.team)%len(t.Inputs)].shield {
		return
	}
	wound(u.target, damage)
	probe.Value(t.Probes, "hp left", u.target.hp)
	t.Emit(hit{u.target.name, damage})
	if w.onHit != nil {
		w.onHit()
	}
}

func wound(u *unit, amount int32) {
	u.hp -= amount // takes health
}

func (w *world) misbehave(tick int64) {
	switch {
	case w.fault == "order" && tick == 120:
		share := int32(0)
		for _, u := range w.byName { // depends on order
			share++
			u.hp += share
		}
	case w.fault == "panic" && tick == 75:
		w.units[tick].hp = 0 // panics
	case w.fault == "hang" && tick == 75:
		for w.hits >= 0 { // hangs
		}
	case w.fault == "cache":
		w.wind++
		w.hits = w.wind
	case w.fault == "wide":
		w.ground[len(w.ground)-1] = uint16(tick)
	}
}
