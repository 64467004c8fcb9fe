package tally

import (
	"math"
	"reflect"
)

// Comparison is the nearest that one comparison came to flipping. The harness declares the same struct.
type Comparison = struct {
	WasFalse, WasTrue bool
	Distance          float64
	Numbers           [2]float64
	Integers          [2]int64 // the same, exactly
	Texts             [2]string
}

// maxNotes bounds the cost of a comparison in a hot loop.
const maxNotes = 96

var (
	comparisons [Limit]Comparison
	notes       [Limit]int16
	done        [Limit]bool // nothing more is to be learnt in this tick
	compared    list
)

type number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64
}

// note returns the record if this is the nearest so far, for the caller to add the operands.
func note(site int, result bool, distance, first float64, cost int16) *Comparison {
	c, isFirst := &comparisons[site], notes[site] == 0
	if isFirst {
		compared.add(site)
		c.WasFalse, c.WasTrue = false, false
	}
	c.WasFalse, c.WasTrue = c.WasFalse || !result, c.WasTrue || result
	notes[site] += cost
	done[site] = c.WasFalse && c.WasTrue || notes[site] >= maxNotes
	// Of two that are as near, the same one must win in whichever order a map gives them.
	if !isFirst && !(distance < c.Distance || distance == c.Distance && first < c.Numbers[0]) {
		return nil
	}
	c.Distance = distance
	return c
}

func noteNumbers[T number](site int, result bool, a, b T) {
	if c := note(site, result, math.Abs(float64(a)-float64(b)), float64(a), 1); c != nil {
		c.Numbers, c.Integers = [2]float64{float64(a), float64(b)}, [2]int64{int64(a), int64(b)}
	}
}

// Equal is a == b.
func Equal[T number](site int, a, b T) bool {
	if !done[site] {
		noteNumbers(site, a == b, a, b)
	}
	return a == b
}

// Less is a < b.
func Less[T number](site int, a, b T) bool {
	if !done[site] {
		noteNumbers(site, a < b, a, b)
	}
	return a < b
}

// AtMost is a <= b.
func AtMost[T number](site int, a, b T) bool {
	if !done[site] {
		noteNumbers(site, a <= b, a, b)
	}
	return a <= b
}

// Greater is a > b.
func Greater[T number](site int, a, b T) bool {
	if !done[site] {
		noteNumbers(site, a > b, a, b)
	}
	return a > b
}

// AtLeast is a >= b.
func AtLeast[T number](site int, a, b T) bool {
	if !done[site] {
		noteNumbers(site, a >= b, a, b)
	}
	return a >= b
}

const maxSequence = 64

// noteSequences takes two sites. One measures a list that is filled in place, and the other one that rolls on.
func noteSequences(site int, result bool, lenA, lenB int, same func(i, j int) bool) *Comparison {
	if min(lenA, lenB) > maxSequence {
		return nil
	}
	shorter, longer, matches, overlap := min(lenA, lenB), max(lenA, lenB), 0, 0
	for i := range shorter {
		if same(i, i) {
			matches++
		}
	}
	for n := shorter; n > 0 && overlap == 0; n-- {
		aEndsAsBStarts, bEndsAsAStarts := true, true
		for i := 0; i < n && (aEndsAsBStarts || bEndsAsAStarts); i++ {
			aEndsAsBStarts, bEndsAsAStarts = aEndsAsBStarts && same(lenA-n+i, i), bEndsAsAStarts && same(i, lenB-n+i)
		}
		if aEndsAsBStarts || bEndsAsAStarts {
			overlap = n
		}
	}
	note(site+1, result, float64(maxSequence-overlap), 0, 8)
	return note(site, result, float64(longer-matches), 0, 8)
}

// Texts is test(a, b), for a function such as strings.HasPrefix.
func Texts[T ~string](site int, test func(T, T) bool, a, b T) bool {
	result := test(a, b)
	if !done[site] {
		if c := noteSequences(site, result, len(a), len(b), func(i, j int) bool { return a[i] == b[j] }); c != nil {
			c.Texts = [2]string{string(a), string(b)}
		}
	}
	return result
}

// EqualTexts is a == b.
func EqualTexts[T ~string](site int, a, b T) bool {
	return Texts(site, func(a, b T) bool { return a == b }, a, b)
}

// Slices is equal(a, b), for a function such as slices.Equal.
func Slices[S ~[]E, E comparable](site int, equal func(S, S) bool, a, b S) bool {
	result := equal(a, b)
	if !done[site] {
		noteSequences(site, result, len(a), len(b), func(i, j int) bool { return a[i] == b[j] })
	}
	return result
}

// EqualArrays is a == b.
func EqualArrays[T comparable](site int, a, b T) bool {
	if !done[site] {
		x, y := reflect.ValueOf(a), reflect.ValueOf(b)
		noteSequences(site, a == b, x.Len(), y.Len(), func(i, j int) bool { return x.Index(i).Equal(y.Index(j)) })
	}
	return a == b
}

// EqualPoints is a == b, for structs of integers. The operands that it notes are the first fields that differ.
func EqualPoints[T comparable](site int, a, b T) bool {
	if !done[site] {
		x, y := reflect.ValueOf(a), reflect.ValueOf(b)
		var distance float64
		var first [2]int64
		for i := x.NumField() - 1; i >= 0; i-- {
			if pair := [2]int64{integer(x.Field(i)), integer(y.Field(i))}; pair[0] != pair[1] {
				distance, first = distance+math.Abs(float64(pair[0])-float64(pair[1])), pair
			}
		}
		if c := note(site, a == b, distance, float64(first[0]), 8); c != nil {
			c.Numbers, c.Integers = [2]float64{float64(first[0]), float64(first[1])}, first
		}
	}
	return a == b
}

func integer(v reflect.Value) int64 {
	if v.CanInt() {
		return v.Int()
	}
	return int64(v.Uint())
}
