package release

import (
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

func TestALockstepMatchOverWebSocket(t *testing.T) {
	eitherWay(t, "hosts", func(t *testing.T, host, guest rig.Program) {
		rig.Match(t, host, guest, "websocket", rig.InSync)
	})
}

// The desync makes states cross the wire in both directions.
func TestARollbackMatchOverQUICRecoversFromADesync(t *testing.T) {
	eitherWay(t, "hosts", func(t *testing.T, host, guest rig.Program) {
		rig.Match(t, host.With("-rollback"), guest.With("-faulty"), "quic", rig.Recovered)
	})
}
