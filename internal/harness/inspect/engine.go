package inspect

import (
	"errors"
	"fmt"
	"image"
	"os"
	"sync"
	"time"
)

// An engine's images live on the GPU, and can be read only while its loop runs on the main thread.
// That needs a display, so it is not started until Draw returns such an image.
var engine struct {
	run    func(started func()) error // nil if the game has none
	wanted chan struct{}
	result chan error
}

// SetEngine must be called before Serve.
func SetEngine(run func(started func()) error) {
	engine.run, engine.wanted, engine.result = run, make(chan struct{}), make(chan error, 2)
}

// besideEngine does the work, and keeps the calling goroutine free for the engine. Once that has started, it does not return.
func besideEngine(work func() int) int {
	if engine.run == nil {
		return work()
	}
	done := make(chan int, 1)
	go func() { done <- work() }()
	select {
	case status := <-done:
		return status
	case <-engine.wanted:
	}
	go func() { os.Exit(<-done) }()
	engine.result <- runEngine()
	select {}
}

func runEngine() (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	if err := engine.run(sync.OnceFunc(func() { engine.result <- nil })); err != nil {
		return err
	}
	return errors.New("it ended at once")
}

const engineStartTime = 20 * time.Second

var startEngine = sync.OnceValue(func() error {
	close(engine.wanted)
	select {
	case err := <-engine.result:
		return err
	case <-time.After(engineStartTime):
		return fmt.Errorf("it did not start within %v", engineStartTime)
	}
})

// engineImage is what an *ebiten.Image has beyond an image.Image.
type engineImage interface {
	image.Image
	ReadPixels(pixels []byte)
}

func readFromEngine(drawn engineImage) *image.RGBA {
	copied := image.NewRGBA(drawn.Bounds())
	drawn.ReadPixels(copied.Pix)
	return copied
}
