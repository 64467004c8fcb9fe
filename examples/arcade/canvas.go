package main

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/lockstep/lockstep/dmath/f32"
)

type vec = f32.Vec2

type box struct{ x, y, w, h float32 }

func (b box) has(p vec) bool { return p.X >= b.x && p.X < b.x+b.w && p.Y >= b.y && p.Y < b.y+b.h }

func (b box) centre() vec { return vec{X: b.x + b.w/2, Y: b.y + b.h/2} }

func (b box) inset(by float32) box { return box{b.x + by, b.y + by, b.w - 2*by, b.h - 2*by} }

var (
	backColor   = color.NRGBA{12, 15, 26, 255}
	panelColor  = color.NRGBA{26, 32, 50, 255}
	buttonColor = color.NRGBA{42, 51, 76, 255}
	hoverColor  = color.NRGBA{62, 75, 110, 255}
	accentColor = color.NRGBA{255, 200, 84, 255}
	textColor   = color.NRGBA{232, 237, 246, 255}
	dimColor    = color.NRGBA{148, 160, 186, 255}
	goodColor   = color.NRGBA{110, 230, 160, 255}
	badColor    = color.NRGBA{255, 112, 112, 255}
)

func faded(c color.NRGBA, opacity float32) color.NRGBA {
	c.A = uint8(float32(c.A) * min(max(opacity, 0), 1))
	return c
}

// canvas draws in units of the screen's width and height, whatever the window's size.
type canvas struct {
	target *ebiten.Image
	scale  float32

	vertices []ebiten.Vertex
	indices  []uint16
}

var (
	white = sync.OnceValue(func() *ebiten.Image {
		img := ebiten.NewImage(3, 3)
		img.Fill(color.White)
		return img.SubImage(image.Rect(1, 1, 2, 2)).(*ebiten.Image)
	})
	font = sync.OnceValue(func() *text.GoTextFaceSource {
		source, _ := text.NewGoTextFaceSource(bytes.NewReader(gomedium.TTF)) // it is compiled in
		return source
	})
)

func (c *canvas) clipped(b box) *canvas {
	pixels := image.Rect(int(b.x*c.scale), int(b.y*c.scale), int((b.x+b.w)*c.scale), int((b.y+b.h)*c.scale))
	return &canvas{target: c.target.SubImage(pixels).(*ebiten.Image), scale: c.scale}
}

// shape fills all within a radius of one point, of two, or of a convex polygon.
func (c *canvas) shape(paint color.NRGBA, radius float32, points ...vec) {
	c.shaded(paint, paint, radius, points...)
}

// shaded is shape with one colour in the middle and another at the rim. The rim fades over a pixel, to smooth it.
func (c *canvas) shaded(middle, rim color.NRGBA, radius float32, points ...vec) {
	if len(points) > 2 && points[1].Sub(points[0]).Cross(points[2].Sub(points[1])) < 0 {
		points = slices.Clone(points)
		slices.Reverse(points)
	}
	if radius *= c.scale; len(points) <= 2 && radius < 0.5 {
		middle, rim = faded(middle, 2*radius), faded(rim, 2*radius)
	}
	radius = max(radius, 0.5)
	c.vertices, c.indices = c.vertices[:0], c.indices[:0]
	c.add(points[0].Lerp(points[len(points)/2], 0.5).Scale(c.scale), middle)
	for i, p := range points {
		from, turn := p.Sub(points[(i+len(points)-1)%len(points)]).Angle(), float32(2*math.Pi)
		if len(points) > 1 {
			turn = float32(math.Mod(float64(points[(i+1)%len(points)].Sub(p).Angle()-from)+2*math.Pi, 2*math.Pi))
		}
		steps := 1 + int(turn*float32(math.Sqrt(float64(radius+1)))*0.8)
		for step := range steps + 1 {
			out := f32.NewRot(from + turn*float32(step)/float32(steps)).Apply(vec{Y: -1})
			c.add(p.Scale(c.scale).AddScaled(out, radius-0.5), rim)
			c.add(p.Scale(c.scale).AddScaled(out, radius+0.5), faded(rim, 0))
		}
	}
	for at, ring := uint16(0), uint16(len(c.vertices)-1); at < ring; at += 2 {
		a, b := 1+at, 1+(at+2)%ring
		c.indices = append(c.indices, 0, a, b, a, a+1, b, b, a+1, b+1)
	}
	c.target.DrawTriangles(c.vertices, c.indices, white(), nil)
}

func (c *canvas) add(at vec, paint color.NRGBA) {
	c.vertices = append(c.vertices, ebiten.Vertex{
		DstX: at.X, DstY: at.Y, SrcX: 1, SrcY: 1,
		ColorR: float32(paint.R) / 255, ColorG: float32(paint.G) / 255, ColorB: float32(paint.B) / 255, ColorA: float32(paint.A) / 255,
	})
}

func (c *canvas) panel(paint color.NRGBA, b box, corner float32) {
	b = b.inset(min(corner, b.w/2-0.1, b.h/2-0.1))
	c.shape(paint, corner, vec{X: b.x, Y: b.y}, vec{X: b.x + b.w, Y: b.y}, vec{X: b.x + b.w, Y: b.y + b.h}, vec{X: b.x, Y: b.y + b.h})
}

// text writes a line whose middle is at a height.
func (c *canvas) text(paint color.NRGBA, size float32, at vec, align text.Align, line string) {
	options := &text.DrawOptions{LayoutOptions: text.LayoutOptions{PrimaryAlign: align, SecondaryAlign: text.AlignCenter}}
	options.GeoM.Translate(math.Round(float64(at.X*c.scale)), math.Round(float64(at.Y*c.scale)))
	options.ColorScale.ScaleWithColor(paint)
	// Letters are spaced for the next whole size, so a fractional one would be wider than textWidth says.
	text.Draw(c.target, line, &text.GoTextFace{Source: font(), Size: math.Floor(float64(size * c.scale))}, options)
}

func textWidth(size float32, line string) float32 {
	return float32(text.AdvanceAt(line, len(line), &text.GoTextFace{Source: font(), Size: float64(size)}))
}

// picture fills a box with the middle of an image.
func (c *canvas) picture(img *ebiten.Image, b box, filter ebiten.Filter) {
	options, size := &ebiten.DrawImageOptions{Filter: filter}, img.Bounds().Size()
	zoom := float64(max(b.w/float32(size.X), b.h/float32(size.Y)) * c.scale)
	options.GeoM.Translate(-float64(size.X)/2, -float64(size.Y)/2)
	options.GeoM.Scale(zoom, zoom)
	options.GeoM.Translate(float64(b.centre().X*c.scale), float64(b.centre().Y*c.scale))
	c.clipped(b).target.DrawImage(img, options)
}
