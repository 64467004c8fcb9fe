package main

import (
	"fmt"
	"time"

	"github.com/lockstep/lockstep/netplay/relay"
)

type ticket = relay.Ticket[world, input]

// create prints the room's code.
func create(address string) error {
	t, err := relay.Create(game, config(), address)
	if err != nil {
		return err
	}
	return await(t, t.Code)
}

func enter(address, code string) error {
	t, err := relay.Join(game, config(), address, code)
	if err != nil {
		return err
	}
	return await(t, func() string { return "" })
}

// queue prints a line once it has waited long enough to send the relay a heartbeat.
func queue(address string) error {
	t, err := relay.Queue(game, config(), address, "guard")
	if err != nil {
		return err
	}
	began := time.Now()
	return await(t, func() string {
		if time.Since(began) < 2*time.Second {
			return ""
		}
		return "waiting"
	})
}

// await polls until the match starts, and plays it. Meanwhile it prints the first news that is not empty.
func await(t *ticket, news func() string) error {
	for told := false; ; time.Sleep(frameTime) {
		if s, err := t.Poll(time.Now()); s != nil || err != nil {
			return play(s, err)
		}
		if line := news(); !told && line != "" {
			fmt.Println(line)
			told = true
		}
	}
}
