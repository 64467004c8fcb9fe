package release

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/guard/internal/rig"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/netplay/websocket"
)

// idle has the name of the long match's game, which is all that a lobby compares at its door.
var idle = lockstep.Game[int, int]{
	Name: "longmatch", Version: "1", TickRate: 120,
	New: func(lockstep.Setup) (*int, error) { return new(int), nil }, Step: func(*int, *lockstep.Tick[int]) {},
}

// untilEnd gives a lobby its frames until it ends, or the test does.
func untilEnd(t *testing.T, lobby *netplay.Lobby[int, int]) (err error) {
	for ; err == nil && t.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
		err = lobby.Update(time.Now(), nil)
	}
	return errors.Join(err, lobby.Close())
}

func TestAReleasedBuildIsToldWhatItIsTooOldFor(t *testing.T) {
	guest := release.longMatch(t)
	listener := rig.Must(websocket.Listen(websocket.Config{}))
	lobby := rig.Must(netplay.HostLobby(idle, netplay.LobbyConfig{}, listener))
	go untilEnd(t, lobby) //nolint:errcheck // it ends with the test
	guest.Start(t, "join", listener.Invite("")).Fails("the host runs a lobby, which this build is too old for")

	opener, enter := mix{opener: tree, policy: `{"Pausing": 1}`}.open(t)
	enter.start(t, guest, enter.address).Fails("allows pauses or bots, which this build is too old for")
	opener.Kill()
}

func TestALobbyIsToldThatAReleasedHostHasNone(t *testing.T) {
	opener, enter := mix{opener: release, policy: lockstepPolicy}.open(t)
	for _, lobby := range []*netplay.Lobby[int, int]{
		rig.Must(netplay.JoinLobby(idle, netplay.LobbyConfig{}, rig.Must(websocket.NewDialer(enter.address)))),
		rig.Must(relay.CreateLobby(idle, netplay.LobbyConfig{}, serve(t, release, t.TempDir()).WebSocket)),
	} {
		if err := untilEnd(t, lobby); !errors.Is(err, netplay.ErrRefused) || !strings.Contains(err.Error(), "has no lobbies") {
			t.Error(err)
		}
	}
	opener.Kill()
}
