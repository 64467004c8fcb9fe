package netplay_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

func ExampleLobby() {
	type table struct{ names [2]string }
	game := lockstep.Game[table, int8]{
		Name: "cards",
		New: func(setup lockstep.Setup) (*table, error) {
			return &table{[2]string{string(setup.Profile(0)), string(setup.Profile(1))}}, nil
		},
		Step: func(*table, *lockstep.Tick[int8]) {},
	}

	network := memnet.New(1)
	config := netplay.LobbyConfig{Profile: []byte("Ann"), Ready: true, AutoStart: true}
	config.Policy.Ticks = 60
	ann, err := netplay.HostLobby(game, config, network)
	if err != nil {
		log.Fatal(err)
	}
	bo, err := netplay.JoinLobby(game, netplay.LobbyConfig{Profile: []byte("Bo")}, network.Link(memnet.Conditions{RTT: 100 * time.Millisecond}))
	if err != nil {
		log.Fatal(err)
	}

	for over := false; !over && err == nil; {
		now := network.Advance(time.Second / 60)
		err = errors.Join(ann.Update(now, nil), bo.Update(now, nil))
		for _, event := range bo.Events(nil) {
			switch e := event.(type) {
			case netplay.Admitted:
				err = errors.Join(err, bo.Send([]byte("hello")), bo.SetReady(true))
			case netplay.Message:
				from, _ := bo.Member(e.From)
				fmt.Printf("%s: %s\n", from.Profile, e.Data)
			case netplay.MatchEnded:
				fmt.Println(bo.Session().Sim().State().names, errors.Is(e.Err, netplay.ErrFinished))
				over = true
			}
		}
	}
	if err := errors.Join(err, bo.Close(), ann.Close()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Bo: hello
	// [Ann Bo] true
}
