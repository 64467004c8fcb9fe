package windows

import (
	"path/filepath"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

// There is no match over QUIC, because Wine 8 cannot open Go's UDP sockets.
func TestWindowsAndLinuxShareFilesAndMatches(t *testing.T) {
	source := filepath.Join(rig.Tree, "guard/player")
	windows, linux := forWindows(t, source), forLinux(t, source)
	for name, pair := range map[string][2]rig.Program{"Windows": {windows, linux}, "Linux": {linux, windows}} {
		for _, kind := range []string{"replay", "save", "solution"} {
			t.Run(name+" writes a "+kind, func(t *testing.T) { rig.Exchange(t, pair[0], pair[1], kind) })
		}
		t.Run(name+" hosts", func(t *testing.T) { rig.Match(t, pair[0].With("-rollback"), pair[1], "websocket", rig.InSync) })
	}
}
