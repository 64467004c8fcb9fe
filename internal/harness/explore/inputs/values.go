package inputs

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/job"
)

const (
	maxDepth    = 4
	maxElements = 16
	maxText     = 96
)

// values makes up the parts of inputs.
type values struct {
	r          *rand.Rand
	words      job.Dictionary
	registered []reflect.Type
	fitting    map[reflect.Type][]reflect.Type // by interface

	// What the game has lately held or compared.
	numbers [16]float64
	texts   [16]string
}

// Overhear adds a number of the game's to those that inputs are made of.
func (m *values) Overhear(number float64) {
	if number != 0 && math.Abs(number) < 1<<53 {
		m.numbers[m.r.IntN(len(m.numbers))] = number
	}
}

// OverhearText does the same for a text.
func (m *values) OverhearText(text string) {
	if text != "" && len(text) <= maxText {
		m.texts[m.r.IntN(len(m.texts))] = text
	}
}

func oneOf[T any](r *rand.Rand, list []T) (item T) {
	if len(list) > 0 {
		item = list[r.IntN(len(list))]
	}
	return item
}

func (m *values) fill(v reflect.Value, depth int) {
	switch v = settable(v); v.Kind() {
	case reflect.Struct:
		for i := 0; i < v.NumField() && !isPrivate(v.Type()); i++ {
			m.fill(v.Field(i), depth)
		}
	case reflect.Array:
		for i := range v.Len() {
			if m.r.IntN(v.Len()) < 8 { // of a whole keyboard, only a few keys
				m.fill(v.Index(i), depth)
			}
		}
	case reflect.Bool:
		v.SetBool(m.r.IntN(5) < 2)
	default:
		if m.r.IntN(8) > 0 {
			m.change(v, depth)
		}
	}
}

func (m *values) made(t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	m.fill(v, depth+1)
	return v
}

func (m *values) change(v reflect.Value, depth int) {
	switch t := v.Type(); {
	case t.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	case isInteger(v):
		setInteger(v, m.integer(v))
	case v.CanFloat():
		if x := m.float(v.Float()); !v.OverflowFloat(x) {
			v.SetFloat(x)
		}
	case t.Kind() == reflect.String:
		v.SetString(m.changeText(v))
	case isLetters(t) && m.r.IntN(2) == 0:
		v.Set(reflect.ValueOf(m.text()).Convert(t))
	case depth >= maxDepth || !v.IsZero() && m.r.IntN(4) == 0:
		v.SetZero()
	case t.Kind() == reflect.Slice && v.Len() < maxElements:
		v.Set(reflect.Append(v, m.made(t.Elem(), depth)))
	case t.Kind() == reflect.Pointer:
		v.Set(m.made(t.Elem(), depth).Addr())
	case t.Kind() == reflect.Map && v.Len() < maxElements:
		if v.IsNil() {
			v.Set(reflect.MakeMap(t))
		}
		if key := m.made(t.Key(), depth); key.Comparable() {
			v.SetMapIndex(key, m.made(t.Elem(), depth))
		}
	case t.Kind() == reflect.Interface:
		m.changeHeld(v, depth)
	}
}

// changeHeld gives an interface a value of a registered type, or a pointer to one if only that has the methods.
func (m *values) changeHeld(v reflect.Value, depth int) {
	fitting, known := m.fitting[v.Type()]
	for i := 0; !known && i < len(m.registered); i++ {
		if reflect.PointerTo(m.registered[i]).Implements(v.Type()) {
			fitting = append(fitting, m.registered[i])
		}
	}
	if m.fitting[v.Type()] = fitting; len(fitting) == 0 {
		return
	}
	held := m.made(oneOf(m.r, fitting), depth)
	if !held.Type().Implements(v.Type()) || v.NumMethod() == 0 && m.r.IntN(4) == 0 {
		held = held.Addr()
	}
	v.Set(held)
}

func (m *values) integer(v reflect.Value) int64 {
	old := integerOf(v)
	if named := m.words.Named[v.Type().String()]; len(named) > 0 && m.r.IntN(8) > 0 {
		if m.r.IntN(3) == 0 {
			return old ^ oneOf(m.r, named) // for a set of buttons
		}
		return oneOf(m.r, named)
	}
	switch m.r.IntN(12) {
	case 0, 1:
		if v.CanInt() {
			return m.r.Int64N(3) - 1
		}
		return m.r.Int64N(4)
	case 2, 3:
		return m.r.Int64N(4 << m.r.IntN(4))
	case 4:
		return old ^ 1<<m.r.IntN(min(v.Type().Bits(), 4<<m.r.IntN(3)))
	case 5:
		return old + m.r.Int64N(5) - 2
	case 6, 7:
		return oneOf(m.r, m.words.Integers)
	case 8, 9:
		return int64(oneOf(m.r, m.numbers[:]))
	case 10:
		return m.r.Int64N(1024)
	}
	return int64(m.r.Uint64()) >> (64 - 8<<m.r.IntN(4))
}

// float is never infinite or NaN, which no player's device gives.
func (m *values) float(old float64) float64 {
	switch m.r.IntN(10) {
	case 0, 1, 2:
		return float64(m.r.IntN(3) - 1)
	case 3, 4:
		return float64(m.r.IntN(2049)-1024) / 1024
	case 5:
		return old + float64(m.r.IntN(65)-32)/float64(int(1)<<m.r.IntN(9))
	case 6:
		return oneOf(m.r, m.words.Floats)
	case 7, 8:
		return oneOf(m.r, m.numbers[:])
	}
	return float64(m.r.IntN(1024))
}

func (m *values) text() string {
	if heard := oneOf(m.r, m.texts[:]); heard != "" && m.r.IntN(3) == 0 {
		return heard
	}
	return oneOf(m.r, m.words.Texts)
}

func (m *values) changeText(v reflect.Value) string {
	if named := m.words.NamedTexts[v.Type().String()]; len(named) > 0 && m.r.IntN(8) > 0 {
		return oneOf(m.r, named)
	}
	old := v.String()
	if old == "" || len(old) > maxText {
		old = m.text()
	}
	switch m.r.IntN(10) {
	case 0, 1:
		return strings.TrimSpace(old) + " " + m.text()
	case 2:
		return strings.TrimSpace(old) + " " + strconv.FormatInt(m.integer(reflect.ValueOf(0)), 10)
	case 3:
		return old + m.text()
	case 4:
		return old[:strings.LastIndexByte(old, ' ')+1] + m.text()
	case 5:
		return string(rune('a' + m.r.IntN(26)))
	}
	return m.text()
}
