package main

import (
	"bytes"
	"slices"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/examples/sand"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/replay"
)

func playByTouch(t tab, address string) {
	t.allowClipboard()
	t.toMenu()
	t.must(chromedp.Do(t.ctx, chromedp.EmulateViewport(800, 360))) // a phone, with margins beside the picture
	defer func() { t.must(chromedp.Do(t.ctx, chromedp.EmulateViewport(640, 360))) }()
	t.frames()
	buildByTouch(t)

	t.tapOn("Sand")
	t.tapOn("Empty")
	t.tapOn("Wood")
	t.tapOn("Larger")
	t.see("Brush size 8")
	t.swipe(point{500, 300}, point{700, 300})
	_, save := t.download(".sand", func() { t.tapOn("Download") })
	if m := sandAt(t, save, point{600, 300}); m != sand.Wood {
		t.Errorf("a stroke of wood left %v", m)
	}
	t.tapOn("Menu")
	t.see("Sand as you left it: Empty")
	t.tapOn("Delete")
	t.tapOn("Sure?")
	t.seeNo("Sand as you left it: Empty")

	t.tapOn("Ledges")
	t.hold(t.see("Right").At, t.see("Jump").At)
	checkRecorded(t, ledges.Game, "Ledges: Blue and Red", ledges.Input{Right: true, Jump: true})
	t.tapOn("Motes")
	t.hold(point{1000, 368})
	t.hold(t.see("Brake").At)
	checkRecorded(t, motes.Game, "Motes: ", motes.Input{Thrust: 255}, motes.Input{Brake: 255})
	meetByTouch(t, address)
}

func buildByTouch(t tab) {
	t.tapOn("Contraptions")
	t.tapOn("Free")
	t.tapOn("Clear")
	t.swipe(t.see("Plank × 30").At, inRoom(600, 300))
	t.tapOn("Left 15°")
	t.tapOn("Longer")
	t.tapOn("Ball × 30")
	t.tap(inRoom(1500, 300))
	t.see("Ball × 29")
	t.tapOn("Remove")
	t.swipe(inRoom(600, 300), inRoom(900, 400))
	want := []contraptions.Part{{Kind: contraptions.Plank, X: 900, Y: 400, Angle: 15, Size: 320}}
	if got := t.copiedLayout(func() { t.tapOn("Copy solution") }); !slices.Equal(got, want) {
		t.Errorf("the layout is %v, and not %v", got, want)
	}
	t.tapOn("Menu")
}

// hold keeps some fingers down for long enough that a tick must have seen them all.
func (t tab) hold(fingers ...point) {
	for i := range fingers {
		t.touch(touchStart, fingers[:i+1]...)
	}
	for range 3 {
		t.frames()
	}
	t.touch(touchEnd)
	t.frames()
}

// checkRecorded leaves a game, and looks for the first player's inputs in its replay.
func checkRecorded[S any, I comparable](t tab, game lockstep.Game[S, I], title string, inputs ...I) {
	t.Helper()
	t.tapOn("Menu")
	t.tapOn(title)
	_, data := t.download(".replay", func() { t.see("tick "); t.tapOn("Download") })
	t.tapOn("Menu")
	file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
	t.must(err)
	player, err := replay.NewPlayer(game, file, replay.PlayConfig{})
	t.must(err)
	for player.Step() == nil {
		inputs = slices.DeleteFunc(inputs, func(in I) bool { return in == player.Frame().Inputs[0] })
	}
	if len(inputs) > 0 {
		t.Errorf("the replay of %s never has the inputs %+v", game.Name, inputs)
	}
}

// typeOnScreen does what a phone's keyboard does: it sends text to the page's own field, and no keys.
func (t tab) typeOnScreen(text string) {
	t.Helper()
	t.eventually("a text field with the focus", func() bool { return evaluate[bool](t, `document.activeElement.tagName == "INPUT"`) })
	evaluate[bool](t, `document.activeElement.select(); true`)
	_, err := chromedp.Call(t.ctx, input.InsertText, input.InsertTextParams{Text: text})
	t.must(err)
	t.photograph("typing " + text)
	evaluate[bool](t, `document.querySelector("form button").click(); true`)
	t.frames()
}

func meetByTouch(t tab, address string) {
	f := newFriend(t, motesLevel, "\x01Cy", func(c netplay.LobbyConfig) (*motesLobby, error) {
		c.Ready = true
		return relay.CreateLobby(motes.Game, c, address)
	})
	var code string
	f.until("its code", func() bool { code = f.Room(); return code != "" })
	t.setClipboard("we are in " + code)
	t.tapOn("Paste")
	t.see("Which game is the room " + code)
	t.tapOn("Motes")
	t.see("never pairs Rollback with Lockstep")
	t.tap(point{400, 106})
	t.typeOnScreen("Thumbs")
	t.tapOn("Join that room")
	t.see("Thumbs (you)")
	t.tapOn("Tap to chat")
	t.typeOnScreen("hello")
	t.see("Thumbs: hello")
	t.tap(point{180, 590}) // Ready, which Cy's row says too
	next[netplay.Started](f)
	f.do(func() error { f.Session().SetPaused(true); return nil })
	t.see("Paused by Cy")
	t.tapOn("Chat")
	t.typeOnScreen("bye")
	t.see("Thumbs: bye")
	t.tapOn("Resume")
	next[netplay.Unpaused](f)
	t.tapOn("Leave")
}
