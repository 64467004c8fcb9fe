package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// Each reader prints what it finds, in words of its own, since the library's may change.
var readers = map[string]func([]byte) error{"replay": readReplay, "save": readSave, "solution": readSolution, "desync": readDesync}

func printVerdict(v *replay.Verdict, err error) error {
	if err != nil {
		return err
	}
	if !v.OK() || len(v.Unchecked) > 0 {
		return errors.New(v.String())
	}
	fmt.Printf("verified: tick %d, checksum %016x, outcome %q\n", v.Tick, v.Checksum, v.Outcome.Result)
	return nil
}

func printSetup(name, version string, s lockstep.Setup) {
	fmt.Printf("%s %s: seed %d, %d players, level %q, rate %d\n", name, version, s.Seed, s.Players, s.Level, s.TickRate)
}

func openVerified(data []byte) (*replay.File, error) {
	file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	printSetup(file.Game, file.Version, file.Setup)
	fmt.Printf("made by %s on %s/%s, claims %t\n", file.Build.Go, file.Build.OS, file.Build.Arch, file.Claim != nil)
	return file, printVerdict(replay.Verify(context.Background(), game, file, replay.VerifyConfig{}))
}

func readReplay(data []byte) error {
	file, err := openVerified(data)
	if err != nil {
		return err
	}
	for frame, err := range file.Frames() {
		if err != nil {
			return err
		}
		if frame.Joined|frame.Left|frame.Missed != 0 {
			fmt.Printf("joined %b, left %b, missed %b\n", uint64(frame.Joined), uint64(frame.Left), uint64(frame.Missed))
		}
	}
	player, err := replay.NewPlayer(game, file, replay.PlayConfig{})
	if err != nil {
		return err
	}
	if err := player.SeekTo(file.LastTick - 10); err != nil {
		return err
	}
	fmt.Printf("after a seek: checksum %016x\n", player.Sim().Checksum())
	return nil
}

func readSave(data []byte) error {
	sim, err := lockstep.NewSim(game, setup)
	if err != nil {
		return err
	}
	if err := sim.Unmarshal(data); err != nil {
		return err
	}
	fmt.Printf("loaded: tick %d, present %b, checksum %016x\n", sim.Tick(), uint64(sim.Present()), sim.Checksum())
	if err := playScript(sim, matchTicks, sim.StepFrame); err != nil {
		return err
	}
	fmt.Printf("played on: checksum %016x\n", sim.Checksum())
	return nil
}

func readSolution(text []byte) error {
	var s replay.Solution
	if err := s.UnmarshalText(text); err != nil {
		return err
	}
	printSetup(s.Game, s.Version, s.Setup)
	return printVerdict(replay.VerifySolution(context.Background(), game, s, replay.VerifyConfig{}))
}

func readDesync(data []byte) error {
	file, err := openVerified(data)
	if err != nil {
		return err
	}
	d := file.Desync
	if d == nil || d.Tick != faultTick || len(d.Sides) != 2 || d.Sides[0].State == nil || d.Sides[1].State == nil {
		return fmt.Errorf("want two states at tick %d, and the file has %+v", faultTick, d)
	}
	for _, side := range d.Sides {
		fmt.Printf("players %b on %s: checksum %016x\n", uint64(side.Players), side.Build.Arch, side.Checksum)
	}
	diff := d.Sides[0].State.Diff(d.Sides[1].State, 5)
	if len(diff.Differences) != 1 {
		return fmt.Errorf("want one difference between the sides, and they have:\n%v", diff)
	}
	fmt.Println(diff.Differences[0].Path, diff.Differences[0].A, diff.Differences[0].B)
	return nil
}
