package motes

import (
	"math"
	"math/rand/v2"

	"github.com/lockstep/lockstep/dmath"
)

const (
	botSight     = 280
	botChase     = 35  // the speed at which it closes on prey
	botSlack     = 14  // how far off the wanted velocity it coasts, because every correction costs mass
	botMargin    = 6   // by which it wants to miss a danger
	dodgeSeconds = 1.5 // how soon a collision must be for it to dodge
	planSeconds  = 4   // how long a chase must be free of collisions
)

// sighting is another body, as seen from a bot's mote.
type sighting struct {
	offset, vel dmath.Vec2
	touch       float64 // the distance between centres at which the two touch
	mass        int32
}

// bot dodges what could absorb it, and otherwise chases the meal that best repays the trip.
// It only reads the world, and draws from its own generator: a bot runs on one machine, outside the simulation.
func bot(w *World, slot int, r *rand.Rand) Input {
	me := w.Motes.Get(w.Players[slot].Mote)
	if me == nil {
		return Input{}
	}
	dangers, meals := w.lookAround(me, make([]sighting, 0, 128), make([]sighting, 0, 128))
	var change dmath.Vec2
	// A mote that has wasted away does better to be eaten and start again.
	if me.Mass > startMass/4 {
		change = dodge(dangers, dmath.Vec2{}, dodgeSeconds)
	}
	if change == (dmath.Vec2{}) {
		if change = chase(me, meals, dangers); change.Len() < botSlack {
			return Input{}
		}
	}
	in := Steer(change, math.MaxUint8)
	in.Heading += uint16(r.IntN(1024) - 512) // an unsteady hand, so that no two matches are alike
	return in
}

func (w *World) lookAround(me *Mote, dangers, meals []sighting) (allDangers, allMeals []sighting) {
	radius := me.Radius()
	for _, a := range w.Attractors {
		dangers = append(dangers, sighting{offset: a.Pos.Sub(me.Pos), vel: me.Vel.Neg(), touch: radius + a.Radius + softening/2})
	}
	for _, other := range w.Motes.All() {
		if sight := radius + botSight; other == me || other.Pos.DistSq(me.Pos) > sight*sight {
			continue
		}
		seen := sighting{other.Pos.Sub(me.Pos), other.Vel.Sub(me.Vel), radius + other.Radius(), other.Mass}
		switch {
		case other.Mass >= me.Mass:
			dangers = append(dangers, seen)
		case other.Mass < me.Mass-me.Mass/6: // the chase itself would use up a thinner lead
			meals = append(meals, seen)
		}
	}
	return dangers, meals
}

// chase returns the change of velocity that heads for the best meal with a safe way to it, or zero.
func chase(me *Mote, meals, dangers []sighting) (best dmath.Vec2) {
	bestWorth := 0.0
	for _, meal := range meals {
		change := meal.vel.AddScaled(meal.offset.Normalize(), botChase)
		cost := float64(me.Mass) * change.Len() / ejectSpeed
		worth := (float64(meal.mass) - cost) / (max(meal.offset.Len()-meal.touch, 0) + botChase)
		if worth > bestWorth && dodge(dangers, change, planSeconds) == (dmath.Vec2{}) {
			bestWorth, best = worth, change
		}
	}
	return best
}

// dodge returns which way to go to miss the dangers that would hit within horizon seconds
// after a change of velocity, or zero if none would. Sooner ones count for more.
func dodge(dangers []sighting, change dmath.Vec2, horizon float64) (away dmath.Vec2) {
	for _, danger := range dangers {
		vel := danger.vel.Sub(change)
		seconds := min(-danger.offset.Dot(vel)/max(vel.LenSq(), 1), horizon)
		if nearest := danger.offset.AddScaled(vel, seconds); seconds > 0 && nearest.Len() < danger.touch+botMargin {
			toward := nearest.Normalize().AddScaled(danger.offset.Normalize(), 0.5)
			away = away.Sub(toward.Div(seconds + 0.5))
		}
	}
	return away
}
