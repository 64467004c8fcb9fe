package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/examples/sand"
	"github.com/lockstep/lockstep/replay"
)

// inRoom returns the point of a place in Contraptions' room, in centimetres.
func inRoom(x, y float64) point { return point{148 + x*0.56, 678 - y*0.56} }

func (t tab) carry(from, to point) {
	t.mouse(chromedp.MousePressed, from)
	t.mouse(chromedp.MouseMoved, to)
}

func (t tab) drag(from, to point) {
	t.carry(from, to)
	t.mouse(chromedp.MouseReleased, to)
}

// copiedLayout returns the parts in the solution that an action copies.
func (t tab) copiedLayout(action func()) []contraptions.Part {
	t.Helper()
	t.setClipboard("nothing yet")
	action()
	var solution replay.Solution
	t.eventually("a solution on the clipboard", func() bool { return solution.UnmarshalText([]byte(t.clipboard())) == nil })
	level, err := contraptions.ParseLevel(solution.Setup.Level)
	t.must(err)
	return level.Placed
}

func (t tab) checkLayout(when string, want ...contraptions.Part) {
	t.Helper()
	if got := t.copiedLayout(func() { t.clickOn("Copy solution") }); !slices.Equal(got, want) {
		t.Fatalf("%s, the layout is %v, and not %v", when, got, want)
	}
}

func (t tab) storedSolution(level string) string {
	text, err := os.ReadFile("../../contraptions/solutions/" + level + ".txt")
	t.must(err)
	return string(text)
}

// buildAndSolve leaves level 1 solved, and returns the layout that did it.
func buildAndSolve(t tab) []contraptions.Part {
	t.toMenu()
	t.press("Digit1")
	first := contraptions.Part{Kind: contraptions.Plank, X: 1000, Y: 500}
	t.drag(t.see("Plank × 2").At, inRoom(1000, 500))
	t.press("Escape")
	t.press("Digit1")
	t.checkLayout("after Esc", first)
	t.see("Copied, but this layout does not solve")

	t.paste("try this: " + t.storedSolution("roll"))
	t.see("Stop")
	t.seeNo("Copied")
	t.press("ArrowUp")
	t.see("to the last bit")
	solution := t.copiedLayout(func() { t.clickOn("Copy solution") })
	t.press("Digit1")
	t.seeNo("(solved)")
	t.checkLayout("after a friend's solution", first)

	t.carry(inRoom(1000, 500), inRoom(300, 1000)) // onto the level's own ball
	t.press("Space")
	t.mouse(chromedp.MouseReleased, inRoom(300, 1000))
	t.press("Space")
	t.checkLayout("after Space in a drag", first)

	t.clickOn("Clear")
	t.see("Plank × 2")
	t.press("ControlLeft", "KeyZ")
	t.see("Plank × 1")
	t.clickOn("Redo")
	for _, part := range solution {
		t.carry(t.see("Plank ×").At, inRoom(float64(part.X), float64(part.Y)))
		for range -part.Angle / 5 {
			t.press("KeyE")
		}
		for range (part.Size - 300) / 20 {
			t.press("KeyW")
		}
		t.mouse(chromedp.MouseReleased, inRoom(float64(part.X), float64(part.Y)))
	}
	t.press("Space")
	t.press("ArrowUp")
	t.see("Solved in")
	t.checkLayout("after solving", solution...)
	return solution
}

func keepWork(t tab, url string) {
	t.allowClipboard()
	solution := buildAndSolve(t)
	t.goOnline("Digit4")
	t.write("KeyN", "Zoë")
	t.toMenu()
	t.press("Digit2")
	t.see("A drain swallows")
	t.clickOn("Empty")
	t.press("Digit5")
	t.click(point{640, 300})
	t.press("KeyS")
	t.see("Saved.")

	t.load(url)
	t.see("Sand save: Empty")
	t.press("Digit2")
	t.press("KeyL")
	t.see("Loaded your save of Empty")
	path, save := t.download(".sand", func() { t.clickOn("Download") })
	if m := sandAt(t, save, point{640, 300}); m != sand.Stone {
		t.Errorf("the save has %v where stone was painted", m)
	}
	t.goOnline("Digit3")
	t.see("Zoë")
	t.toMenu()
	t.press("Digit1")
	t.see("Roll (solved)")
	t.checkLayout("after a reload", solution...)
	t.toMenu()
	t.pick(path)
	t.see("Loaded your save of Empty")
	watchReplay(t)
}

func sandAt(t tab, save []byte, p point) sand.Material {
	sim, err := lockstep.NewSim(sand.Game, lockstep.Setup{})
	t.must(err)
	t.must(sim.Unmarshal(save))
	return sim.State().At(sand.Point{X: int16((p.X - 334) * sand.Size / 612), Y: int16((p.Y - 62) * sand.Size / 612)}).Material()
}

