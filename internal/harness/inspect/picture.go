package inspect

import (
	"fmt"
	"image"
	"image/draw"
	"path/filepath"
	"reflect"

	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/physics/picture"
)

const maxPixels = 4096 * 4096

// look calls a hook that should only read, and undoes what it wrote, so that looking never changes the match.
func (v *viewer[S, I]) look(hook report.Hook, f func()) *job.Crash {
	sim := v.player.Sim()
	sim.Save(&v.unspoiled)
	before := sim.Checksum()
	crash := trial.Catch(v.marker, func() { v.call(hook, sim.Tick(), f) })
	if sim.Checksum() != before {
		sim.Restore(&v.unspoiled)
	}
	return crash
}

func (v *viewer[S, I]) draw(tick int64, a *talk.Answer) error {
	if err := v.goTo(tick); err != nil {
		return err
	}
	pixels, note := v.drawn()
	if pixels == nil {
		if pixels = v.bodies(); pixels != nil {
			note += " This is the state's physics.World."
		} else if v.game.Draw == nil {
			note += " Give it one that returns an image of the state, to see the match here."
		}
	}
	a.Picture = &talk.Picture{Note: note}
	if pixels != nil {
		a.Picture.Width, a.Picture.Height, a.Blobs[0] = pixels.Rect.Dx(), pixels.Rect.Dy(), pixels.Pix
	}
	return nil
}

// drawn returns the picture from Draw, or why there is none.
func (v *viewer[S, I]) drawn() (pixels *image.NRGBA, note string) {
	if v.game.Draw == nil {
		return nil, "The game has no Draw."
	}
	var drawn image.Image
	crash := v.look(report.Draw, func() {
		drawn = v.player.Sim().Draw()
		if drawn == nil || drawn.Bounds().Empty() {
			note = "Draw returned no picture."
		} else if size := drawn.Bounds().Size(); int64(size.X)*int64(size.Y) > maxPixels {
			note = fmt.Sprintf("Draw returned %d by %d pixels, and the most that can be shown is 4096 by 4096.", size.X, size.Y)
		} else if _, onGPU := drawn.(engineImage); !onGPU || engine.run == nil {
			pixels = flatten(drawn)
		}
	})
	if crash == nil && pixels == nil && note == "" {
		if err := startEngine(); err != nil {
			return nil, fmt.Sprintf("Draw returns an *ebiten.Image, which can be read only where Ebitengine can open a window, and here it cannot: %v.", err)
		}
		crash = trial.Catch(v.marker, func() {
			v.call(report.Draw, v.player.Sim().Tick(), func() { pixels = flatten(readFromEngine(drawn.(engineImage))) })
		})
	}
	if crash != nil {
		f := crash.Finding()
		return nil, fmt.Sprintf("%s (%s:%d).", f.Message, filepath.Base(f.File), f.Line)
	}
	return pixels, note
}

// flatten gives pixels as a browser's canvas takes them.
func flatten(drawn image.Image) *image.NRGBA {
	bounds := drawn.Bounds()
	if rgba, ok := drawn.(*image.RGBA); ok && rgba.Stride == 4*bounds.Dx() && rgba.Opaque() {
		return &image.NRGBA{Pix: append([]byte(nil), rgba.Pix[:rgba.Stride*bounds.Dy()]...), Stride: rgba.Stride, Rect: bounds}
	}
	flat := image.NewNRGBA(bounds)
	draw.Draw(flat, bounds, drawn, bounds.Min, draw.Src)
	return flat
}

// bodies draws the first physics.World in the state, if there is one.
func (v *viewer[S, I]) bodies() (pixels *image.NRGBA) {
	sim := v.player.Sim()
	sim.With(func(state *S) {
		toolbox.Of(sim.Schema()).Find(state, reflect.TypeFor[physics.World](), func(world any) bool {
			pixels = flatten(picture.New(world.(*physics.World), picture.View{}).Image)
			return true
		})
	})
	return pixels
}
