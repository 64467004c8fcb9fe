package main

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// tabsPage shows what the program prints, and counts the beats of a timer to show whether it is throttled.
const tabsPage = `<!doctype html><pre id="status"></pre><script src="wasm_exec.js"></script><script>
console.log = line => { document.getElementById("status").textContent += line + "\n" };
var progress = {}, beats = 0, updates = 0;
setInterval(() => beats++, 16);
const go = new Go();
WebAssembly.instantiateStreaming(fetch("tabs.wasm"), go.importObject).then(loaded => go.run(loaded.instance));
</script>`

// window is a real window of Chromium, since a headless page is never hidden.
type window struct {
	ctx        context.Context
	url, relay string
}

// relayTimeout is how long the window's relay lets a player be silent.
const relayTimeout = 5 * time.Second

// openWindow's tabs run testdata/tabs.
func openWindow(t *testing.T) window {
	s := &site{scratch: t.TempDir()}
	wasm, relay := filepath.Join(s.scratch, "tabs.wasm"), filepath.Join(s.scratch, "relay.exe")
	run(t, []string{"GOOS=js", "GOARCH=wasm"}, "go", "build", "-o", wasm, "./testdata/tabs")
	run(t, nil, "go", "-C", "../../..", "build", "-o", relay, "./cmd/lockstep-relay")
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("strict") {
			w.Header().Set("Content-Security-Policy", "worker-src 'none'")
		}
		_, _ = w.Write([]byte(tabsPage))
	})
	mux.Handle("/tabs.wasm", http.FileServer(http.Dir(s.scratch)))
	mux.Handle("/wasm_exec.js", http.FileServer(http.Dir(filepath.Join(run(t, nil, "go", "env", "GOROOT"), "lib", "wasm"))))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Cleanup(s.close)
	if err := s.startRelay(relay, server.Listener.Addr().(*net.TCPAddr).Port, "--player-timeout", relayTimeout.String()); err != nil {
		t.Fatal(err)
	}
	return window{startWindow(t, chromedp.DisableGPU), server.URL, s.Relay}
}

func startWindow(t *testing.T, options ...chromedp.ExecAllocatorOption) context.Context {
	ctx := startBrowser(t, append(options, chromedp.Env("DISPLAY="+startDisplay(t)), chromedp.Flag("headless", false), chromedp.Flag("ozone-platform", "x11"),
		chromedp.WindowSize(500, 300),
		chromedp.Flag("disable-background-timer-throttling", false), chromedp.Flag("disable-backgrounding-occluded-windows", false),
		chromedp.Flag("disable-renderer-backgrounding", false),
		// Timers drop to one a minute after a second, and not after five minutes.
		chromedp.Flag("enable-features", "IntensiveWakeUpThrottling:grace_period_seconds/1"))...)
	tab{t, ctx}.must(chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	return ctx
}

// startDisplay starts an X server on a free display, and returns that. It has only an abstract socket, since a file would
// clash with those of servers outside the test's network namespace.
func startDisplay(t *testing.T) string {
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-screen", "0", "640x480x24")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatalf("%v; install xvfb", err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it by then
	lines := bufio.NewScanner(out)
	if !lines.Scan() {
		t.Fatal("Xvfb did not start")
	}
	return ":" + lines.Text()
}

// open opens a tab in front of the others. It lasts until close is called or the test ends.
func (w window) open(t *testing.T, query string) (opened tab, closeTab func()) {
	ctx, closeTab := chromedp.NewContext(w.ctx, chromedp.WithNewWindow(false))
	t.Cleanup(closeTab)
	opened = tab{t, ctx}
	opened.must(chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	opened.addScript(countFrames)
	opened.must(chromedp.Do(ctx, chromedp.Navigate(w.url+"/?"+query)))
	opened.show()
	return opened, closeTab
}

func (t tab) show() {
	_, err := chromedp.Call(t.ctx, cdpage.BringToFront, cdp.Empty{})
	t.must(err)
}

func evaluate[T any](t tab, expression string) T {
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](expression))
	t.must(err)
	return value
}
