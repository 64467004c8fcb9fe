//go:build !wasm

package relay_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/lockstep/lockstep"
	server "github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
)

type rope struct{ position int }

var tugOfWar = lockstep.Game[rope, int8]{
	Name: "tug of war",
	New:  func(lockstep.Setup) (*rope, error) { return &rope{}, nil },
	Step: func(r *rope, t *lockstep.Tick[int8]) { r.position += int(t.Inputs[0]) - int(t.Inputs[1]) },
}

func Example() {
	address, stop := startRelay() // in a game, what lockstep-relay prints
	defer stop()

	results := make(chan error)
	for range 2 {
		go func() { results <- play(address) }()
	}
	fmt.Println(errors.Is(<-results, netplay.ErrFinished), errors.Is(<-results, netplay.ErrFinished))
	// Output: true true
}

// play is one player's loop.
func play(address string) error {
	config := netplay.Config{Policy: netplay.Policy{Mode: netplay.Rollback, Ticks: 30}}
	ticket, err := relay.Queue(tugOfWar, config, address, "casual")
	if err != nil {
		return err
	}
	defer ticket.Cancel()

	var session *netplay.Session[rope, int8]
	for now := range time.Tick(time.Second / 60) {
		if session == nil {
			session, err = ticket.Poll(now) // the player plays alone meanwhile
		} else if err = session.Update(now, func(int) int8 { return 1 }); err != nil {
			err = errors.Join(err, session.Close())
		}
		if err != nil {
			break
		}
	}
	return err
}

func startRelay() (address string, stop func()) {
	config := server.Defaults()
	dir, err := os.MkdirTemp("", "relay")
	if err != nil {
		log.Fatal(err)
	}
	config.HTTP, config.Data = "127.0.0.1:0", dir
	r, err := server.Start(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	return r.Endpoints().WebSocket, func() {
		r.Shutdown(context.Background())
		_ = os.RemoveAll(dir)
	}
}
