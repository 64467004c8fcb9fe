package release

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
)

func TestTheReleasesRelayRefusesADirectMatchInWords(t *testing.T) {
	t.Parallel()
	s := serve(t, release, t.TempDir())
	_, hosting := rig.Must(relay.NewAnswerer(relay.DirectConfig{Address: s.WebSocket})).Answer(t.Context())
	_, calling := rig.Must(relay.NewCaller(relay.DirectConfig{Address: s.QUIC}, "7KQ2-M9XD")).Call(t.Context())
	for _, err := range []error{hosting, calling} {
		if !errors.Is(err, netplay.ErrRefused) || !strings.Contains(fmt.Sprint(err), "older release") {
			t.Error(err)
		}
	}
}
