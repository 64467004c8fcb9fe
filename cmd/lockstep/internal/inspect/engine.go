package inspect

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/internal/harness/report"
)

const ebitenPath = "github.com/hajimehoshi/ebiten/v2"

// The library cannot import Ebitengine, so this is added to the harness of a game that does.
const ebitenStartup = `import lockstepEbiten_ %q
import lockstepEngine_ %q

type lockstepWindow_ struct{ started func() }

func (w lockstepWindow_) Update() error            { w.started(); return nil }
func (lockstepWindow_) Draw(*lockstepEbiten_.Image) {}
func (lockstepWindow_) Layout(int, int) (int, int)  { return 1, 1 }

var _ = lockstepEngine_.SetEngine(func(started func()) error {
	lockstepEbiten_.SetWindowSize(1, 1)
	lockstepEbiten_.SetWindowDecorated(false)
	lockstepEbiten_.SetFullscreen(false)
	lockstepEbiten_.SetRunnableOnUnfocused(true)
	%s
	return lockstepEbiten_.RunGame(lockstepWindow_{started})
})
`

// engineStartup returns the source that lets a harness run the game's engine in a hidden window, to read its images.
func engineStartup(inventory build.Inventory) string {
	dir := inventory.Dirs[ebitenPath]
	if dir == "" {
		return ""
	}
	hide := "" // before version 2.10, the window is one pixel
	if source, _ := os.ReadFile(filepath.Join(dir, "window.go")); bytes.Contains(source, []byte("func SetWindowVisible(")) {
		hide = "lockstepEbiten_.SetWindowVisible(false)"
	}
	return fmt.Sprintf(ebitenStartup, ebitenPath, report.Module+"/"+build.InspectHarness, hide)
}
