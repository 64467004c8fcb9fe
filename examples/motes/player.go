package motes

import (
	"math"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/ordered"
)

const (
	startMass      = 60_000         // a little more than nearly every new wild mote
	fatalMass      = startMass / 12 // below this, a new start is more fun than life as a speck
	spawnMargin    = 60
	respawnSeconds = 3

	shotsPerSecond = 6
	ejectShare     = 50  // a full shot is this fraction of the mote: one fiftieth
	ejectSpeed     = 600 // of the shot, relative to the mote before it
	fullKick       = float64(ejectSpeed) / (ejectShare - 1)
)

// Player is one slot's standing.
type Player struct {
	Mote      ordered.Handle[Mote] // names nothing while the player waits or the slot is empty
	Score     int64
	RespawnAt int64 // the tick on which a player with no mote gets one

	reloadedAt int64
}

func (w *World) seatPlayers(t *lockstep.Tick[Input]) {
	// Left also covers a slot that changed hands within the tick.
	for slot := range (w.Seated & (t.Left | ^t.Present)).All() {
		if m := w.Motes.Get(w.Players[slot].Mote); m != nil {
			m.Owner = Wild
		}
		w.Players[slot] = Player{}
	}
	w.Seated = t.Present
	for slot := range w.Seated.All() {
		if p := &w.Players[slot]; w.Motes.Get(p.Mote) == nil && w.Tick >= p.RespawnAt {
			w.spawnPlayer(slot)
			emitOnce(t, Spawned{Player: uint8(slot)})
		}
	}
}

func (w *World) spawnPlayer(slot int) {
	m := Mote{Mass: startMass, Owner: int32(slot)}
	m.Pos = w.findRoom(m.Radius(), spawnMargin)
	w.Players[slot].Mote = w.condense(m)
}

func (w *World) steerPlayers(t *lockstep.Tick[Input]) {
	for slot := range w.Seated.All() {
		p := &w.Players[slot]
		m := w.Motes.Get(p.Mote)
		if m == nil || w.Tick < p.reloadedAt {
			continue
		}
		if shot, ok := m.eject(t.Inputs[slot].push(m.Vel)); ok {
			w.Motes.Add(shot)
			p.reloadedAt = w.Tick + int64(w.Rate/shotsPerSecond)
			emitOnce(t, Ejected{Player: uint8(slot)})
		}
	}
}

// eject splits a shot off the back of the mote, which gains the momentum that the shot takes away.
func (m *Mote) eject(along dmath.Vec2, effort uint8) (shot Mote, ok bool) {
	mass := int32(int64(m.Mass) * int64(effort) / (ejectShare * math.MaxUint8))
	if mass == 0 {
		return Mote{}, false
	}
	shot = Mote{Vel: m.Vel.AddScaled(along, -ejectSpeed), Mass: mass, Owner: Wild}
	m.Mass -= mass
	m.Vel = m.Vel.AddScaled(along, ejectSpeed*float64(mass)/float64(m.Mass))
	shot.Pos = m.Pos.AddScaled(along, -(m.Radius() + shot.Radius()))
	return shot, true
}