// pick answers the menu's file picker.
func (t tab) pick(path string) {
	evaluate[bool](t, `HTMLInputElement.prototype.click = function() { this.hidden = true; this.id = "picker"; document.body.append(this) }; true`)
	t.clickOn("Open a file")
	t.must(chromedp.Do(t.ctx, chromedp.SetUploadFiles("#picker", []string{path})))
}

// watchReplay finds the run that solved level 1 before the reload.
func watchReplay(t tab) {
	t.toMenu()
	t.eventually("the replay in the list", func() bool {
		_, listed := t.find("Solved in")
		if !listed {
			t.clickOn("Older")
		}
		return listed
	})
	t.clickOn("Solved in")
	t.see("Contraptions: Roll")
	t.clickOn("<")
	t.see("Play")
	t.seeNo("Pause")
	_, data := t.download(".replay", func() { t.clickOn("Download") })
	file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
	t.must(err)
	verdict, err := replay.Verify(t.ctx, contraptions.Game, file, replay.VerifyConfig{})
	if err != nil || !verdict.OK() || !strings.HasPrefix(verdict.Outcome.Result, "solved") {
		t.Errorf("the downloaded replay: %v, %v", verdict, err)
	}
}

// listLargeFile stores noise, which does not compress, since Chromium keeps a record of over 64 KiB apart and reads it later.
func listLargeFile(t tab, url string) {
	const store = `new Promise(done => {
		indexedDB.open("lockstep-arcade").onsuccess = opened => {
			const transaction = opened.target.result.transaction("files", "readwrite");
			transaction.objectStore("files").put(new Uint8Array(300000).map(() => Math.random() * 256), "noise.replay");
			transaction.oncomplete = () => done(true);
		}
	})`
	_, err := chromedp.Run(t.ctx, chromedp.Evaluate[bool](store, chromedp.EvalAwaitPromise))
	t.must(err)
	t.load(url)
	t.see("A file that cannot be read")
	t.clickOn("Delete")
	t.clickOn("Sure?")
	t.seeNo("noise.replay")
}

// saveInVain expects the truth, and a world that can still be loaded and downloaded.
func saveInVain(t tab, why string) {
	t.toMenu()
	t.press("Digit2")
	t.see("This replay is not saved. " + why)
	t.press("KeyS")
	t.see("Your world is not saved. " + why)
	t.toMenu()
	row := t.see("Sand save: Workshop").At
	t.see("Not saved ·")
	t.download(".sand", func() { t.click(point{row.X + 420, row.Y}) })
	t.press("Digit1")
	t.clickOn("Clear")
	t.drag(t.see("Plank × 2").At, inRoom(1000, 500))
	t.see("Roll (not saved)")
}

func fillStorage(t tab, url string) {
	setQuota := func(bytes *float64) {
		_, err := chromedp.Call(t.ctx, storage.OverrideQuotaForOrigin, storage.OverrideQuotaForOriginParams{Origin: url, QuotaSize: bytes})
		t.must(err)
	}
	t.must(chromedp.Do(t.ctx, chromedp.Navigate("about:blank")))
	_, err := chromedp.Call(t.ctx, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: url, StorageTypes: "indexeddb"})
	t.must(err)
	setQuota(new(1.0))
	defer setQuota(nil)
	t.load(url)
	saveInVain(t, "The browser's storage is full")
}

func refuseEverything(t tab, url string) {
	const script = `
		Object.defineProperty(window, "indexedDB", {get() { throw new DOMException("denied", "SecurityError") }});
		navigator.clipboard.writeText = () => Promise.reject(new DOMException("denied", "NotAllowedError"))`
	defer t.addScript(script)()
	t.load(url)
	t.see("Nothing here will be kept")
	saveInVain(t, "The browser does not let this page store anything")

	_, text := t.download(".txt", func() { t.clickOn("Copy solution") })
	t.must(new(replay.Solution).UnmarshalText(text))
	t.see("The clipboard refused")
	t.goOnline("Digit3")
	t.press("KeyO")
	code := t.roomCode()
	t.press("KeyC")
	t.hear(fmt.Sprintf("The code could not be copied. It is %s.", code))
}

func pasteMistakes(t tab) {
	t.allowClipboard()
	t.toMenu()
	for pasted, want := range map[string]string{
		"hello":                          "It is not a replay, a save",
		t.storedSolution("roll")[:100]:   "A part of it is missing",
		"{\n\"parts\": [{\"kind\": 7}]}": "on line 2, in parts[0].kind",
	} {
		t.paste(pasted)
		if said := t.see(want).Text; strings.Contains(said, "replay:") || strings.Contains(said, "contraptions:") {
			t.Errorf("the screen says %q", said)
		}
	}
	t.press("Digit4")
	t.seeNo("could not be opened")
}
