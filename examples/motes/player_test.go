package motes

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
)

func TestAnyInputConservesMassAndMomentum(t *testing.T) {
	m := newMatch(t, 1, 1, "")
	for range 10_000 {
		before := Mote{Vel: m.randomInDisc(30), Mass: leastMass + m.dice.Int32N(1e7)}
		after := before
		shot, _ := after.eject(mash(nil, 0, m.dice).push(before.Vel))
		if after.Mass+shot.Mass != before.Mass || !(momentum(after, shot).Dist(momentum(before)) < 1e-4) {
			t.Fatalf("%+v became %+v and %+v", before, after, shot)
		}
	}
}

func TestSteerGoesThatWayAndBrakeStops(t *testing.T) {
	for degrees := range 360 {
		want := direction(float64(degrees) * math.Pi / 180)
		m := Mote{Mass: startMass}
		for range 3 {
			m.eject(Steer(want.Scale(50), 200).push(m.Vel))
		}
		if m.Vel.Normalize().Dist(want) > 1e-4 {
			t.Fatalf("steered along %v, went along %v", want, m.Vel)
		}
		for range 4 {
			m.eject(Input{Brake: 255}.push(m.Vel))
		}
		if m.Vel.Len() >= 1 {
			t.Fatalf("still moving at %v after braking", m.Vel)
		}
	}
	for _, nowhere := range []dmath.Vec2{{}, {X: math.NaN()}} {
		if got := Steer(nowhere, 255); got != (Input{}) {
			t.Errorf("Steer(%v) = %+v", nowhere, got)
		}
	}
}

func TestJoinsAndLeaves(t *testing.T) {
	if w, err := Game.New(lockstep.Setup{Players: 3, Vacant: lockstep.SlotsOf(1)}); err != nil || w.Seated != lockstep.SlotsOf(0, 2) {
		t.Fatalf("a vacant slot was seated, or: %v", err)
	}
	m := newMatch(t, 1, 2, "")
	m.play(defaultRate, idle)
	first, second := m.mote(0), m.mote(1)

	m.tick.Present, m.tick.Left = lockstep.SlotsOf(1), lockstep.SlotsOf(0, 1) // slot 1 changes hands
	m.play(1, idle)
	if first.Owner != Wild || second.Owner != Wild || m.mote(0) != nil || m.mote(1) == nil || m.bestScore() != 0 {
		t.Fatalf("after leaving: motes %+v and %+v, players %+v", first, second, m.Players)
	}
	m.tick.Present = lockstep.SlotsOf(0, 1)
	m.play(1, idle)
	if mote := m.mote(0); mote == nil || mote.Mass != startMass {
		t.Errorf("the newcomer's mote is %+v", mote)
	}
}

func TestAbsorbedPlayerComesBack(t *testing.T) {
	m := newMatch(t, 1, 2, "")
	m.mote(0).Pos, m.mote(0).Mass = m.mote(1).Pos, startMass/2
	m.play(respawnSeconds*defaultRate, idle)
	if m.mote(0) != nil {
		t.Fatal("the player was not absorbed, or came back early")
	}
	if m.play(1, idle); m.mote(0) == nil {
		t.Error("the player did not come back")
	}
}

func TestWastedPlayerLeavesAWildSpeck(t *testing.T) {
	m := newMatch(t, 1, 1, "")
	speck := m.mote(0)
	speck.Mass = fatalMass
	m.play(1, func(*World, int, *rand.Rand) Input { return Input{Thrust: 255} })
	if m.mote(0) != nil || speck.Owner != Wild || speck.Mass == 0 {
		t.Errorf("the player has %+v and left %+v", m.mote(0), speck)
	}
}

func TestOutcomeComesAtTheEndAndStands(t *testing.T) {
	for want, arrange := range map[string]func(*match){
		"player 1 wins with 15 points":      func(m *match) { m.mote(1).Mass += startMass / 2 },
		"players [0 1] draw with 10 points": func(*match) {},
		"nobody scored":                     func(m *match) { m.tick.Present = 0 },
	} {
		m := newMatch(t, 1, 2, `{"seconds": 1}`)
		arrange(m)
		m.play(defaultRate-1, idle)
		if result, over := Game.Outcome(m.World); over {
			t.Errorf("over a tick early: %s", result)
		}
		for _, ticks := range []int{1, 200} {
			m.play(ticks, idle)
			if result, over := Game.Outcome(m.World); result != want || !over {
				t.Errorf("tick %d: outcome = %q, %v, want %q", m.Tick, result, over, want)
			}
			m.tick.Present = lockstep.SlotsOf(0)
		}
	}
}

func TestBotBeatsIdlersAndButtonMashers(t *testing.T) {
	var scores [3]int64
	for seed := range uint64(2) {
		m := newMatch(t, seed, 6, "")
		m.play(180*defaultRate, bot, idle, mash)
		for slot, p := range m.Players {
			scores[slot%3] += p.Score
		}
	}
	if scores[0] < 2*max(scores[1], scores[2]) {
		t.Errorf("bots, idlers and mashers scored %v; want the bots to have double", scores)
	}
}
