package inspect

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/lockstep/lockstep/state/internal/wire"
)

const (
	// A string or a slice of bytes that is longer is shown only around the place where the two part.
	longRun       = 64
	before, after = 16, 32
	// A few bytes that differ are most likely tiles or cells, and each is worth a line.
	fewBytes = 8
	// A longer map key is shown by its two ends.
	longKey = 160
	// Any other value is cut off here.
	longLiteral = 400
)

func firstDifference(a, b []byte) (i int) {
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}

func lengthsDetail(a, b []byte) string {
	if len(a) == len(b) {
		return fmt.Sprintf("of %d", len(a))
	}
	return fmt.Sprintf("of %d and %d", len(a), len(b))
}

func (d *differ) changedString(a, b wire.Value) {
	textA, textB := d.a.String(a), d.b.String(b)
	switch {
	case max(len(textA), len(textB)) <= longRun:
		d.changed(a, b)
	case d.isNews(a) && !d.full():
		at := firstDifference(textA, textB)
		d.report(excerpt(textA, at), excerpt(textB, at), fmt.Sprintf("they part at byte %d %s", at, lengthsDetail(textA, textB)))
	}
}

func excerpt(text []byte, at int) string {
	start, end := runeStart(text, max(0, at-before)), runeStart(text, min(len(text), at+after))
	shown := strconv.Quote(string(text[start:end]))
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(text) {
		shown += "…"
	}
	return shown
}

func runeStart(text []byte, i int) int {
	for steps := 1; steps < utf8.UTFMax && i > 0 && i < len(text) && !utf8.RuneStart(text[i]); steps++ {
		i--
	}
	return i
}

// manyBytes reports two long runs of bytes that differ in many places as one difference, at the first of them.
func (d *differ) manyBytes(lenA, lenB int, a, b func(int) wire.Value) (reported bool) {
	if a(0).Type.Kind != wire.Uint8 || b(0).Type.Kind != wire.Uint8 || max(lenA, lenB) <= longRun {
		return false
	}
	bytesA, bytesB := d.a.Records[a(0).At:][:lenA], d.b.Records[b(0).At:][:lenB]
	first, count := firstDifference(bytesA, bytesB), max(lenA, lenB)-min(lenA, lenB)
	for i := first; i < min(lenA, lenB); i++ {
		if bytesA[i] != bytesB[i] {
			count++
		}
	}
	if count <= fewBytes {
		return false
	}
	if first >= lenA || d.isNews(a(first)) {
		d.push(step{index: first, element: a(0)})
		d.report(byteAt(bytesA, first), byteAt(bytesB, first), fmt.Sprintf("the first of %d bytes that differ, %s: %s != %s",
			count, lengthsDetail(bytesA, bytesB), excerpt(bytesA, first), excerpt(bytesB, first)))
		d.pop()
	}
	return true
}

func byteAt(run []byte, i int) string {
	if i >= len(run) {
		return ""
	}
	return strconv.Itoa(int(run[i]))
}

// shortenKey keeps the two ends of the step to a map entry with a long key.
func shortenKey(step string) string {
	if len(step) <= longKey {
		return step
	}
	text := []byte(step)
	return step[:runeStart(text, longKey/2)] + "…" + step[runeStart(text, len(text)-longKey/2):]
}

// shorten cuts long literals down to the stretch in which they part.
func shorten(a, b string) (shortA, shortB string) {
	at := firstDifference([]byte(a), []byte(b))
	cut := func(literal string) string {
		if len(literal) <= longLiteral {
			return literal
		}
		text, lead := []byte(literal), ""
		if at > longLiteral/2 {
			text, lead = text[runeStart(text, at-longLiteral/4):], "…"
		}
		if len(text) > longLiteral {
			return lead + string(text[:runeStart(text, longLiteral)]) + "…"
		}
		return lead + string(text)
	}
	return cut(a), cut(b)
}
