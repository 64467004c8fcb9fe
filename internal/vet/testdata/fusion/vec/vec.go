package vec

type V struct{ X, Y float64 }

func (v V) Add(w V) V { return V{v.X + w.X, v.Y + w.Y} }

func (v V) Scale(k float64) V {
	return V{
		v.X * k, // want fma
		v.Y * k, // want fma
	}
}

func (v *V) Damp(k float64) {
	v.X *= k // want fma
	v.Y *= k
}

func Area(v V) float64 { return v.X * v.Y }

func Lerp[F ~float32 | ~float64](a, b, t F) F { return a + (b-a)*t } // want fma

func Unreached(a, b float64) float64 { return a*b + 1 }
