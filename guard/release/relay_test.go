package release

import (
	"crypto/rand"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

type server struct {
	*rig.Process
	WebSocket, QUIC, NATS string
}

func serve(t *testing.T, v version, data string, args ...string) server {
	t.Helper()
	s := server{Process: v.relay(t).With("--http", "127.0.0.1:0", "--nats-listen", "127.0.0.1:0", "--data", data).Start(t, args...)}
	if err := json.Unmarshal([]byte(s.Lines(1)[0]), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

// room starts two players in a new room, one on each transport.
func (s server) room(t *testing.T, creator, guest rig.Program) (a, b *rig.Process) {
	t.Helper()
	a = creator.Start(t, "create", s.WebSocket)
	return a, guest.Start(t, "enter", s.QUIC, a.Lines(1)[0])
}

func TestARoomInTheNewRelayTakesTheReleasesPass(t *testing.T) {
	keys := filepath.Join(t.TempDir(), "keys")
	rig.Write(keys, rand.Text()+rand.Text())
	pass := strings.TrimSpace(release.relay(t).Run(t, "pass", "--pass-keys", keys))
	s := serve(t, tree, t.TempDir(), "--pass-keys", keys)
	eitherWay(t, "creates it", func(t *testing.T, creator, guest rig.Program) {
		a, b := s.room(t, creator.With("-pass", pass, "-rollback"), guest.With("-pass", pass))
		rig.Finish(t, rig.InSync, b, a)
	})
}

func TestAQueueInEitherRelayMatchesBothVersions(t *testing.T) {
	old, now := release.player(t), tree.player(t)
	for _, v := range []version{tree, release} {
		t.Run(string(v), func(t *testing.T) {
			s := serve(t, v, t.TempDir())
			first, second := old, now
			if v == release {
				first, second = now, old // the one who waits sends heartbeats
			}
			waiting := first.Start(t, "queue", s.QUIC)
			waiting.Lines(1)
			rig.Finish(t, rig.InSync, waiting, second.Start(t, "queue", s.WebSocket))
		})
	}
}
