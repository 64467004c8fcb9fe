package main

import (
	"bytes"
	"errors"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

var setup = lockstep.Setup{Seed: 7, Players: 2, Level: []byte("meadow")}

var writers = map[string]func() ([]byte, error){"replay": writeReplay, "save": writeSave, "solution": writeSolution}

// playScript steps up to a tick. The second player leaves for a while, and once misses a deadline.
func playScript(sim *lockstep.Sim[world, input], until int64, step func(lockstep.Frame[input]) error) error {
	second := lockstep.SlotsOf(1)
	events := map[int64]lockstep.Frame[input]{30: {Missed: second}, 80: {Left: second}, 110: {Joined: second}}
	for tick := sim.Tick() + 1; tick <= until; tick++ {
		frame := events[tick]
		frame.Inputs = []input{scripted(0, tick), scripted(1, tick)}
		if err := step(frame); err != nil {
			return err
		}
	}
	return nil
}

func writeReplay() ([]byte, error) {
	sim, err := lockstep.NewSim(game, setup)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	recorder, err := replay.NewRecorder(&file, sim, replay.Config{KeyframeEvery: time.Second})
	if err != nil {
		return nil, err
	}
	err = errors.Join(playScript(sim, matchTicks, recorder.StepFrame), recorder.Close())
	return file.Bytes(), err
}

func writeSave() ([]byte, error) {
	sim, err := lockstep.NewSim(game, setup)
	if err != nil {
		return nil, err
	}
	if err := playScript(sim, matchTicks/2, sim.StepFrame); err != nil {
		return nil, err
	}
	return sim.Marshal()
}

func writeSolution() ([]byte, error) {
	solution, err := replay.NewSolution(game, setup, matchTicks)
	if err != nil {
		return nil, err
	}
	return solution.MarshalText()
}
