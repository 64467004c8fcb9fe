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

func Example() {
	type rope struct{ position int }
	tugOfWar := lockstep.Game[rope, int8]{
		Name: "tug of war",
		New:  func(lockstep.Setup) (*rope, error) { return &rope{}, nil },
		Step: func(r *rope, t *lockstep.Tick[int8]) { r.position += int(t.Inputs[0]) - int(t.Inputs[1]) },
	}
	pull := func(slot int) int8 { return int8(3 - slot) }

	// A real game takes its listener and dialer from package quic or websocket, and the time from time.Now.
	network := memnet.New(1)
	host, err := netplay.Host(tugOfWar, netplay.Config{Policy: netplay.Policy{Mode: netplay.Rollback, Ticks: 120}}, network)
	if err != nil {
		log.Fatal(err)
	}
	guest, err := netplay.Join(tugOfWar, netplay.Config{}, network.Link(memnet.Conditions{RTT: 100 * time.Millisecond, Loss: 0.1}))
	if err != nil {
		log.Fatal(err)
	}

	for err == nil {
		now := network.Advance(time.Second / 60)
		_ = guest.Update(now, pull) // it finishes before the host does
		err = host.Update(now, pull)
	}
	fmt.Println(errors.Is(err, netplay.ErrFinished), host.Sim().State().position, guest.Sim().State().position)
	if err := errors.Join(guest.Close(), host.Close()); err != nil {
		log.Fatal(err)
	}
	// Output: true 120 120
}
