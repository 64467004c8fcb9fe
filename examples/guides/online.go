package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep/examples/guides/rules"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
)

type online struct {
	window
	lobby *netplay.Lobby[rules.World, rules.Input]
}

func enter(address, code string) (*netplay.Lobby[rules.World, rules.Input], error) {
	config := netplay.LobbyConfig{Ready: true, AutoStart: true}
	config.Policy = netplay.Policy{Mode: netplay.Rollback, Deadline: 250 * time.Millisecond, Recover: true}
	config.RecordMatch = func(int) (io.WriteCloser, error) { return os.CreateTemp("", "match-*.replay") }
	if code == "" {
		return relay.CreateLobby(rules.Game, config, address)
	}
	return relay.JoinLobby(rules.Game, config, address, code)
}

func (o *online) Update() error {
	err := o.lobby.Update(time.Now(), readInput)
	for _, event := range o.lobby.Events(nil) {
		switch e := event.(type) {
		case netplay.Admitted:
			fmt.Println("the room's code is", o.lobby.Room())
		case netplay.MatchEnded:
			log.Println("the match has ended:", e.Err)
		}
	}
	if session := o.lobby.Session(); session != nil {
		play(session.Effects(nil))
		keepDesyncs(session.Events(nil))
	}
	return err
}

func (o *online) Draw(screen *ebiten.Image) {
	if session := o.lobby.Session(); session != nil && session.Sim() != nil {
		session.Sim().State().Draw(screen)
	}
}

func keepDesyncs(events []netplay.Event) {
	for _, event := range events {
		if file, ok := event.(netplay.DesyncFile); ok {
			name := fmt.Sprintf("desync-%d.replay", time.Now().UnixMilli())
			if err := os.WriteFile(name, file.Data, 0o600); err != nil {
				log.Println("the desync file is lost:", err)
			}
		}
	}
}
