package fusion

import (
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/internal/vet/testdata/fusion/vec"
)

type body struct {
	pos, vel vec.V
	d        dmath.Vec2
	a, b, c  float64
	z        complex128
	list     []float64
}

type disc float64

func (d disc) area() float64 { return float64(d) * 3 } // want fma

//go:noinline
func apart(a, b float64) float64 { return a * b }

func pair(a float64) (float64, float64) {
	return a * a,
		a * 3 // want fma
}

//lockstep:entry
func harmless(o *body, all []body) {
	o.c += float64(o.a * o.b)
	o.c += apart(o.a, o.b)
	o.c += o.a/3 + o.b*2 + 3*0.1
	o.c += o.a * o.b / o.c
	o.c += o.a/4 + o.b*8 + float64(len(all))*3 + float64(len(all))*0.25
	o.d = o.d.Add(o.d.Scale(o.a))
	o.d = o.d.Add(dmath.Vec2{X: o.a * o.b})
	p := o.a * o.b
	o.c += float64(p)
	o.c = vec.Area(o.pos)
	for i := range all {
		m := &all[i]
		m.pos.X += m.vel.X
		m.vel.X *= o.a
	}
	o.vel.Y *= o.a
	o.pos.Y++
}

//lockstep:entry
func harmful(o *body, k float64) {
	o.c = float64(o.a*o.b + o.c) // want fma
	o.c -= (o.a * o.b)           // want fma
	o.c += o.vel.Y / 4           // want fma
	p := -(o.a * k)              // want fma
	if k > 0 {
		o.c += p
	}
	o.b *= k // want fma
	o.c += o.b
	o.list[0] = o.a * k // want fma
	o.c += o.list[0]
	o.pos = o.pos.Add(o.vel.Scale(k))
	o.vel.Damp(k)
	o.c += o.vel.X
	o.c = vec.Lerp(o.a, o.c, k)
	square := func(x float64) float64 { return x * x } // want fma
	o.c += square(k)
	_, triple := pair(k)
	o.c += triple
	var shape interface{ area() float64 } = disc(k)
	o.c += shape.area()
	o.z *= o.z // want fma
}
