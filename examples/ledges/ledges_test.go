package ledges_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/check"
	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/physics"
)

type match struct {
	*testing.T
	*ledges.World
}

// newMatch puts the players down, and waits for their shields to run out.
func newMatch(t *testing.T, first, second physics.Vec2) match {
	w, err := ledges.Game.New(lockstep.Setup{Players: 2})
	if err != nil {
		t.Fatal(err)
	}
	w.Players[0].Position, w.Players[1].Position = first, second
	m := match{t, w}
	m.hold(ledges.Input{}, 100)
	return m
}

// hold is the first player's input.
func (m match) hold(in ledges.Input, ticks int) {
	for range ticks {
		ledges.Game.Step(m.World, &lockstep.Tick[ledges.Input]{Inputs: []ledges.Input{in, {}}})
	}
}

func (m match) wantFeetAt(height float64) {
	m.Helper()
	if p := m.Players[0]; !p.Ground.Hit || math.Abs(float64(p.Position.Y-p.HalfHeight)-height) > 0.02 {
		m.Errorf("the player is at %v, want standing at %v", p.Position, height)
	}
}

func TestAPlayerJumpsThroughALedgeAndDropsBack(t *testing.T) {
	m := newMatch(t, physics.Vec2{X: -14, Y: 1}, physics.Vec2{X: 14, Y: 1})
	m.wantFeetAt(0)
	m.hold(ledges.Input{Jump: true}, 1)
	m.hold(ledges.Input{}, 60)
	m.wantFeetAt(2.92)
	m.hold(ledges.Input{Down: true}, 60)
	m.wantFeetAt(0)
}

func TestAShotScoresUnlessACrateIsInTheWay(t *testing.T) {
	for x, want := range map[float32]int32{-13: 1, -10.6: 0} { // the crate is at -11.5
		m := newMatch(t, physics.Vec2{X: -15, Y: 4}, physics.Vec2{X: x, Y: 4})
		m.hold(ledges.Input{Fire: true}, 1)
		m.hold(ledges.Input{}, 5)
		if got := m.Players[0].Score; got != want || len(m.Shots) != 0 {
			t.Errorf("with the target at %v, the score is %d and %d shots fly on; want %d", x, got, len(m.Shots), want)
		}
	}
}

func TestTheBuggyCrushesAPlayerAgainstTheWall(t *testing.T) {
	m := newMatch(t, physics.Vec2{X: -1.9, Y: 1}, physics.Vec2{X: 14, Y: 1})
	m.hold(ledges.Input{Use: true}, 1)
	m.hold(ledges.Input{Right: true}, 180)
	if m.Buggy.Driver != 0 || m.Players[0].Position.X < 13 || m.Players[0].Score != 1 {
		t.Errorf("the driver is %d, and the first player is %+v", m.Buggy.Driver, m.Players[0])
	}
}

func TestBadSetupsAreRefused(t *testing.T) {
	for want, setup := range map[string]lockstep.Setup{"2 players": {Players: 3}, "seconds": {Level: []byte("soon")}} {
		if _, err := lockstep.NewSim(ledges.Game, setup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one about %s", err, want)
		}
	}
}

func TestItPassesTheChecks(t *testing.T) { check.Run(t, ledges.Game) }

func TestTwoMachinesAgreeUnderRollback(t *testing.T) {
	network := memnet.New(1)
	host, hostErr := netplay.Host(ledges.Game, netplay.Config{Policy: netplay.Policy{Mode: netplay.Rollback, Ticks: 3600}}, network)
	guest, err := netplay.Join(ledges.Game, netplay.Config{}, network.Link(memnet.Conditions{RTT: 150 * time.Millisecond, Loss: 0.05}))
	err = errors.Join(hostErr, err)
	dice, driven := rand.New(rand.NewPCG(1, 1)), false
	for err == nil {
		now := network.Advance(time.Second / 60)
		_ = guest.Update(now, func(slot int) ledges.Input { return guest.Sim().Bot(slot, dice) }) // it finishes before the host does
		err = host.Update(now, func(slot int) ledges.Input { return host.Sim().Bot(slot, dice) })
		driven = driven || host.Sim() != nil && host.Sim().State().Buggy.Driver != ledges.Nobody
	}
	if !errors.Is(err, netplay.ErrFinished) || host.Sim().Checksum() != guest.Sim().Checksum() {
		t.Fatalf("the match ends with %v, and the checksums %x and %x", err, host.Sim().Checksum(), guest.Sim().Checksum())
	}
	players := host.Sim().State().Players
	if rollbacks := guest.Stats().Rollbacks; rollbacks < 100 || !driven || min(players[0].Score, players[1].Score) == 0 {
		t.Errorf("the match shows little: %d rollbacks, scores of %d and %d, and driven is %v", rollbacks, players[0].Score, players[1].Score, driven)
	}
	if err := errors.Join(guest.Close(), host.Close()); err != nil {
		t.Error(err)
	}
}
