package main

import (
	"strings"
	"testing"
	"time"
)

func TestANoticeStaysInTheFoot(t *testing.T) {
	for _, text := range []string{"Saved", fullAdvice + " " + refusedAdvice, strings.Repeat("W", 900), strings.Repeat("größer ", 200), ledgesHelp} {
		lines, size := footLines(text, []float32{20, 18, 16})
		if float32(len(lines))*(size+2) > foot.h {
			t.Errorf("%.20q takes %d lines of size %v", text, len(lines), size)
		}
		for _, line := range lines {
			if textWidth(size, line) > foot.w {
				t.Errorf("%q is too wide", line)
			}
		}
	}
}

func TestANoticeEndsWithItsScreen(t *testing.T) {
	a := appOn(newFakeVolume())
	a.say(textColor, "about the next screen")
	a.show(&menu{})
	a.changeScreen()
	a.notice.age(time.Hour) // in a hidden tab
	if a.notice.left <= 0 {
		t.Error("the notice was never seen")
	}
	a.show(&menu{})
	a.changeScreen()
	if a.notice.left > 0 {
		t.Error("the notice has outlived its screen")
	}
}
