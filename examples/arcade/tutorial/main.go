// Tutorial is the game of docs/tutorial.md: alone and recorded, or against another machine.
package main

import (
	"errors"
	"flag"
	"fmt"
	"image/color"
	"log"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/arcade/tutorial/rules"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/replay"
)

type window struct {
	update func() error
	sim    func() *lockstep.Sim[rules.World, rules.Input]
}

func (w window) Update() error            { return w.update() }
func (window) Layout(int, int) (int, int) { return rules.Width, rules.Height }

func (w window) Draw(screen *ebiten.Image) {
	if w.sim() == nil {
		ebitenutil.DebugPrint(screen, "Waiting for the other player")
		return
	}
	world := w.sim().State()
	for _, c := range world.Coins {
		vector.FillCircle(screen, float32(c.X), float32(c.Y), 3, color.RGBA{255, 210, 60, 255}, true)
	}
	for _, s := range world.Ships {
		vector.FillCircle(screen, float32(s.X), float32(s.Y), 7, color.White, true)
		ebitenutil.DebugPrintAt(screen, fmt.Sprint(s.Score), int(s.X)+9, int(s.Y)-8)
	}
}

func readKeys() rules.Input {
	return rules.Input{Left: ebiten.IsKeyPressed(ebiten.KeyLeft), Right: ebiten.IsKeyPressed(ebiten.KeyRight)}
}

func playAlone(file *os.File) error {
	sim, err := lockstep.NewSim(rules.Game, lockstep.Setup{Seed: 7})
	if err != nil {
		return err
	}
	recorder, err := replay.NewRecorder(file, sim, replay.Config{})
	if err != nil {
		return err
	}
	err = ebiten.RunGame(window{
		update: func() error { return recorder.Step(readKeys()) },
		sim:    func() *lockstep.Sim[rules.World, rules.Input] { return sim },
	})
	return errors.Join(err, recorder.Close())
}

func connect(invite string, config netplay.Config) (*netplay.Session[rules.World, rules.Input], error) {
	if invite != "" {
		dialer, err := quic.NewDialer(invite, nil)
		if err != nil {
			return nil, err
		}
		return netplay.Join(rules.Game, config, dialer)
	}
	listener, err := quic.Listen(quic.Config{})
	if err != nil {
		return nil, err
	}
	fmt.Println("--join", listener.Invite(""))
	return netplay.Host(rules.Game, config, listener)
}

func playTogether(invite string, file *os.File) error {
	session, err := connect(invite, netplay.Config{Policy: netplay.Policy{Mode: netplay.Rollback}, Record: file})
	if err != nil {
		return err
	}
	err = ebiten.RunGame(window{
		update: func() error { return session.Update(time.Now(), func(int) rules.Input { return readKeys() }) },
		sim:    session.Sim,
	})
	return errors.Join(err, session.Close())
}

func main() {
	host := flag.Bool("host", false, "wait for another player")
	invite := flag.String("join", "", "the `invite` that the host has printed")
	record := flag.String("record", "coins.replay", "the `file` for the replay")
	flag.Parse()
	file, err := os.Create(*record)
	switch {
	case err != nil:
	case *host || *invite != "":
		err = errors.Join(playTogether(*invite, file), file.Close())
	default:
		err = errors.Join(playAlone(file), file.Close())
	}
	if err != nil {
		log.Fatal(err)
	}
}
