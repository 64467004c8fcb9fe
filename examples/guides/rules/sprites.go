package rules

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
)

var sprites = []*ebiten.Image{rocket(color.RGBA{R: 255, A: 255}), rocket(color.White)}

func rocket(paint color.Color) *ebiten.Image {
	sprite := ebiten.NewImage(2, 6)
	sprite.Fill(paint)
	return sprite
}

// Draw shows the rockets.
func (w *World) Draw(screen *ebiten.Image) {
	for q := w.flying.Query(); q.Next(); {
		f, l := q.Get()
		var options ebiten.DrawImageOptions
		options.GeoM.Translate(float64(f.x), float64(f.y))
		screen.DrawImage(l.image, &options)
	}
}

func picture(w *World) image.Image {
	screen := ebiten.NewImage(Size, Size)
	w.Draw(screen)
	return screen
}
