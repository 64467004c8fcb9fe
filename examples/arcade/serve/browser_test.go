package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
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
	"github.com/chromedp/chromedp"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/replay"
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
		t.must(errors.Join(err, os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o644)))
	}
}

// frames waits until the game has had a frame, however slowly it is drawn.
func (t tab) frames() {
	_, err := chromedp.Run(t.ctx, chromedp.Evaluate[bool](
		`(async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); return true })()`, chromedp.EvalAwaitPromise))
	t.must(err)
}

func (t tab) key(kind input.DispatchKeyEventType, code string) {
	_, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: code})
	t.must(err)
	t.frames()
}

func (t tab) press(codes ...string) {
	for _, code := range codes {
		t.key(input.DispatchKeyEventTypeKeyDown, code)
	}
	for _, code := range codes {
		t.key(input.DispatchKeyEventTypeKeyUp, code)
	}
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

func openTab(t *testing.T, url, greeting string) tab {
	page := tab{t, startBrowser(t)}
	page.must(chromedp.Do(page.ctx, chromedp.EmulateViewport(960, 540), chromedp.Navigate(url)))
	page.await(greeting)
	return page
}

func TestInABrowser(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("it is slow, and needs Chromium; set CI=true to run it")
	}
	s, err := open(t.Context(), "127.0.0.1:0", matchSeconds)
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	ctx := openTab(t, s.url, "Lockstep Arcade").ctx
	t.Run("a pasted solution solves its level", func(t *testing.T) { pasteSolution(tab{t, ctx}) })
	t.Run("Sand saves", func(t *testing.T) {
		page := tab{t, ctx}
		page.press("Escape")
		page.press("Digit2")
		page.press("KeyS")
		page.await("Saved")
	})
	t.Run("Motes ends on the checksum of a native player", func(t *testing.T) {
		playOnline(tab{t, ctx}, s.Relay, "Digit3", motes.Game, fmt.Sprintf(`{"seconds": %d}`, matchSeconds), func(in motes.Input) bool { return in.Thrust > 0 })
	})
	t.Run("Ledges ends on the checksum of a native player", func(t *testing.T) {
		playOnline(tab{t, ctx}, s.Relay, "Digit4", ledges.Game, fmt.Sprint(matchSeconds), func(in ledges.Input) bool { return in.Right })
	})
}

func pasteSolution(t tab) {
	text, err := os.ReadFile("../../contraptions/solutions/delivery.txt")
	t.must(err)
	_, err = chromedp.Call(t.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	t.must(err)
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err = chromedp.CallBrowser(t.ctx, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted,
		})
		t.must(err)
	}
	_, err = chromedp.Run(t.ctx, chromedp.Evaluate[bool](
		fmt.Sprintf("navigator.clipboard.writeText(%q).then(() => true)", "try this: "+string(text)), chromedp.EvalAwaitPromise))
	t.must(err)
	t.press("ControlLeft", "KeyV")
	if said := t.await("Solved in"); !strings.Contains(said, "to the last bit") {
		t.Error(said)
	}
}

func playOnline[S, I any](t tab, address, menuKey string, game lockstep.Game[S, I], level string, pushing func(I) bool) {
	var recording bytes.Buffer
	type ending struct {
		checksum uint64
		slot     int
		err      error
	}
	ended := make(chan ending, 1)
	go func() {
		checksum, slot, err := playNatively(t.ctx, address, game, level, &recording)
		ended <- ending{checksum, slot, err}
	}()
	t.press("Escape")
	t.press(menuKey)
	t.press("KeyF")
	t.key(input.DispatchKeyEventTypeKeyDown, "ArrowRight")
	t.await("The match has begun")
	t.key(input.DispatchKeyEventTypeKeyUp, "ArrowRight")
	t.must(chromedp.Do(t.ctx, chromedp.MouseEvent(chromedp.MousePressed, 300, 150, chromedp.ButtonLeft)))
	defer func() {
		t.must(chromedp.Do(t.ctx, chromedp.MouseEvent(chromedp.MouseReleased, 300, 150, chromedp.ButtonLeft)))
	}()
	said, native := t.await("checksum"), <-ended
	if t.must(native.err); !strings.Contains(said, fmt.Sprintf("%016x", native.checksum)) {
		t.Errorf("the browser says %q, and the native player has %016x", said, native.checksum)
	}

	// The keys must have reached the other machine, or this would prove little.
	file, err := replay.NewFile(bytes.NewReader(recording.Bytes()), int64(recording.Len()))
	t.must(err)
	player, err := replay.NewPlayer(game, file, replay.PlayConfig{})
	t.must(err)
	pushes := 0
	for player.Step() == nil {
		if pushing(player.Frame().Inputs[1-native.slot]) {
			pushes++
		}
	}
	if pushes == 0 || player.Sim().Tick() != matchSeconds*60 {
		t.Errorf("the browser's player pushed on %d of %d ticks", pushes, player.Sim().Tick())
	}
}

func playNatively[S, I any](
	ctx context.Context, address string, game lockstep.Game[S, I], level string, recording *bytes.Buffer,
) (checksum uint64, slot int, err error) {
	ticket, err := relay.Queue(game, netplay.Config{
		Setup:  lockstep.Setup{Level: []byte(level)},
		Policy: netplay.Policy{Mode: netplay.Rollback, Ticks: matchSeconds * 60, Recover: true},
		Record: recording,
	}, address, "")
	var session *netplay.Session[S, I]
	for dice := rand.New(rand.NewPCG(1, 1)); err == nil; time.Sleep(time.Second / 60) {
		if err = ctx.Err(); err == nil && session == nil {
			session, err = ticket.Poll(time.Now())
		} else if err == nil {
			err = session.Update(time.Now(), func(own int) I { slot = own; return session.Sim().Bot(own, dice) })
		}
	}
	if !errors.Is(err, netplay.ErrFinished) {
		return 0, 0, err
	}
	return session.Sim().Checksum(), slot, session.Close()
}
