// Command longmatch plays a match that starts with one player, and lasts long enough for others to come and go.
// It prints what happens, for a test to act on. It may use only the release's API.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/netplay/websocket"
)

const frameTime = time.Second / 120

type session = netplay.Session[world, input]

func main() {
	log.SetFlags(0)
	config := netplay.Config{Setup: lockstep.Setup{Seed: 7, Players: 2}, Policy: netplay.Policy{Quorum: 1, Ticks: 1080}}
	flag.BoolVar(&config.Spectate, "spectate", false, "take no seat")
	// JSON can name fields that only the tree's Policy has.
	flag.Func("policy", "fields of the Policy, as `JSON`", func(text string) error {
		d := json.NewDecoder(strings.NewReader(text))
		d.DisallowUnknownFields()
		return d.Decode(&config.Policy)
	})
	flag.Parse()
	time.AfterFunc(time.Minute, func() { log.Fatal("gave up after a minute") })
	s, err := open(config, flag.Arg(0), flag.Arg(1), flag.Arg(2))
	if err == nil {
		err = play(s)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// open prints the invite or the room's code, if this player opens the match.
func open(config netplay.Config, command, address, code string) (*session, error) {
	switch command {
	case "host":
		listener, err := websocket.Listen(websocket.Config{}) // on loopback
		if err != nil {
			return nil, err
		}
		fmt.Println(listener.Invite(""))
		return netplay.Host(game, config, listener)
	case "join":
		dialer, err := websocket.NewDialer(address)
		if err != nil {
			return nil, err
		}
		return netplay.Join(game, config, dialer)
	case "create":
		t, err := relay.Create(game, config, address)
		s, err := await(t, err)
		if err == nil {
			fmt.Println(t.Code())
		}
		return s, err
	case "enter":
		return await(relay.Join(game, config, address, code))
	}
	return nil, errors.New("usage: longmatch [flags] host | join INVITE | create RELAY | enter RELAY CODE")
}

func await(t *relay.Ticket[world, input], err error) (s *session, _ error) {
	for ; s == nil && err == nil; time.Sleep(frameTime) {
		s, err = t.Poll(time.Now())
	}
	return s, err
}

func play(s *session) (err error) {
	var turn int16
	for mark := int64(60); err == nil; time.Sleep(frameTime) {
		err = s.Update(time.Now(), func(int) input {
			turn++
			return input{Move: turn}
		})
		for _, event := range s.Events(nil) {
			switch event := event.(type) {
			case netplay.Started:
				fmt.Println("started at", event.Tick)
			case netplay.Joined:
				fmt.Printf("joined %b\n", uint64(event.Slots))
			case netplay.Resumed:
				fmt.Println("resumed")
			case netplay.Desync:
				return fmt.Errorf("a desync at tick %d", event.Tick)
			}
		}
		for ; s.Sim() != nil && mark <= s.Sim().Tick(); mark += 60 {
			fmt.Printf("tick %d at %d\n", mark, time.Now().UnixNano())
		}
	}
	if !errors.Is(err, netplay.ErrFinished) {
		return errors.Join(err, s.Close())
	}
	fmt.Printf("finished: tick %d, present %b, checksum %016x\n", s.Sim().Tick(), uint64(s.Sim().Present()), s.Sim().Checksum())
	return s.Close()
}
