package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const hostileGame = `package game

import (
	"image"
	"image/color"
	"math/rand"

	"github.com/lockstep/lockstep"
)

type world struct {
	names map[string]string
	drift []int
}

var Game = lockstep.Game[world, bool]{
	Name: "</title><script>document.write('ran'+'!')</script>",
	New:  func(lockstep.Setup) (*world, error) { return &world{names: map[string]string{}}, nil },
	Step: func(w *world, t *lockstep.Tick[bool]) {
		if t.Number > 2 {
			w.drift = append(w.drift, rand.Intn(1<<30)) // </pre><iframe></iframe>
			w.names["<video>"] = "<audio>" + string(rune('a'+w.drift[0]%20000))
		}
	},
	Draw: func(w *world) image.Image {
		picture := image.NewGray(image.Rect(0, 0, 64, 64))
		for _, n := range w.drift {
			picture.Set(n%64, n/64%64, color.Gray{uint8(1 + n/4096%255)})
		}
		return picture
	},
}
`

func TestReportOpensInABrowserWithTheGamesTextAsText(t *testing.T) {
	need(t, "chromium")
	t.Parallel()
	dir := userModule(t, map[string]string{"game.go": hostileGame})
	output(t, dir, 1, "why", ".", "--ticks", "40", "--report", "bug.html")
	browser := exec.CommandContext(t.Context(), "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir="+t.TempDir(), "--dump-dom", filepath.Join(dir, "bug.html"))
	out, err := browser.Output()
	if err != nil {
		t.Fatal(err)
	}
	dom := string(out)
	contains(t, dom, "global-rand, confirmed by experiment", `class="line blamed"`, "&lt;iframe&gt;", `["&lt;video&gt;"]`, "&lt;audio&gt;",
		`<image href="data:image/png;base64,`, "<rect ", "From 2 values to 39 in 37 ticks", "<polyline ")
	for _, unwanted := range []string{"<script", "<iframe", "<video", "<audio", "ran!", "http:", "https:"} {
		if strings.Contains(dom, unwanted) {
			t.Errorf("the page has %s", unwanted)
		}
	}
}

func TestCheckAndDiffWriteReportsToo(t *testing.T) {
	t.Parallel()
	dir := userModule(t, map[string]string{"game.go": hostileGame})
	if stdout, _ := output(t, dir, 1, "check", ".", "--ticks", "9", "--report", "check.html", "--json"); strings.Contains(stdout, "illustration") {
		t.Error("the pictures are in the JSON")
	}
	output(t, dir, 0, "record", ".", "--ticks", "9", "-o", "a.replay")
	output(t, dir, 1, "diff", ".", "a.replay", "a.replay", "--report", "diff.html")
	for _, name := range []string{"check.html", "diff.html"} {
		html, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		contains(t, string(html), "drift[0]", "Both worlds", "<polyline ")
	}
	_, stderr := output(t, dir, 2, "check", ".", "--report", "game.go")
	contains(t, stderr, "does not end in .html")
}
