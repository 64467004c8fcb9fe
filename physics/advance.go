package physics

import (
	"github.com/lockstep/lockstep/physics/internal/crew"
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// moveBodies takes the solver's results.
func (w *World) moveBodies() {
	s := &w.scratch
	if w.bullets.isEmpty() {
		w.share(len(s.movers), bodyGrain, (*World).sweepAndAdvance)
	} else {
		// A bullet is swept against the others' final shifts, from where they still are.
		w.share(len(s.movers), bodyGrain, (*World).sweepMovers)
		w.stopBullets()
		w.share(len(s.movers), bodyGrain, (*World).advanceMovers)
	}
	for i := range s.workers {
		w.broad.refit(&s.workers[i].escapes)
	}
}

func (w *World) sweepAndAdvance(span crew.Span) {
	w.sweepMovers(span)
	w.advanceMovers(span)
}

func (w *World) sweepMovers(span crew.Span) {
	s := &w.scratch
	for i := span.Start; i < span.End; i++ {
		slot, velocity, shift := s.movers[i], &s.solver.Velocities[i], &s.solver.Shifts[i]
		b := &w.stored.Bodies[slot]
		velocity.Cap(s.solver.Drifts[i].Usual.Angle)
		b.Velocity, b.AngularVelocity, b.Force, b.Torque = velocity.Linear(), velocity.Angle, Vec2{}, 0
		if b.Type == Dynamic && (b.isFast(*shift) || s.sunk[i]) {
			*shift = w.stopAtWall(slot, *shift, &s.workers[span.Worker])
		}
	}
}

func (w *World) advanceMovers(span crew.Span) {
	s := &w.scratch
	for i := span.Start; i < span.End; i++ {
		w.advance(s.movers[i], &s.solver.Shifts[i], &s.workers[span.Worker])
	}
}

func (w *World) advance(slot uint32, shift *solver.Motion, own *worker) {
	b := &w.stored.Bodies[slot]
	if b.Type == Dynamic && !w.stored.Settings.NoSleep && b.Flags&noSleep == 0 {
		b.rest(w.scratch.dt, *shift)
	}
	b.Center, b.Rotation = b.Center.Add(shift.Linear()), geom.Turn(b.Rotation, shift.Angle)
	b.Position = b.Center.Sub(b.Rotation.Apply(b.LocalCenter))
	w.moveProxies(slot, b.Velocity.Scale(w.scratch.dt), &own.escapes)
}
