package sand

import (
	"image"
	"image/color"
)

// Each material runs between two colours, by a cell's detail.
var shades = [...][2]color.RGBA{
	Air:   {{16, 18, 28, 255}, {16, 18, 28, 255}},
	Smoke: {{24, 26, 36, 255}, {92, 94, 104, 255}},
	Fire:  {{170, 36, 18, 255}, {255, 226, 110, 255}},
	Oil:   {{82, 54, 104, 255}, {98, 66, 122, 255}},
	Water: {{38, 110, 208, 255}, {54, 130, 226, 255}},
	Sand:  {{206, 170, 96, 255}, {238, 206, 134, 255}},
	Wood:  {{116, 76, 42, 255}, {146, 100, 58, 255}},
	Stone: {{98, 104, 116, 255}, {124, 130, 142, 255}},
	Ember: {{90, 22, 12, 255}, {255, 120, 30, 255}},
	Keg:   {{206, 48, 44, 255}, {206, 48, 44, 255}},
	wall:  {{50, 54, 68, 255}, {50, 54, 68, 255}},
}

var palette = func() (p [256]color.RGBA) {
	for i := range p {
		ends, detail := shades[min(Cell(i).Material(), wall)], int(Cell(i).detail())
		mix := func(a, b uint8) uint8 { return uint8((int(a)*(maxDetail-detail) + int(b)*detail) / maxDetail) }
		p[i] = color.RGBA{mix(ends[0].R, ends[1].R), mix(ends[0].G, ends[1].G), mix(ends[0].B, ends[1].B), 255}
	}
	return p
}()

// Color returns a material's colour.
func (m Material) Color() color.RGBA { return palette[newCell(m, 5)] }

// Paint draws the world on a picture of Size by Size pixels.
func (w *World) Paint(picture *image.RGBA) {
	for i, cell := range &w.Cells {
		c, pixel := palette[cell], picture.Pix[4*i:4*i+4]
		pixel[0], pixel[1], pixel[2], pixel[3] = c.R, c.G, c.B, c.A
	}
	for _, b := range w.Barrels {
		for y := range int16(barrelHeight) {
			for x := range int16(barrelWidth) {
				picture.SetRGBA(int(b.Corner.X+x), int(b.Corner.Y+y), b.color(x, y))
			}
		}
	}
}

func (b Barrel) color(x, y int16) color.RGBA {
	switch {
	case b.Fuse%6 >= 3:
		return color.RGBA{255, 244, 214, 255}
	case y%7 == 0 || x == barrelWidth-1:
		return color.RGBA{120, 26, 30, 255}
	case x == 2:
		return color.RGBA{244, 104, 88, 255}
	}
	return Keg.Color()
}

func draw(w *World) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, Size, Size))
	w.Paint(picture)
	return picture
}
