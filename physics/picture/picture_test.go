package picture_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/physics/picture"
)

func worldWith(t *testing.T, g physics.Geometry, position physics.Vec2) *physics.World {
	w := new(physics.World)
	body, err := w.AddBody(physics.BodyDef{Position: position})
	if err == nil {
		_, err = w.AddShape(body, g, physics.ShapeDef{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func inked(img *image.RGBA) (count int, bounds image.Rectangle) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if img.RGBAAt(x, y) != (color.RGBA{255, 255, 255, 255}) {
				count, bounds = count+1, bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return count, bounds
}

// The outline reaches a pixel beyond the surface.
func TestShapesCoverTheirAreas(t *testing.T) {
	for _, c := range []struct {
		g    physics.Geometry
		area float64
	}{
		{physics.Circle{Radius: 1}, math.Pi * 51 * 51},
		{physics.Box{HalfWidth: 1, HalfHeight: 0.5, Angle: 0.4}, 102 * 52},
		{physics.Capsule{B: physics.Vec2{X: 1}, Radius: 0.5}, math.Pi*26*26 + 50*52},
	} {
		count, _ := inked(picture.New(worldWith(t, c.g, physics.Vec2{}), picture.View{PixelsPerMetre: 50}).Image)
		if math.Abs(float64(count)/c.area-1) > 0.01 {
			t.Errorf("%v covers %d pixels, want %.0f", c.g, count, c.area)
		}
	}
}

func TestViews(t *testing.T) {
	w := worldWith(t, physics.Box{HalfWidth: 2, HalfHeight: 1}, physics.Vec2{X: 10, Y: 3})
	center := physics.Vec2{X: 9}
	for view, want := range map[picture.View]image.Rectangle{
		{}: image.Rect(19, 109, 781, 491),
		{Width: 100, Height: 100, Center: center, PixelsPerMetre: 10}:              image.Rect(39, 9, 81, 31),
		{Width: 100, Height: 100, Center: center, PixelsPerMetre: 10, YDown: true}: image.Rect(39, 69, 81, 91),
		{Center: physics.Vec2{X: float32(math.NaN())}, PixelsPerMetre: 1e30}:       {},
	} {
		if _, got := inked(picture.New(w, view).Image); got != want {
			t.Errorf("%+v shows the box at %v, want %v", view, got, want)
		}
	}
}
