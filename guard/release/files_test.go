package release

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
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

// withFigures puts a chunk of network figures before each chunk of ticks, as docs/replay-format.md describes them.
func withFigures(plain []byte) []byte {
	const preamble, head, check = 10, 6, 4
	out := bytes.Clone(plain[:preamble])
	put := func(chunk []byte) {
		crc := crc32.Update(binary.LittleEndian.Uint32(out[len(out)-check:]), crc32.MakeTable(crc32.Castagnoli), chunk)
		out = binary.LittleEndian.AppendUint32(append(out, chunk...), crc)
	}
	for rest := plain[preamble:]; len(rest) > 0; {
		size := head + int(binary.LittleEndian.Uint32(rest[1:]))
		if rest[0] == 'T' {
			put([]byte{'n', 7, 0, 0, 0, ^byte('n' ^ 7), 1, 0, 1, 48, 0, 0, 0})
		}
		put(rest[:size])
		rest = rest[size+check:]
	}
	return out
}

func TestTheReleaseOpensAReplayWithNetworkFigures(t *testing.T) {
	old, now, path := release.player(t), tree.player(t), filepath.Join(t.TempDir(), "replay")
	now.Run(t, "write", "replay", path)
	data := withFigures(rig.Must(os.ReadFile(path)))
	var ping time.Duration
	for figures, err := range rig.Must(replay.NewFile(bytes.NewReader(data), int64(len(data)))).Network() {
		ping = rig.Must(figures, err).Ping
	}
	if ping != 48*time.Millisecond {
		t.Fatalf("the tree reads a ping of %v", ping)
	}
	rig.Write(path, string(data))
	rig.ReadAlike(t, now, old, "replay", path)
}
