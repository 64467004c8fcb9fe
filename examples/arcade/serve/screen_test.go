package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// point is in the arcade's 1280 by 720.
type point struct{ X, Y float64 }

// caption is some words that the arcade has drawn.
type caption struct {
	Text string
	At   point
}

func (t tab) captions() []caption {
	return evaluate[[]caption](t, `JSON.parse(document.getElementById("screen")?.dataset.captions ?? "[]")`)
}

func (t tab) eventually(what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.photograph("failed")
			t.Fatalf("never saw %s; the screen has %v", what, t.captions())
		}
	}
}

// find prefers a caption that is the words to one that starts with them, and that to one that has them.
func (t tab) find(words string) (found caption, ok bool) {
	captions := t.captions()
	for _, matches := range []func(string, string) bool{strings.EqualFold, strings.HasPrefix, strings.Contains} {
		if i := slices.IndexFunc(captions, func(c caption) bool { return matches(c.Text, words) }); i >= 0 {
			return captions[i], true
		}
	}
	return found, false
}

// see waits for some words to be on the screen.
func (t tab) see(words string) (found caption) {
	t.Helper()
	t.eventually(fmt.Sprintf("%q", words), func() (ok bool) { found, ok = t.find(words); return ok })
	t.photograph(words)
	return found
}

func (t tab) seeNo(words string) {
	t.Helper()
	t.frames()
	if c, ok := t.find(words); ok {
		t.Errorf("the screen says %q", c.Text)
	}
}

// onPage allows for the margins around the picture.
func (t tab) onPage(p point) (x, y float64) {
	size := evaluate[[2]float64](t, "[innerWidth, innerHeight]")
	scale := min(size[0]/1280, size[1]/720)
	return size[0]/2 + (p.X-640)*scale, size[1]/2 + (p.Y-360)*scale
}

func (t tab) mouse(kind input.DispatchMouseEventType, p point) {
	x, y := t.onPage(p)
	t.must(chromedp.Do(t.ctx, chromedp.MouseEvent(kind, x, y, chromedp.ButtonLeft)))
	t.frames()
}

func (t tab) click(p point) {
	x, y := t.onPage(p)
	t.must(chromedp.Do(t.ctx, chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft)))
	t.mouse(chromedp.MouseReleased, p)
}

func (t tab) clickOn(words string) {
	t.Helper()
	t.click(t.see(words).At)
}

// touch takes all the fingers that are down afterwards.
func (t tab) touch(kind input.DispatchTouchEventType, fingers ...point) {
	points := []*input.TouchPoint{}
	for i, p := range fingers {
		x, y := t.onPage(p)
		points = append(points, &input.TouchPoint{X: x, Y: y, ID: new(float64(i))})
	}
	_, err := chromedp.Call(t.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
	t.must(err)
}

const (
	touchStart = input.DispatchTouchEventTypeTouchStart
	touchMove  = input.DispatchTouchEventTypeTouchMove
	touchEnd   = input.DispatchTouchEventTypeTouchEnd
)

func (t tab) tap(p point) {
	t.touch(touchStart, p)
	t.touch(touchEnd)
	t.frames()
}

func (t tab) tapOn(words string) {
	t.Helper()
	t.tap(t.see(words).At)
}

func (t tab) swipe(from, to point) {
	t.touch(touchStart, from)
	t.frames()
	t.touch(touchMove, to)
	t.frames()
	t.touch(touchEnd)
	t.frames()
}

// load opens the arcade anew, with what the browser has stored.
func (t tab) load(url string) {
	t.Helper()
	t.must(chromedp.Do(t.ctx, chromedp.Navigate(url)))
	t.see("Lockstep Arcade")
}

func (t tab) toMenu() {
	t.Helper()
	t.eventually("the menu", func() bool {
		t.press("Escape")
		_, there := t.find("Lockstep Arcade")
		return there
	})
}

// download returns the path and the bytes of the file with an ending that an action downloads.
func (t tab) download(ending string, action func()) (path string, data []byte) {
	t.Helper()
	dir := t.TempDir()
	_, err := chromedp.CallBrowser(t.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir,
	})
	t.must(err)
	action()
	t.eventually("a download of "+ending, func() bool {
		files, _ := filepath.Glob(filepath.Join(dir, "*"+ending))
		if len(files) > 0 {
			path = files[0]
			data, err = os.ReadFile(path)
		}
		return len(data) > 0
	})
	t.must(err)
	return path, data
}

func (t tab) clipboard() string {
	text, err := chromedp.Run(t.ctx, chromedp.Evaluate[string]("navigator.clipboard.readText()", chromedp.EvalAwaitPromise))
	t.must(err)
	return text
}
