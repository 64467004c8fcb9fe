package release

import (
	"path/filepath"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

func TestTheReleasesFilesOpen(t *testing.T) {
	old, now := release.player(t), tree.player(t)
	for _, kind := range []string{"replay", "save", "solution"} {
		t.Run(kind, func(t *testing.T) { rig.Exchange(t, old, now, kind) })
	}
	t.Run("desync", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "desync")
		rig.Match(t, old.With("-desync", file), old.With("-faulty"), "websocket", rig.Recovered)
		rig.ReadAlike(t, old, now, "desync", file)
	})
}
