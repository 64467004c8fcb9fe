package loop

import "iter"

// Interpolator remembers how each object looked on the last two ticks, and blends between them.
// It pairs objects by id, never by position in a list, so a birth or a death disturbs no other object.
//
// After each tick, call Begin and then Set every object that exists. To draw, range over All.
// It stops allocating once it has seen its largest tick. Make one with [NewInterpolator].
type Interpolator[ID comparable, V any] struct {
	blend        func(from, to V, fraction float64) V
	older, newer recording[ID, V]
}

// Sample is one object, somewhere between two ticks.
type Sample[ID comparable, V any] struct {
	ID    ID
	Value V

	// An object that exists on only one of the two ticks has that tick's value.
	Born      bool // only on the newer tick
	Destroyed bool // only on the older tick
}

// recording is one tick's objects, in the order of Set.
type recording[ID comparable, V any] struct {
	objects []object[ID, V]
	index   map[ID]int
}

type object[ID comparable, V any] struct {
	id         ID
	value      V
	partner    int // the same object in the other recording, or unpaired
	teleported bool
}

const unpaired = -1

// NewInterpolator returns an empty Interpolator that mixes two values with blend.
// Build blend from [Lerp] and [LerpAngle].
func NewInterpolator[ID comparable, V any](blend func(from, to V, fraction float64) V) *Interpolator[ID, V] {
	if blend == nil {
		panic("loop: NewInterpolator got a nil blend; pass a function that mixes two values, such as loop.Lerp")
	}
	return &Interpolator[ID, V]{
		blend: blend,
		older: recording[ID, V]{index: map[ID]int{}},
		newer: recording[ID, V]{index: map[ID]int{}},
	}
}

// Begin starts a new tick. Objects that are not Set before the next drawing count as destroyed.
func (p *Interpolator[ID, V]) Begin() {
	if p.blend == nil {
		panic("loop: this Interpolator is a zero value; make it with loop.NewInterpolator")
	}
	p.older, p.newer = p.newer, p.older
	p.newer.reset()
	for i := range p.older.objects {
		p.older.objects[i].partner = unpaired
	}
}

// Set records an object's value on the newest tick. Setting an id again replaces its value and keeps its place.
func (p *Interpolator[ID, V]) Set(id ID, value V) { p.record(id).value = value }

// Teleport is Set for an object that jumped: it is shown at value at once, and not on the way there.
func (p *Interpolator[ID, V]) Teleport(id ID, value V) {
	o := p.record(id)
	o.value, o.teleported = value, true
}

// Cut makes the newest tick the only one, as if it had been recorded twice. Call it after recording
// the first tick of a level, a load or a seek, so that nothing glides in from the scene before.
func (p *Interpolator[ID, V]) Cut() {
	p.older.reset()
	for i := range p.newer.objects {
		o := &p.newer.objects[i]
		o.partner = i
		p.older.add(*o)
	}
}

// At returns one object at the given fraction, for example for a camera to follow.
// It reports false if the object is on neither tick.
func (p *Interpolator[ID, V]) At(id ID, fraction float64) (Sample[ID, V], bool) {
	if i, ok := p.newer.index[id]; ok {
		return p.sample(&p.newer.objects[i], fraction), true
	}
	if i, ok := p.older.index[id]; ok {
		return p.older.objects[i].destroyed(), true
	}
	return Sample[ID, V]{}, false
}

// All yields every object at the given fraction, in the order in which the newest tick was Set.
// A destroyed object keeps its place among the survivors, so it does not pop in front of them or behind.
// Do not record while ranging.
func (p *Interpolator[ID, V]) All(fraction float64) iter.Seq[Sample[ID, V]] {
	return func(yield func(Sample[ID, V]) bool) { p.each(fraction, yield) }
}

func (p *Interpolator[ID, V]) each(fraction float64, yield func(Sample[ID, V]) bool) {
	passed := 0
	yieldDestroyedBefore := func(end int) bool {
		for ; passed < end; passed++ {
			if o := &p.older.objects[passed]; o.partner == unpaired && !yield(o.destroyed()) {
				return false
			}
		}
		return true
	}
	for i := range p.newer.objects {
		o := &p.newer.objects[i]
		if !yieldDestroyedBefore(o.partner) || !yield(p.sample(o, fraction)) {
			return
		}
	}
	yieldDestroyedBefore(len(p.older.objects))
}

func (p *Interpolator[ID, V]) record(id ID) *object[ID, V] {
	if i, ok := p.newer.index[id]; ok {
		return &p.newer.objects[i]
	}
	partner, ok := p.older.index[id]
	if ok {
		p.older.objects[partner].partner = len(p.newer.objects)
	} else {
		partner = unpaired
	}
	return p.newer.add(object[ID, V]{id: id, partner: partner})
}

func (p *Interpolator[ID, V]) sample(o *object[ID, V], fraction float64) Sample[ID, V] {
	s := Sample[ID, V]{ID: o.id, Value: o.value, Born: o.partner == unpaired}
	if !s.Born && !o.teleported {
		s.Value = p.blend(p.older.objects[o.partner].value, o.value, fraction)
	}
	return s
}

func (o *object[ID, V]) destroyed() Sample[ID, V] {
	return Sample[ID, V]{ID: o.id, Value: o.value, Destroyed: true}
}

func (r *recording[ID, V]) add(o object[ID, V]) *object[ID, V] {
	r.index[o.id] = len(r.objects)
	r.objects = append(r.objects, o)
	return &r.objects[len(r.objects)-1]
}

func (r *recording[ID, V]) reset() {
	clear(r.index)
	clear(r.objects) // lets go of whatever the values point to
	r.objects = r.objects[:0]
}

func (r *recording[ID, V]) find(id ID) *V {
	if i, ok := r.index[id]; ok {
		return &r.objects[i].value
	}
	return nil
}
