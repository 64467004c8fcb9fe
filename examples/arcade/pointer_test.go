package main

import "testing"

func TestATapBetweenTwoFramesIsAPressAndThenARelease(t *testing.T) {
	var p pointer
	at, b := vec{X: 5, Y: 5}, box{0, 0, 10, 10}
	p.followTouches([]touch{{1, touchBegan, at}, {1, touchMoved, vec{X: 50}}, {1, touchEnded, vec{X: 50}}})
	if !p.clicked(b) || p.clicked(b) {
		t.Errorf("the tap was not one click: %+v", p)
	}
	p.followTouches(nil)
	if !p.released || p.down || p.at != (vec{X: 50}) || len(p.fingers) > 0 {
		t.Errorf("a frame later: %+v", p)
	}
}

func TestASecondFingerDoesNotTakeOverADrag(t *testing.T) {
	var p pointer
	for _, next := range []touch{{1, touchBegan, vec{X: 1}}, {2, touchBegan, vec{X: 99}}, {2, touchEnded, vec{X: 99}}} {
		p.followTouches([]touch{next})
		if !p.held() || p.at.X != 1 {
			t.Fatalf("after %v: %+v", next, p)
		}
	}
}

func TestAThumbOnAPadLeavesTheOtherFree(t *testing.T) {
	var p pointer
	pad, button := box{0, 0, 10, 10}, box{90, 0, 20, 10}
	p.followTouches([]touch{{1, touchBegan, vec{X: 1}}})
	if !p.touching(pad) || p.held() {
		t.Errorf("with a thumb on the pad: %+v", p)
	}
	p.followTouches([]touch{{2, touchBegan, vec{X: 99}}})
	if !p.touching(pad) || !p.clicked(button) {
		t.Errorf("with the other on a button: %+v", p)
	}
}
