package main

import (
	"image/color"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/examples/motes"
)

// ripples shows Motes' effects, each as a ring that spreads from a player's mote.
type ripples struct {
	lastSeen [lockstep.MaxPlayers]motes.Mote
	live     []ripple
}

type ripple struct {
	cause  lockstep.Effect
	player uint8
	paint  color.NRGBA
	lasts  time.Duration
	began  time.Time
}

func (r *ripples) show(e lockstep.Effect) {
	if e.Withdrawn {
		e.Withdrawn = false
		r.live = slices.DeleteFunc(r.live, func(old ripple) bool { return old.cause == e })
		return
	}
	add := func(player uint8, paint color.NRGBA, lasts time.Duration) {
		r.live = append(r.live, ripple{e, player, paint, lasts, time.Now()})
	}
	switch v := e.Value.(type) {
	case motes.Ejected:
		add(v.Player, faded(textColor, 0.4), 150*time.Millisecond)
	case motes.Ate:
		add(v.Player, foodColor, 400*time.Millisecond)
	case motes.Spawned:
		add(v.Player, goodColor, 700*time.Millisecond)
	case motes.Died:
		add(v.Player, dangerColor, time.Second)
	}
}

func (r *ripples) draw(c *canvas, place func(dmath.Vec2) vec, zoom float64) {
	const spread = 90 // pixels a second
	now := time.Now()
	r.live = slices.DeleteFunc(r.live, func(old ripple) bool { return now.Sub(old.began) >= old.lasts })
	for _, ring := range r.live {
		m, age := &r.lastSeen[ring.player], now.Sub(ring.began)
		paint := faded(ring.paint, 0.5*(1-float32(age)/float32(ring.lasts)))
		c.shaded(faded(paint, 0), paint, float32(m.Radius()*zoom+spread*age.Seconds()), place(m.Pos))
	}
}
