// Command guides is the front end of the manual's guides. It plays alone, or with --relay in a lobby.
package main

import (
	"errors"
	"flag"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/guides/rules"
)

func main() {
	address := flag.String("relay", "", "the address of a relay, to play online")
	code := flag.String("code", "", "the code of the room to join; without one, a room is opened")
	flag.Parse()
	if err := run(*address, *code); err != nil {
		log.Fatal(err)
	}
}

func run(address, code string) error {
	if address != "" {
		lobby, err := enter(address, code)
		if err != nil {
			return err
		}
		return errors.Join(ebiten.RunGame(&online{lobby: lobby}), lobby.Close())
	}
	sim, err := lockstep.NewSim(rules.Game, lockstep.Setup{Seed: 7, Players: 1})
	if err != nil {
		return err
	}
	return ebiten.RunGame(&alone{sim: sim})
}

type window struct{}

func (window) Layout(int, int) (int, int) { return rules.Size, rules.Size }

func readInput(int) rules.Input { return rules.Input{Fire: ebiten.IsKeyPressed(ebiten.KeySpace)} }

// play stands where a game would start its sounds.
func play(effects []lockstep.Effect) {
	for _, e := range effects {
		if burst, ok := e.Value.(rules.Burst); ok && !e.Withdrawn {
			log.Println("bang at", burst.X)
		}
	}
}
