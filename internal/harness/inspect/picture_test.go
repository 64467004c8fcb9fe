package inspect

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/replay"
)

type world struct {
	ticks  uint8
	bodies *physics.World
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// pictureOf draws the last two of three ticks, and returns the second answer.
func pictureOf(t *testing.T, bodies *physics.World, draw func(*world) image.Image) *talk.Answer {
	game := lockstep.Game[world, bool]{
		New:  func(lockstep.Setup) (*world, error) { return &world{bodies: bodies}, nil },
		Step: func(w *world, _ *lockstep.Tick[bool]) { w.ticks++ },
		Draw: draw,
	}
	out := must(os.Create(filepath.Join(t.TempDir(), "replay")))
	r := must(replay.NewRecorder(out, must(lockstep.NewSim(game, lockstep.Setup{})), replay.Config{KeyframeEvery: -1}))
	must(0, errors.Join(r.Step(), r.Step(), r.Step(), r.Close(), out.Close()))
	v, a := must(newViewer(stage[world, bool]{game: game, marker: &job.Marker{}}, out.Name())), &talk.Answer{}
	must(0, errors.Join(v.draw(2, a), v.draw(3, a), v.file.Close()))
	return a
}

func TestADrawThatWritesDoesNotChangeTheMatch(t *testing.T) {
	a := pictureOf(t, nil, func(w *world) image.Image {
		shown := &image.Gray{Pix: []byte{w.ticks}, Stride: 1, Rect: image.Rect(5, 5, 6, 6)}
		w.ticks += 100
		return shown
	})
	if string(a.Blobs[0]) != "\x03\x03\x03\xff" {
		t.Errorf("tick 3 is drawn as %v", a.Blobs[0])
	}
}

func TestADrawThatPanicsSaysSo(t *testing.T) {
	a := pictureOf(t, nil, func(*world) image.Image { panic("no font") })
	if !strings.Contains(a.Picture.Note, "Draw panics at tick 3: no font") || a.Picture.Width != 0 {
		t.Errorf("got %+v", a.Picture)
	}
}

func TestAPhysicsWorldIsDrawnWithoutADraw(t *testing.T) {
	a := pictureOf(t, new(physics.World), nil)
	if !strings.Contains(a.Picture.Note, "physics.World") || len(a.Blobs[0]) != 800*600*4 {
		t.Errorf("got %+v", a.Picture)
	}
}

// gpuImage can be read only as an *ebiten.Image can.
type gpuImage struct {
	*image.RGBA
	running *bool
}

func (g gpuImage) ReadPixels(pixels []byte) {
	if *g.running {
		copy(pixels, "\x01\x02\x03\xff")
	}
}

func TestAnEnginesImageIsReadOnceTheEngineRuns(t *testing.T) {
	running, answer := false, make(chan *talk.Answer)
	SetEngine(func(started func()) error {
		running = true
		started()
		select {}
	})
	go besideEngine(func() int {
		answer <- pictureOf(t, nil, func(*world) image.Image { return gpuImage{image.NewRGBA(image.Rect(0, 0, 1, 1)), &running} })
		select {} // a return would end the process
	})
	if a := <-answer; string(a.Blobs[0]) != "\x01\x02\x03\xff" {
		t.Errorf("got %+v and %v", a.Picture, a.Blobs[0])
	}
}
