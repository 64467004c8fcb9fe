package replay_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/replay"
)

func Example() {
	sim, err := lockstep.NewSim(motes.Game, lockstep.Setup{Seed: 1, Level: []byte(`{"seconds": 2}`)})
	if err != nil {
		log.Fatal(err)
	}
	var data bytes.Buffer // or a file
	recorder, err := replay.NewRecorder(&data, sim, replay.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for !sim.State().Over() {
		if err := recorder.Step(motes.Input{Thrust: 20}); err != nil {
			log.Fatal(err)
		}
	}
	if err := recorder.Close(); err != nil {
		log.Print("the replay was not saved: ", err)
	}

	file, err := replay.NewFile(bytes.NewReader(data.Bytes()), int64(data.Len())) // or replay.Open
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := replay.Verify(context.Background(), motes.Game, file, replay.VerifyConfig{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Status, "to tick", verdict.Tick)

	player, err := replay.NewPlayer(motes.Game, file, replay.PlayConfig{})
	if err == nil {
		err = player.SeekTo(90)
	}
	fmt.Println(player.Sim().State().Tick, err)
	// Output:
	// verified to tick 120
	// 90 <nil>
}

func ExampleNewCrashRecorder() {
	game := lockstep.Game[int, int]{
		New:  func(lockstep.Setup) (*int, error) { return new(100), nil },
		Step: func(loot *int, t *lockstep.Tick[int]) { *loot /= t.Inputs[0] },
	}
	dir, _ := os.MkdirTemp("", "crashes")
	defer os.RemoveAll(dir) //nolint:errcheck // it is only an example's
	sim, _ := lockstep.NewSim(game, lockstep.Setup{})
	recorder, _ := replay.NewCrashRecorder(dir, sim, replay.CrashConfig{OnCrash: func(path string, _ error) {
		file, _ := replay.Open(path)
		defer file.Close() //nolint:errcheck // it is only read
		fmt.Println("tick", file.Panic.Tick, file.Panic.Message)
	}})
	defer func() {
		if recover() != nil {
			fmt.Println("the last good state is", *sim.State())
		}
	}()
	_, _ = recorder.Step(2), recorder.Step(0)
	// Output:
	// tick 2 runtime error: integer divide by zero
	// the last good state is 50
}

func ExampleSolution() {
	solution, _ := replay.NewSolution(motes.Game, lockstep.Setup{Seed: 1, Level: []byte(`{"seconds": 1}`)}, 600)
	text, _ := solution.MarshalText()

	var pasted replay.Solution
	if err := pasted.UnmarshalText(fmt.Appendf(nil, "beat this: %s :)", text)); err != nil {
		log.Fatal(err)
	}
	verdict, _ := replay.VerifySolution(context.Background(), motes.Game, pasted, replay.VerifyConfig{})
	fmt.Println(verdict.OK(), verdict.Tick)
	// Output: true 60
}
