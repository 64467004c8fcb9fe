package main

import (
	"errors"
	"io"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// match is a game that is played on this machine alone, and recorded.
type match[S, I any] struct {
	clock[S]
	sim      *lockstep.Sim[S, I]
	recorder *replay.Recorder[S, I]
	file     io.WriteCloser
}

func newMatch[S, I any](a *app, game lockstep.Game[S, I], setup lockstep.Setup, v view[S]) (*match[S, I], error) {
	sim, err := lockstep.NewSim(game, setup)
	if err != nil {
		return nil, err
	}
	return recordFrom(a, sim, v)
}

func recordFrom[S, I any](a *app, sim *lockstep.Sim[S, I], v view[S]) (m *match[S, I], err error) {
	m = &match[S, I]{sim: sim}
	if m.clock, err = newClock(sim.Setup().TickRate, v, sim.State()); err != nil {
		return nil, err
	}
	m.file = a.store.record(stampedName(sim.Game().Name, replayEnding))
	m.recorder, err = replay.NewRecorder(m.file, sim, replay.Config{})
	a.failed("This game is not being recorded.", err)
	return m, nil
}

// play runs the ticks that are due.
func (m *match[S, I]) play(a *app, inputs func() []I) {
	step := m.sim.Step
	if m.recorder != nil {
		step = m.recorder.Step
	}
	m.update(func() *S {
		if a.failed("The game has stopped.", step(inputs()...)) {
			m.SetPaused(true)
		}
		return m.sim.State()
	})
	showEffects(m.view, m.sim.Effects(nil))
}

func (m *match[S, I]) draw(c *canvas) { m.clock.draw(c, m.sim.State()) }

func (m *match[S, I]) leave(a *app) {
	if m.recorder != nil {
		a.failed("The replay could not be finished.", errors.Join(m.recorder.Close(), m.file.Close()))
		m.recorder = nil
	}
}
