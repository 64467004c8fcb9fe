package loop

import (
	"cmp"
	"iter"
	"math"
)

// Smoothing says how a [Smoother] hides an error.
type Smoothing[V any] struct {
	Ticks int     // how long an error takes to fade; 0 means 6, which is a tenth of a second at 60 Hz
	Snap  float64 // an error of a greater Distance is not hidden; 0 means that all are

	// Distance returns the size of an error. It must be above 0 if anything that Shift moves differs.
	Distance func(wrong, right V) float64
	// Shift returns value with a share of an error added, as in value.X += (wrong.X - right.X) * share.
	// What it leaves alone is corrected at once.
	Shift func(value, wrong, right V, share float64) V
}

// Smoother is an [Interpolator] that hides rollbacks. An object that a rollback has moved stays where it was drawn,
// and the error fades while it goes on along its right path. Objects with no error are drawn with no added delay.
//
// It stops allocating once it has seen its largest tick and rollback. Make one with [NewSmoother].
type Smoother[ID comparable, V any] struct {
	config Smoothing[V]
	shown  *Interpolator[ID, V] // with the errors added
	tick   int64                // of the newest recording, counted from any start

	errors, spare recording[ID, fadingError[V]]

	rewound            bool
	head               int64            // the newest tick before the rollback
	wasOlder, wasNewer recording[ID, V] // what was shown then
}

type fadingError[V any] struct {
	wrong, right V
	until        int64 // the first tick that has none of it
	latest       V     // the object's last value, without the error
}

const defaultFadeTicks = 6

// NewSmoother returns an empty Smoother. blend is as for [NewInterpolator].
func NewSmoother[ID comparable, V any](blend func(from, to V, fraction float64) V, config Smoothing[V]) *Smoother[ID, V] {
	if config.Distance == nil || config.Shift == nil || config.Ticks < 0 || config.Snap < 0 {
		panic("loop: a Smoothing needs its Distance and Shift, and neither Ticks nor Snap may be negative")
	}
	config.Ticks = cmp.Or(config.Ticks, defaultFadeTicks)
	s := &Smoother[ID, V]{config: config, shown: NewInterpolator[ID](blend)}
	for _, index := range []*map[ID]int{&s.errors.index, &s.spare.index, &s.wasOlder.index, &s.wasNewer.index} {
		*index = map[ID]int{}
	}
	return s
}

// Rewind says that the game has gone back by some ticks. Record the tick that it went back to, and then each one that it
// runs again. A netplay session does just that, if Rewind is given to its OnRollback.
func (s *Smoother[ID, V]) Rewind(ticks int) {
	if ticks < 1 {
		panic("loop: Rewind needs at least one tick; call it only when the game has gone back")
	}
	s.settle()
	if !s.rewound {
		s.rewound, s.head = true, s.tick
		s.wasOlder, s.shown.older = s.shown.older, s.wasOlder
		s.wasNewer, s.shown.newer = s.shown.newer, s.wasNewer
		s.shown.newer.reset()
	}
	s.tick -= int64(ticks) + 1
}

// Begin is [Interpolator.Begin].
func (s *Smoother[ID, V]) Begin() {
	if s.shown == nil {
		panic("loop: this Smoother is a zero value; make it with loop.NewSmoother")
	}
	s.settle()
	s.shown.Begin()
	s.tick++
}

// Set is [Interpolator.Set].
func (s *Smoother[ID, V]) Set(id ID, value V) {
	o := s.shown.record(id)
	o.value = value
	e := s.errors.find(id)
	switch {
	case s.rewound || e == nil || e.until <= s.tick:
	case o.partner == unpaired: // the id has passed to another object
		e.until = s.tick
	default:
		e.latest = value
		o.value = s.config.Shift(value, e.wrong, e.right, float64(e.until-s.tick)/float64(s.config.Ticks))
	}
}

// Teleport is [Interpolator.Teleport]. It drops the object's error, also on a tick that is run again.
func (s *Smoother[ID, V]) Teleport(id ID, value V) {
	s.shown.Teleport(id, value)
	delete(s.errors.index, id)
	delete(s.wasNewer.index, id)
}

// Cut is [Interpolator.Cut]. It drops all errors.
func (s *Smoother[ID, V]) Cut() {
	for id, i := range s.errors.index {
		if e, value := &s.errors.objects[i].value, s.shown.newer.find(id); !s.rewound && e.until > s.tick && value != nil {
			*value = e.latest
		}
	}
	s.rewound = false
	s.errors.reset()
	s.shown.Cut()
}

// At is [Interpolator.At].
func (s *Smoother[ID, V]) At(id ID, fraction float64) (Sample[ID, V], bool) {
	s.settle()
	return s.shown.At(id, fraction)
}

// All is [Interpolator.All].
func (s *Smoother[ID, V]) All(fraction float64) iter.Seq[Sample[ID, V]] {
	return func(yield func(Sample[ID, V]) bool) {
		s.settle()
		s.shown.each(fraction, yield)
	}
}

// settle measures the errors once a rollback is back at its newest tick, and puts each object where it was drawn.
func (s *Smoother[ID, V]) settle() {
	if !s.rewound || s.tick < s.head {
		return
	}
	s.rewound = false
	s.errors, s.spare = s.spare, s.errors
	s.errors.reset()
	for i := range s.shown.newer.objects {
		s.hide(&s.shown.newer.objects[i])
	}
}

func (s *Smoother[ID, V]) hide(o *object[ID, V]) {
	was := s.wasNewer.find(o.id)
	if was == nil {
		return
	}
	distance := s.config.Distance(*was, o.value)
	if distance > cmp.Or(s.config.Snap, math.MaxFloat64) || math.IsNaN(distance) {
		return
	}
	if o.partner != unpaired {
		older := &s.shown.older.objects[o.partner].value
		*older = s.config.Shift(*older, *cmp.Or(s.wasOlder.find(o.id), was), *older, 1)
	}
	if distance == 0 {
		return
	}
	e := fadingError[V]{wrong: *was, right: o.value, until: s.tick + int64(s.config.Ticks), latest: o.value}
	// Another object's rollback must not make this one's error last longer.
	if old := s.spare.find(o.id); old != nil && old.until > s.tick && s.config.Distance(old.latest, o.value) == 0 {
		e = *old
		e.latest = o.value
	}
	s.errors.add(object[ID, fadingError[V]]{id: o.id, value: e})
	o.value = s.config.Shift(o.value, *was, o.value, 1)
}
