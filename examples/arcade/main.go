// Arcade plays Contraptions, Sand, Motes and Ledges with Ebitengine, on the desktop and in a browser.
//
//	go -C examples/arcade run .          # the desktop
//	go -C examples/arcade run ./serve    # a browser, with a local relay
//
// It takes a replay, a solution or a level as an argument, or dropped on its window.
package main

import (
	"flag"
	"io/fs"
	"log"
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
	screen, next screen
	store        *store
	workbench    workbench
	me, storedMe profile

	relay        string
	matchSeconds int
}

func main() {
	a := &app{screen: &menu{}, ui: ui{arrived: true}}
	flag.StringVar(&a.relay, "relay", "ws://127.0.0.1:7780/play", "the `address` of the relay, for online play")
	flag.IntVar(&a.matchSeconds, "seconds", 180, "how long a match of Motes or Ledges lasts")
	dir := flag.String("dir", "", "the `directory` for replays and saves (default: in the user's configuration directory)")
	flag.Parse()
	var err error
	if a.store, err = openStore(*dir); err != nil {
		log.Fatal(err)
	}
	a.loadProfile()
	for _, name := range flag.Args() {
		a.openFile(os.Open(name))
	}
	a.pointer.byTouch = watchTouches()
	whenClosing(a.quit)
	ebiten.SetWindowTitle("Lockstep Arcade")
	ebiten.SetWindowSize(screenWidth, screenHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // Update is then once a frame, and package loop counts the ticks
	err = ebiten.RunGame(a)
	a.quit()
	if err != nil {
		log.Fatal(err)
	}
}

func (a *app) Update() error {
	a.changeScreen()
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
	case answer := <-answers:
		answer(a)
	default:
	}
	a.screen.update(a)
	if pasted := a.pasted; pasted != "" { // and the screen had no use for it
		a.pasted = ""
		a.open("", []byte(pasted))
	}
	a.failed("This replay is not saved.", a.store.takeFailure())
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

// show changes the screen once this frame is over, so that no screen runs after it has left.
func (a *app) show(next screen) {
	if a.next != nil {
		a.next.leave(a)
	}
	a.next = next
}

// start shows a game, unless making it failed.
func (a *app) start(next screen, err error) {
	if !a.failed("The game could not start.", err) {
		a.show(next)
	}
}

func (a *app) changeScreen() {
	if a.next == nil {
		return
	}
	a.dropStaleNotice()
	left := a.screen
	a.screen, a.next, a.focus, a.arrived, a.pointer.taken = a.next, nil, nil, true, true
	left.leave(a)
}

// quit says goodbye to the other players, and finishes the replay. It ends on the menu, since a browser may bring the page back.
func (a *app) quit() {
	a.show(&menu{})
	a.changeScreen()
}
