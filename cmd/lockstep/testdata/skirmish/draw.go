package skirmish

import (
	"image"
	"image/color"
	imagedraw "image/draw"
)

func draw(w *world) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, 400, 400))
	fill := func(r image.Rectangle, c color.RGBA) {
		imagedraw.Draw(picture, r, image.NewUniform(c), image.Point{}, imagedraw.Src)
	}
	fill(picture.Rect, color.RGBA{24, 38, 34, 255})
	for _, u := range w.units {
		at := image.Pt(int(u.x), int(u.y))
		fill(image.Rect(-9, -9, 9, 9).Add(at), []color.RGBA{{110, 160, 255, 255}, {255, 150, 90, 255}}[u.team])
		fill(image.Rect(-15, -17, -15+int(max(u.hp, 0))*3/10, -13).Add(at), color.RGBA{120, 220, 130, 255})
	}
	return picture
}
