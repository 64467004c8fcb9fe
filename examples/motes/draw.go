package motes

import (
	"image"
	"image/color"
	"math"

	"github.com/lockstep/lockstep/dmath"
)

const (
	pictureSize  = 640
	arenaPixels  = 308 // its radius
	scorePixels  = 84  // the longest bar, which just fits in a corner
	scoreRows    = 16
	scoreSpacing = 5
)

var (
	spaceColor     = color.RGBA{5, 7, 16, 255}
	arenaColor     = color.RGBA{13, 21, 44, 255}
	wallColor      = color.RGBA{36, 52, 90, 255}
	clockColor     = color.RGBA{130, 180, 255, 255}
	attractorColor = color.RGBA{170, 90, 255, 255}
	foodColor      = color.RGBA{100, 180, 235, 255}
	dangerColor    = color.RGBA{240, 110, 100, 255}
	white          = color.RGBA{255, 255, 255, 255}
)

// PlayerColor returns a slot's colour. Neighbouring slots get hues that are far apart.
func PlayerColor(slot int) color.RGBA {
	hue := 0.9 + float64(float64(slot)*2*math.Pi/(math.Phi*math.Phi))
	channel := func(peak float64) uint8 { return uint8(min(165+float64(120*dmath.Cos(hue-peak)), 255)) }
	return color.RGBA{channel(0), channel(2 * math.Pi / 3), channel(4 * math.Pi / 3), 255}
}

// draw shows the whole arena. Wild motes that could absorb a new player are red, the bright part of the wall is
// the time left, and the bars in the corners are the scores.
func draw(w *World) image.Image {
	c := canvas{image.NewRGBA(image.Rect(0, 0, pictureSize, pictureSize))}
	middle, zoom := dmath.Vec2{X: pictureSize / 2, Y: pictureSize / 2}, arenaPixels/w.Radius

	drawArena(c, middle, float64(max(w.LastTick-w.Tick, 0))/float64(w.LastTick))
	for _, a := range w.Attractors {
		at, radius := middle.AddScaled(a.Pos, zoom), float64(a.Radius*zoom)
		c.glow(at, float64(5*radius), attractorColor)
		c.disc(at, radius+1.5, attractorColor, 1, 1)
		c.disc(at, radius, spaceColor, 1, 0.9)
	}
	for _, m := range w.Motes.All() {
		at, radius := middle.AddScaled(m.Pos, zoom), max(m.Radius()*zoom, 0.6)
		switch {
		case m.Owner != Wild:
			paint := PlayerColor(int(m.Owner))
			c.glow(at, float64(1.5*radius)+12, paint)
			c.disc(at, radius, paint, 1, 1)
			c.disc(at, float64(0.7*radius), white, 0.9, 0)
		case m.Mass > startMass:
			c.disc(at, radius, dangerColor, 0.2, 0.9)
		default:
			c.disc(at, radius, foodColor, 0.3, 0.9)
		}
	}
	drawScores(c, w)
	return c.RGBA
}

func drawArena(c canvas, middle dmath.Vec2, timeLeft float64) {
	c.fill(c.Rect, spaceColor)
	for y := -arenaPixels; y <= arenaPixels; y++ {
		half := int(math.Sqrt(float64((arenaPixels+1)*(arenaPixels+1) - y*y)))
		c.fill(image.Rect(-half, y, half+1, y+1).Add(image.Pt(pictureSize/2, pictureSize/2)), arenaColor)
	}
	c.arc(middle, arenaPixels+1, 1, wallColor)
	c.arc(middle, arenaPixels+1, timeLeft, clockColor)
}

func drawScores(c canvas, w *World) {
	const inset = 8
	best := max(w.bestScore(), 1)
	for slot := range w.Seated.All() {
		length := 2 + int(w.Players[slot].Score*scorePixels/best)
		corner, x, y := slot/scoreRows, inset, inset+slot%scoreRows*scoreSpacing
		if corner%2 == 1 {
			x = pictureSize - inset - length
		}
		if corner >= 2 {
			y = pictureSize - y - scoreSpacing
		}
		c.fill(image.Rect(x, y, x+length, y+scoreSpacing-1), PlayerColor(slot))
	}
}
