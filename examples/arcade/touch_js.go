package main

import "syscall/js"

var touches []touch

func gameCanvas() js.Value { return document.Call("querySelector", "canvas") }

// watchTouches listens to the page itself. Ebitengine looks once a frame, so it misses a quick tap, and it never hears of a cancelled touch.
func watchTouches() (touchScreen bool) {
	surface := gameCanvas()
	for event, phase := range map[string]touchPhase{"touchstart": touchBegan, "touchmove": touchMoved, "touchend": touchEnded, "touchcancel": touchEnded} {
		listen(surface, event, func(e js.Value) {
			changed := e.Get("changedTouches")
			for i := range changed.Length() {
				touches = append(touches, touch{changed.Index(i).Get("identifier").Int(), phase, placeOf(changed.Index(i), surface)})
			}
		})
	}
	return js.Global().Call("matchMedia", "(pointer: coarse)").Get("matches").Bool()
}

// placeOf allows for the margins around a picture that is centred on the canvas.
func placeOf(finger, surface js.Value) vec {
	pair := func(v js.Value, x, y string) vec {
		return vec{X: float32(v.Get(x).Float()), Y: float32(v.Get(y).Float())}
	}
	rect := surface.Call("getBoundingClientRect")
	size := pair(rect, "width", "height")
	fromCentre := pair(finger, "clientX", "clientY").Sub(pair(rect, "x", "y")).Sub(size.Div(2))
	return fromCentre.Div(min(size.X/screenWidth, size.Y/screenHeight)).Add(vec{X: screenWidth / 2, Y: screenHeight / 2})
}

func takeTouches() []touch {
	taken := touches
	touches = nil
	return taken
}
