package inputs

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/explore/places"
)

// Solve changes an input so that one of the comparisons which it led to may flip. Where a part of the input was one operand,
// it becomes the other. It reports whether it changed anything.
func (m *Maker[I]) Solve(in Input[I], compared []places.Comparison) (Input[I], bool) {
	if len(compared) == 0 {
		return in, false
	}
	if m.r.IntN(2) == 0 { // or those that a part matches would keep all others from their turn
		compared = compared[m.r.IntN(len(compared)):][:1]
	}
	solved := m.edit(in, func(v reflect.Value) {
		// One of all the ways, each as likely, except that an operand such as 0 or 1 often matches by chance.
		var chosen, index, side int
		var c *places.Comparison
		total := 0.0
		eachPart(v, 0, func(part reflect.Value) bool {
			for i := range compared {
				for s := range 2 {
					weight := likeness(part, &compared[i], s)
					if total += weight; weight > 0 && m.r.Float64()*total < weight {
						chosen, c, side = index, &compared[i], s
					}
				}
			}
			index++
			return false
		})
		switch {
		case index > 0 && m.r.IntN(4) == 0: // a lookup in a map compares nothing
			editPart(v, m.r.IntN(index), m.guess)
		case c != nil && m.r.Float64() < min(total, 0.9):
			editPart(v, chosen, func(part reflect.Value) { m.substitute(part, c, side) })
		case index > 0:
			editPart(v, m.r.IntN(index), func(part reflect.Value) { m.nudge(part, &compared[m.r.IntN(len(compared))]) })
		}
	})
	return solved, solved.Data != in.Data
}

// likeness is how likely it is that a part was one side of a comparison.
func likeness(part reflect.Value, c *places.Comparison, side int) float64 {
	switch {
	case part.Kind() == reflect.String && c.Texts[0] != c.Texts[1] && strings.Contains(strings.ToLower(part.String()), strings.ToLower(c.Texts[side])):
		return math.Min(0.1+float64(len(c.Texts[side])), 1)
	case c.Numbers[0] == c.Numbers[1] && c.Integers[0] == c.Integers[1]:
	case isInteger(part) && integerOf(part) == c.Integers[side], part.CanFloat() && part.Float() == c.Numbers[side]:
		return math.Min(0.1+math.Abs(c.Numbers[side])/8, 1)
	}
	return 0
}

func (m *Maker[I]) substitute(part reflect.Value, c *places.Comparison, side int) {
	past := [...]int64{0, 0, 0, 1, -1}[m.r.IntN(5)] // for an order, the other operand itself may not be enough
	switch old := c.Texts[side]; {
	case isInteger(part):
		setInteger(part, c.Integers[1-side]+past)
	case part.CanFloat():
		setFinite(part, c.Numbers[1-side]+float64(past)/16)
	case old == "" || !strings.Contains(part.String(), old):
		part.SetString(strings.TrimSpace(part.String()+" ") + c.Texts[1-side])
	default:
		part.SetString(strings.Replace(part.String(), old, c.Texts[1-side], 1))
	}
}

// nudge is for a part that was added to something, or mixed with it, on its way to the comparison.
func (m *Maker[I]) nudge(part reflect.Value, c *places.Comparison) {
	sign := int64(1 - 2*m.r.IntN(2))
	switch {
	case isInteger(part) && m.r.IntN(3) == 0:
		setInteger(part, integerOf(part)^c.Integers[0]^c.Integers[1])
	case isInteger(part):
		setInteger(part, integerOf(part)+sign*(c.Integers[1]-c.Integers[0]))
	case part.CanFloat():
		setFinite(part, part.Float()+float64(sign)*(c.Numbers[1]-c.Numbers[0]))
	default:
		m.change(part, 0)
	}
}

// guess tries one of the state's own numbers.
func (m *Maker[I]) guess(part reflect.Value) {
	if isInteger(part) {
		setInteger(part, int64(oneOf(m.r, m.numbers[:])))
	} else {
		m.change(part, 0)
	}
}

func setFinite(v reflect.Value, x float64) {
	if math.Abs(x) < 1<<53 {
		v.SetFloat(x)
	}
}

// Simpler lists the encodings of inputs that are each simpler than one in a single part, the simplest first.
func (m *Maker[I]) Simpler(data string) (simpler []string) {
	in, _ := m.Decode(data) // or else the zero input, which has none
	*m.scratch = in.Value
	parts := countParts(reflect.ValueOf(m.scratch).Elem())
	for way := range waysToSimplify {
		for index := range min(parts, 64) {
			changed := m.edit(in, func(v reflect.Value) { editPart(v, index, func(part reflect.Value) { simplify(part, way) }) })
			if changed.Data != data && !slices.Contains(simpler, changed.Data) {
				simpler = append(simpler, changed.Data)
			}
		}
	}
	return simpler
}

const waysToSimplify = 7

// simplify always moves towards zero, so that simplifying ends.
func simplify(v reflect.Value, way int) {
	switch {
	case way == 0:
		v.SetZero()
	case isInteger(v) && !v.IsZero():
		n, sign := integerOf(v), int64(1)
		if n < 0 && v.CanInt() {
			n, sign = -n, -1
		}
		smaller := [...]int64{1, n & 7, n & 0xff, n / 2, n & (n - 1), n &^ (1 << math.Ilogb(float64(uint64(n))))}[way-1]
		setInteger(v, sign*smaller)
	case v.CanFloat() && way == 1 && v.Float() != 0:
		v.SetFloat(math.Copysign(1, v.Float()))
	case v.CanFloat() && way == 2:
		v.SetFloat(math.Trunc(v.Float()))
	case (v.Kind() == reflect.Slice || v.Kind() == reflect.String) && v.Len() > 1 && way <= 4:
		bounds := [...][2]int{{0, v.Len() / 2}, {v.Len() / 2, v.Len()}, {1, v.Len()}, {0, v.Len() - 1}}[way-1]
		v.Set(v.Slice(bounds[0], bounds[1]))
	}
}
