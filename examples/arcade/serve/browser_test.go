package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	cdpage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/netplay/relay"
)

const matchSeconds = 6

// tab is a page in a real browser.
type tab struct {
	*testing.T
	ctx context.Context
}

func (t tab) must(err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func (t tab) status() string {
	text, err := chromedp.Run(t.ctx, chromedp.Evaluate[string](`document.getElementById("status").textContent`))
	t.must(err)
	return text
}

// await returns what the page tells a screen reader, once that has some words in it.
func (t tab) await(words string) string {
	t.Helper()
	return t.awaitTimes(words, 1)
}

func (t tab) awaitTimes(words string, times int) string {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); strings.Count(t.status(), words) < times; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the page says %q, and never said %q", t.status(), words)
		}
	}
	t.photograph(words)
	return t.status()
}

// photograph keeps a screenshot, if ARCADE_SCREENSHOTS names a directory.
func (t tab) photograph(name string) {
	if dir := os.Getenv("ARCADE_SCREENSHOTS"); dir != "" {
		t.frames()
		picture, err := chromedp.Run(t.ctx, chromedp.CaptureScreenshot())
		t.must(errors.Join(err, os.WriteFile(filepath.Join(dir, strings.ReplaceAll(name, "/", " ")+".png"), picture, 0o644)))
	}
}

// countFrames wraps the call with which Ebitengine ends a frame. The browser's own frames go on while the game waits for its storage.
const countFrames = `{
	const request = requestAnimationFrame.bind(window);
	let waiting = [], playing = false;
	window.requestAnimationFrame = f => { playing = true; waiting.splice(0).forEach(wake => wake()); return request(f) };
	window.nextFrame = () => playing && new Promise(wake => waiting.push(wake));
}`

// addScript runs a script before each page that the tab loads, until remove is called.
func (t tab) addScript(source string) (remove func()) {
	added, err := chromedp.Call(t.ctx, cdpage.AddScriptToEvaluateOnNewDocument, cdpage.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	t.must(err)
	return func() {
		_, err := chromedp.Call(t.ctx, cdpage.RemoveScriptToEvaluateOnNewDocument, cdpage.RemoveScriptToEvaluateOnNewDocumentParams(added))
		t.must(err)
	}
}

// frames waits until the game has had a whole frame, however slowly it is drawn.
func (t tab) frames() {
	_, err := chromedp.Run(t.ctx, chromedp.Evaluate[bool](`(async () => { await nextFrame(); await nextFrame(); return true })()`, chromedp.EvalAwaitPromise))
	t.must(err)
}

func (t tab) key(kind input.DispatchKeyEventType, code string) {
	_, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: code})
	t.must(err)
}

func (t tab) press(codes ...string) {
	for _, code := range codes {
		t.key(input.DispatchKeyEventTypeKeyDown, code)
	}
	for _, code := range slices.Backward(codes) {
		t.key(input.DispatchKeyEventTypeKeyUp, code)
	}
	t.frames()
}

// startBrowser returns the context of a new browser's first tab.
func startBrowser(t *testing.T, options ...chromedp.ExecAllocatorOption) context.Context {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("chromium is not on the PATH")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(chromium), chromedp.NoSandbox,
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.WSURLReadTimeout(2 * time.Minute),
	}, options)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func openTab(t *testing.T, url, greeting string, options ...chromedp.ExecAllocatorOption) tab {
	page := tab{t, startBrowser(t, options...)}
	page.must(chromedp.Do(page.ctx, chromedp.Navigate("about:blank")))
	page.addScript(countFrames)
	page.must(chromedp.Do(page.ctx, chromedp.EmulateViewport(640, 360), chromedp.Navigate(url)))
	page.await(greeting)
	return page
}

func TestInABrowser(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("it is slow, and needs Chromium; set CI=true to run it")
	}
	isolate(t, func(isolated bool) { playInABrowser(t, isolated) })
}

func playInABrowser(t *testing.T, isolated bool) {
	s, err := open(t.Context(), "127.0.0.1:0", matchSeconds)
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	t.Run("two tabs of one window", func(t *testing.T) { playInTwoTabs(t, s.url, isolated) })
	ctx := openTab(t, s.url, "Lockstep Arcade", chromedp.Flag("disable-features", "WebRtcHideLocalIpsWithMdns,MediaRouter")).ctx
	t.Run("a pasted solution solves its level", func(t *testing.T) { pasteSolution(tab{t, ctx}) })
	t.Run("Motes has a lobby, chat, pauses and a rematch", func(t *testing.T) { spendAnEvening(tab{t, ctx}, s.Relay) })
	t.Run("a pasted code joins its room", func(t *testing.T) { joinByPasting(tab{t, ctx}, s.Relay) })
	t.Run("Motes ends on the checksum of a native player", func(t *testing.T) {
		playFromTheQueue(tab{t, ctx}, s.Relay, "Digit3", motes.Game, motesLevel, func(in motes.Input) bool { return in == motes.Input{Thrust: 255} })
	})
	t.Run("Ledges ends on the checksum of a native player", func(t *testing.T) {
		playFromTheQueue(tab{t, ctx}, s.Relay, "Digit4", ledges.Game, fmt.Sprint(matchSeconds), func(in ledges.Input) bool { return in == ledges.Input{Right: true} })
	})
	t.Run("direct play", func(t *testing.T) {
		if !isolated {
			t.Skip("WebRTC is tested only in Linux's network namespaces")
		}
		at := relay.DirectConfig{Address: s.Relay}
		t.Run("the browser takes over from a host who leaves", func(t *testing.T) { outliveTheHost(tab{t, ctx}, at) })
		t.Run("the queue pairs two players", func(t *testing.T) { queueDirectly(tab{t, ctx}, at) })
	})
	t.Run("mistakes are told in plain words", func(t *testing.T) { pasteMistakes(tab{t, ctx}) })
	t.Run("work survives the menu, a paste and a reload", func(t *testing.T) { keepWork(tab{t, ctx}, s.url) })
	t.Run("a large file can be read back", func(t *testing.T) { listLargeFile(tab{t, ctx}, s.url) })
	t.Run("touch alone plays everything", func(t *testing.T) { playByTouch(tab{t, ctx}, s.Relay) })
	t.Run("full storage is admitted", func(t *testing.T) { fillStorage(tab{t, ctx}, s.url) })
	t.Run("refused storage and clipboard are admitted", func(t *testing.T) { refuseEverything(tab{t, ctx}, s.url) })
}

func (t tab) allowClipboard() {
	_, err := chromedp.Call(t.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	t.must(err)
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err = chromedp.CallBrowser(t.ctx, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted,
		})
		t.must(err)
	}
}

func (t tab) setClipboard(text string) {
	_, err := chromedp.Run(t.ctx, chromedp.Evaluate[bool](
		fmt.Sprintf("navigator.clipboard.writeText(%q).then(() => true)", text), chromedp.EvalAwaitPromise))
	t.must(err)
}

func (t tab) paste(text string) {
	t.setClipboard(text)
	t.press("ControlLeft", "KeyV")
}

func pasteSolution(t tab) {
	t.allowClipboard()
	t.paste("try this: " + t.storedSolution("delivery"))
	if said := t.await("Solved in"); !strings.Contains(said, "to the last bit") {
		t.Error(said)
	}
}
