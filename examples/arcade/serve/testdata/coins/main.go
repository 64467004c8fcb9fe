// Coins plays the careless game as a bot, with no window. With an invite it joins, and with none it hosts.
// It prints what happens, and at the end seeks in its replay.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/arcade/tutorial/careless"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/websocket"
	"github.com/lockstep/lockstep/replay"
)

// The match has a keyframe at tick 600.
const ticks, sought = 960, 650

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal("failed: ", err)
	}
	return value
}

func connect(config netplay.Config) (*netplay.Session[careless.World, careless.Input], error) {
	if len(os.Args) > 1 {
		return netplay.Join(careless.Game, config, must(websocket.NewDialer(os.Args[1])))
	}
	listener := must(websocket.Listen(websocket.Config{Origins: []string{"127.0.0.1:*"}}))
	fmt.Println(listener.Invite(""))
	return netplay.Host(careless.Game, config, listener)
}

func main() {
	var recording bytes.Buffer
	session := must(connect(netplay.Config{
		Setup:  lockstep.Setup{Players: 3},
		Policy: netplay.Policy{Mode: netplay.Rollback, Quorum: 2, Ticks: ticks},
		Delay:  netplay.NoDelay, Record: &recording,
	}))
	var err error
	for announced := false; err == nil; time.Sleep(time.Second / 60) {
		// This is the front end, so its draws are not the match's.
		err = session.Update(time.Now(), func(int) careless.Input { return careless.Input{Left: rand.IntN(3) == 0} })
		for _, event := range session.Events(nil) {
			if started, ok := event.(netplay.Started); ok {
				fmt.Println("started at tick", started.Tick)
			}
		}
		if !announced && session.Stats().Verified >= 150 { // a shorter match is run again, and needs no snapshot
			announced = true
			fmt.Println("under way")
		}
	}
	if !errors.Is(err, netplay.ErrFinished) {
		must(0, err)
	}
	checksum, score := session.Sim().Checksum(), session.Sim().State().Ships[0].Score+session.Sim().State().Ships[1].Score
	rollbacks := session.Stats().Rollbacks
	must(0, session.Close())
	fmt.Printf("ended on %016x with score %d after %d rollbacks; %s\n", checksum, score, rollbacks, seek(recording.Bytes()))
}

// seek compares a jump in a replay with playing up to the same tick, and counts the steps that the jump takes.
func seek(recording []byte) string {
	game, steps := careless.Game, 0
	game.Step = func(w *careless.World, t *lockstep.Tick[careless.Input]) { steps++; careless.Game.Step(w, t) }
	file := must(replay.NewFile(bytes.NewReader(recording), int64(len(recording))))
	played, jumped := must(replay.NewPlayer(careless.Game, file, replay.PlayConfig{})), must(replay.NewPlayer(game, file, replay.PlayConfig{}))
	for played.Sim().Tick() < sought {
		must(0, played.Step())
	}
	must(0, jumped.SeekTo(sought))
	if played.Mismatch() != nil || jumped.Mismatch() != nil || played.Sim().Checksum() != jumped.Sim().Checksum() {
		return "the seek went wrong"
	}
	return fmt.Sprintf("the seek took %d steps", steps)
}
