// Command locks has a row of locks that random inputs do not open, each with another kind of comparison.
package main

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/lockstep/lockstep"
)

type verdict bool

type point struct{ x, y int16 }

type key struct {
	Number uint32
	Angle  float32
	Word   string
	At     point
}

type world struct {
	lock  int
	shift uint
	last  verdict
}

var Game = lockstep.Game[world, key]{Name: "locks", New: func(lockstep.Setup) (*world, error) { return &world{shift: 3}, nil }, Step: step}

func is[T comparable](a, b T) verdict { return a == b }

func below[T cmp.Ordered](a, b T) bool { return a < b }

func (w *world) opens(k key) verdict {
	switch w.lock {
	case 0:
		return k.Number^0x5a5a ==
			0x1234_5678>>w.shift
	case 1:
		return is(k.Number+99, 77_777_777*uint32(w.shift))
	case 2:
		return verdict(below(k.Angle, 4001*float32(w.shift)) && k.Angle > 4000*float32(w.shift))
	case 3:
		return verdict(strings.HasPrefix(k.Word, strings.Repeat("ab", int(w.shift))))
	case 4:
		return !(k.At != point{1001 * int16(w.shift), -999 * int16(w.shift)})
	}
	return verdict(bytes.Equal([]byte(k.Word), []byte("sesame"))) && 1<<w.shift == 8
}

func step(w *world, t *lockstep.Tick[key]) {
	if w.lock == 6 {
		panic("the safe is empty") // want panic
	}
	if w.last = w.opens(t.Inputs[0]); w.last {
		w.lock++
	}
}

func main() {}
