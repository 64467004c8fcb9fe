package main

import (
	"regexp"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

var (
	// A chat program may have changed the case, or the hyphen.
	loneCode       = regexp.MustCompile(`(?i)^\W*([0-9a-z]{4})[\s\p{Pd}]*([0-9a-z]{4})\W*$`)
	codeInSentence = regexp.MustCompile(`(?i)\b([0-9a-z]{4})\p{Pd}([0-9a-z]{4})\b`)
)

// findCode returns the room's code in a text, as the room shows it, or "".
func findCode(text string) string {
	const longestMessage = 1000 // in any larger file, something looks like a code
	if len(text) > longestMessage {
		return ""
	}
	if m := loneCode.FindStringSubmatch(text); m != nil {
		return strings.ToUpper(m[1] + "-" + m[2])
	}
	for _, m := range codeInSentence.FindAllStringSubmatch(text, -1) {
		if ordinaryWords := m[0] != strings.ToUpper(m[0]) && !strings.ContainsAny(m[0], "0123456789"); !ordinaryWords {
			return strings.ToUpper(m[1] + "-" + m[2])
		}
	}
	return ""
}

// invitation is for a code that was pasted outside its game. The code does not say which that is.
type invitation struct{ code string }

func (i invitation) update(a *app) {
	if a.frame("A room's code", "Choose the game that your friend is in.") {
		a.show(&menu{})
	}
	a.centred(textColor, 24, vec{X: screenWidth / 2, Y: 280}, "Which game is the room "+i.code+" for?")
	if a.keyButton(box{screenWidth/2 - 208, 330, 200, 56}, "Motes", ebiten.KeyM) {
		a.show(motesOnline.entrance(i.code))
	}
	if a.keyButton(box{screenWidth/2 + 8, 330, 200, 56}, "Ledges", ebiten.KeyL) {
		a.show(ledgesOnline.entrance(i.code))
	}
}

func (invitation) draw(*canvas) {}
func (invitation) leave(*app)   {}
