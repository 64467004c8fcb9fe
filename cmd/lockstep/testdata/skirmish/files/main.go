// Command files writes a desync file, and a replay with network figures.
package main

import (
	"errors"
	"log"
	"os"
	"time"

	skirmish "example.com/game"
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	if err := errors.Join(write("match.desync", "order"), write("online.replay", "")); err != nil {
		log.Fatal(err)
	}
}

func write(name, level string) error {
	setup := lockstep.Setup{Players: 2, Level: []byte(level)}
	a, b := must(lockstep.NewSim(skirmish.Game, setup)), must(lockstep.NewSim(skirmish.Game, setup))
	header := must(replay.HeaderOf(a))
	w := must(replay.NewWriter(must(os.Create(name)), header, replay.Start{Checksum: a.Checksum()}))
	for tick := int64(1); tick <= 120; tick++ {
		figures := replay.Network{Tick: tick, Ping: time.Duration(40+tick) * time.Millisecond, Rollback: int(tick % 7), Stalled: tick == 50, Missed: tick == 80}
		if level == "" {
			must(0, w.WriteNetwork(figures))
		}
		must(0, errors.Join(a.Step(), b.Step()))
		must(0, w.WriteTick(lockstep.Frame[[]byte]{}, a.Checksum()))
	}
	for level != "" && a.Checksum() == b.Checksum() { // the two orders may be the same by chance
		must(0, b.Reset())
		for b.Tick() < a.Tick() {
			must(0, b.Step())
		}
	}
	if level != "" {
		must(0, w.WriteDesync(&replay.Desync{Tick: a.Tick(), Sides: []replay.Side{
			{Players: lockstep.SlotsOf(0), Checksum: a.Checksum(), Build: header.Build, State: a.Capture()},
			{Players: lockstep.SlotsOf(1), Checksum: b.Checksum(), Build: header.Build, State: b.Capture()},
		}}))
	}
	return w.Finish(nil)
}
