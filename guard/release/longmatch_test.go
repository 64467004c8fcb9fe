package release

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

// Policies. Only the tree knows the fields of the last three.
const (
	lockstepPolicy    = `{}`
	rollbackPolicy    = `{"Mode": 1, "Deadline": 200000000}`
	lockstepAdditions = `{"SendEvery": 3, "SpectatorDelay": 1000000000, "Reconnect": 20000000000}`
	rollbackAdditions = `{"Mode": 1, "SendEvery": 2, "SpectatorDelay": 1000000000, "Reconnect": 20000000000}`
	shortReconnect    = `{"Reconnect": 1000000000}`
)

// mix is who takes part in a match. Without a relay, the opener is the host.
type mix struct {
	relay, opener, guest, spectator version
	policy                          string
}

func TestLateJoinsAndReconnectsWithoutARelay(t *testing.T) {
	playAll(t, comeAndGo,
		mix{"", release, tree, tree, lockstepPolicy},
		mix{"", release, tree, tree, rollbackPolicy},
		mix{"", tree, release, release, lockstepPolicy},
		mix{"", tree, release, release, lockstepAdditions},
		mix{"", tree, release, release, rollbackAdditions},
	)
}

func TestLateJoinsAndReconnectsOnTheNewRelay(t *testing.T) {
	playAll(t, comeAndGo,
		mix{tree, release, release, release, lockstepPolicy},
		mix{tree, release, tree, tree, rollbackPolicy},
		mix{tree, tree, release, tree, lockstepAdditions},
		mix{tree, tree, tree, release, rollbackAdditions},
	)
}

// That relay passes over the additions to a policy.
func TestLateJoinsAndReconnectsOnTheReleasesRelay(t *testing.T) {
	playAll(t, comeAndGo,
		mix{release, tree, tree, tree, rollbackAdditions},
		mix{release, release, tree, tree, lockstepPolicy},
		mix{release, tree, release, release, lockstepAdditions},
	)
}

// The players give up sooner than the default time-out, so only Reconnect can let these matches finish.
func TestAReleasedGuestWhoCrashesLosesItsSeatAfterReconnect(t *testing.T) {
	playAll(t, func(t *testing.T, m mix) {
		opener, enter := m.open(t)
		guest := enter.start(t, m.guest.longMatch(t), enter.address)
		after(opener, "joined 10")
		guest.Kill()
		finishAlike(t, "1", opener)
	}, mix{"", tree, release, release, shortReconnect}, mix{tree, tree, release, release, shortReconnect})
}

// playAll runs matches side by side, since they mostly wait for their clocks. It builds all their programs first.
func playAll(t *testing.T, play func(*testing.T, mix), mixes ...mix) {
	for _, m := range mixes {
		for _, v := range []version{m.opener, m.guest, m.spectator} {
			v.longMatch(t)
		}
		if m.relay != "" {
			m.relay.relay(t)
		}
	}
	t.Parallel()
	var all sync.WaitGroup
	for _, m := range mixes {
		all.Go(func() { t.Run(fmt.Sprint(m.opener, " opens for ", m.guest), func(t *testing.T) { play(t, m) }) })
	}
	all.Wait()
}

func comeAndGo(t *testing.T, m mix) {
	t.Log("the policy is", m.policy)
	opener, enter := m.open(t)
	after(opener, "tick 420 ") // a shorter match would be run again, as this one is by a delayed spectator
	link := newProxy(t, enter.address)
	guest := enter.start(t, m.guest.longMatch(t), link.address)
	spectator := enter.start(t, m.spectator.longMatch(t).With("-spectate"), enter.address)
	after(guest, "joined 10")
	link.cut()
	after(guest, "resumed")
	delayed := strings.Contains(m.policy, "SpectatorDelay") && m.relay != release
	finishAlike(t, "11", opener, guest, spectator)

	if after(guest, "started at ") == "0" || !delayed && after(spectator, "started at ") == "0" {
		t.Error("the guest or the spectator got no snapshot")
	}
	reached := func(p *rig.Process, tick int) int64 {
		return rig.Must(strconv.ParseInt(after(p, fmt.Sprintf("tick %d at ", tick)), 10, 64))
	}
	if delayed && reached(spectator, 840) < reached(opener, 900) {
		t.Error("the spectator was not even half of its delay behind")
	}
}

// entrance is the way into a match.
type entrance struct{ command, address, code string }

func (e entrance) start(t *testing.T, player rig.Program, address string) *rig.Process {
	return player.Start(t, e.command, address, e.code)
}

func (m mix) open(t *testing.T) (*rig.Process, entrance) {
	player := m.opener.longMatch(t).With("-policy", m.policy)
	if m.relay == "" {
		opener := player.Start(t, "host")
		return opener, entrance{command: "join", address: opener.Lines(1)[0]}
	}
	s := serve(t, m.relay, t.TempDir())
	opener := player.Start(t, "create", s.QUIC)
	return opener, entrance{"enter", s.WebSocket, opener.Lines(1)[0]}
}

// after waits for a line with a prefix, and returns the rest of it.
func after(p *rig.Process, prefix string) string {
	for n := 1; ; n++ {
		if rest, ok := strings.CutPrefix(p.Lines(n)[n-1], prefix); ok {
			return rest
		}
	}
}

func finishAlike(t *testing.T, present string, players ...*rig.Process) {
	t.Helper()
	for _, p := range players {
		p.Exits(0)
		if got, first := after(p, "finished: "), after(players[0], "finished: "); got != first || !strings.HasPrefix(got, "tick 1080, present "+present+",") {
			t.Errorf("want all to end at tick 1080 with slots %s and one checksum, and two end with:\n%s\n%s", present, first, got)
		}
	}
}
