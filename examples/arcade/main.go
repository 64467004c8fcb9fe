// Arcade plays Contraptions, Sand, Motes and Ledges with Ebitengine, on the desktop and in a browser.
//
//	go -C examples/arcade run .          # the desktop
//	go -C examples/arcade run ./serve    # a browser, with a local relay
//
// It takes a replay, a solution or a level as an argument, or dropped on its window.
package main

import (
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

const screenWidth, screenHeight = 1280, 720

// A screen is the menu, a game or the viewer.
type screen interface {
	update(a *app) // once a frame: reads the input, runs the ticks, and lays out the controls
	draw(c *canvas)
	leave(a *app)
}

type app struct {
	ui
	screen screen
	store  *store
	me     profile

	relay        string
	matchSeconds int
}

func main() {
	a := &app{screen: &menu{}, me: profile{colour: rand.IntN(colours)}}
	flag.StringVar(&a.relay, "relay", "ws://127.0.0.1:7780/play", "the `address` of the relay, for online play")
	flag.IntVar(&a.matchSeconds, "seconds", 180, "how long a match of Motes or Ledges lasts")
	dir := flag.String("dir", "", "the `directory` for replays and saves (default: in the user's configuration directory)")
	flag.Parse()
	var err error
	if a.store, err = openStore(*dir); err != nil {
		log.Fatal(err)
	}
	for _, name := range flag.Args() {
		a.openFile(os.Open(name))
	}
	ebiten.SetWindowTitle("Lockstep Arcade")
	ebiten.SetWindowSize(screenWidth, screenHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // Update is then once a frame, and package loop counts the ticks
	err = ebiten.RunGame(a)
	if a.screen.leave(a); err != nil {
		log.Fatal(err)
	}
}

func (a *app) Update() error {
	a.beginFrame(time.Now())
	if dropped := ebiten.DroppedFiles(); dropped != nil {
		if entries, _ := fs.ReadDir(dropped, "."); len(entries) > 0 {
			a.openFile(dropped.Open(entries[0].Name()))
		}
	}
	if a.chord(ebiten.KeyV) {
		requestPaste()
	}
	select {
	case answer := <-clipboardAnswers:
		answer(a)
	default:
	}
	a.screen.update(a)
	if pasted := a.pasted; pasted != "" { // and the screen had no use for it
		a.pasted = ""
		a.open([]byte(pasted))
	}
	a.endFrame()
	return nil
}

func (a *app) Draw(target *ebiten.Image) {
	target.Fill(backColor)
	c := &canvas{target: target, scale: float32(target.Bounds().Dx()) / screenWidth}
	a.screen.draw(c)
	a.drawControls(c)
}

// Layout asks for as many pixels as the window has, so that text is sharp at any size.
func (a *app) Layout(width, height int) (int, int) {
	a.scale = max(0.25, min(float32(width)/screenWidth, float32(height)/screenHeight)*float32(ebiten.Monitor().DeviceScaleFactor()))
	return int(screenWidth * a.scale), int(screenHeight * a.scale)
}

// show changes the screen, unless making the new one failed.
func (a *app) show(next screen, err error) {
	if a.fail(err); err == nil {
		if a.noticeSince.Before(a.now) { // a newer one is about the next screen
			a.noticeUntil = time.Time{}
		}
		a.screen.leave(a)
		a.screen, a.mouseTaken, a.focus = next, true, nil
	}
}

const maxFileSize = 256 << 20

func (a *app) openFile(file fs.File, err error) {
	if a.fail(err); err != nil {
		return
	}
	defer file.Close() //nolint:errcheck // it is only read
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		err = fmt.Errorf("the file is larger than %d MiB; open a shorter replay", maxFileSize>>20)
	}
	if a.fail(err); err == nil {
		a.open(data)
	}
}
