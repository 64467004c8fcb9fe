// Command recorded is a shipped game that records itself. Its state holds interfaces and generic types.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

type worker interface{ work() int }

type miner struct{ skill int }

func (m miner) work() int { return m.skill }

type crew[W worker] struct{ members []W }

func (c *crew[W]) work() (sum int) {
	for _, member := range c.members {
		sum += member.work()
	}
	return sum
}

type world struct {
	workers []worker
	gold    int
}

type hire struct{ skill int }

// fault is planted by the tests. It shows at tick 77, and only after a secret order that no bot gives.
var fault = os.Getenv("LOCKSTEP_TEST_FAULT") //lockstep:allow environment it stands for an edit to the source

const secretSkill = 777

var calls int

var game = lockstep.Game[world, []any]{
	Name:  "recorded",
	Rules: []state.Rule{state.Register[hire]("hire")},
	New:   func(lockstep.Setup) (*world, error) { return &world{workers: []worker{miner{1}, &crew[miner]{}}}, nil },
	Step:  step,
	Outcome: func(w *world) (string, bool) {
		return fmt.Sprint(w.gold, " gold"), w.gold > 1000
	},
}

func step(w *world, t *lockstep.Tick[[]any]) {
	c, planted := w.workers[1].(*crew[miner]), ""
	for _, order := range t.Inputs[0] {
		if h, ok := order.(hire); ok {
			if c.members = append(c.members, miner(h)); h.skill == secretSkill {
				planted = fault
			}
		}
	}
	effort := 1.5
	switch calls++; planted {
	case "probe":
		effort = 2.5
	case "gold":
		w.gold++
	case "global":
		w.gold += calls
	case "panic":
		w.workers[2].work()
	case "exit":
		os.Exit(3)
	}
	probe.Value(t.Probes, "effort", effort)
	for _, each := range w.workers {
		w.gold += each.work()
	}
}

// main plays 700 ticks into the file that its argument names, or into a crash file if that is a directory.
func main() {
	sim, err := lockstep.NewSim(game, lockstep.Setup{Seed: 5, Players: 2, Vacant: lockstep.SlotsOf(1)})
	if err != nil {
		log.Fatal(err)
	}
	recorder, err := newRecorder(os.Args[1], sim)
	for err == nil && sim.Tick() < 700 {
		err = recorder.Step(map[int64][]any{10: {hire{2}, hire{3}}, 77: {hire{secretSkill}}}[sim.Tick()+1])
	}
	if err != nil {
		log.Fatal(err)
	}
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}
}

func newRecorder(path string, sim *lockstep.Sim[world, []any]) (*replay.Recorder[world, []any], error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return replay.NewCrashRecorder(path, sim, replay.CrashConfig{})
	}
	options := replay.Config{Checksums: replay.AllChecksums}
	if probe.Enabled {
		options.Probes = replay.FullProbes
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return replay.NewRecorder(file, sim, options)
}
