package release

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lockstep/lockstep/guard/internal/rig"
	"github.com/lockstep/lockstep/replay"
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

func TestTheReleaseOpensAReplayWithNetworkFigures(t *testing.T) {
	old, now, path := release.player(t), tree.player(t), filepath.Join(t.TempDir(), "replay")
	now.Run(t, "write", "replay", path)
	plain, err := replay.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	var data bytes.Buffer
	plain.Checksums = replay.NoChecksums // only the game could work them out
	w, err := replay.NewWriter(&data, plain.Header, replay.Start{})
	if err != nil {
		t.Fatal(err)
	}
	for frame, problem := range plain.Frames() {
		err = errors.Join(err, problem, w.WriteNetwork(replay.Network{Tick: w.Tick() + 1, Ping: time.Second, Stalled: true}), w.WriteTick(frame, 0))
	}
	if err := errors.Join(err, w.Finish(plain.Claim), plain.Close(), os.WriteFile(path, data.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	rig.ReadAlike(t, now, old, "replay", path)
}
