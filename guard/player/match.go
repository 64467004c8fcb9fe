package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

const frameTime = time.Second / 120

type session = netplay.Session[world, input]

func config() netplay.Config {
	policy := netplay.Policy{Ticks: matchTicks, Recover: true}
	if *rollback {
		policy.Mode = netplay.Rollback
	}
	if *endless {
		policy.Ticks = 0
	}
	return netplay.Config{Setup: setup, Policy: policy, Pass: *pass, Timeout: 30 * time.Second}
}

// host prints the invite. Both listeners are on loopback.
func host(kind string) (err error) {
	var listener interface {
		transport.Listener
		Invite(address string) string
	}
	if kind == "quic" {
		listener, err = quic.Listen(quic.Config{})
	} else {
		listener, err = websocket.Listen(websocket.Config{})
	}
	if err != nil {
		return err
	}
	fmt.Println(listener.Invite(""))
	return play(netplay.Host(game, config(), listener))
}

func join(invite string) (err error) {
	var dialer transport.Dialer
	if strings.HasPrefix(invite, "quic:") {
		dialer, err = quic.NewDialer(invite, nil)
	} else {
		dialer, err = websocket.NewDialer(invite)
	}
	if err != nil {
		return err
	}
	return play(netplay.Join(game, config(), dialer))
}

// play prints one line, which is the same for all players of a match.
func play(s *session, err error) error {
	if err != nil {
		return err
	}
	var turn int64
	desyncs := []int64{}
	for err == nil {
		time.Sleep(frameTime)
		err = s.Update(time.Now(), func(slot int) input {
			turn++
			return scripted(slot, turn)
		})
		for _, event := range s.Events(nil) {
			switch event := event.(type) {
			case netplay.Desync:
				desyncs = append(desyncs, event.Tick)
			case netplay.DesyncFile:
				if err := saveDesync(event.Data); err != nil {
					return err
				}
			}
		}
	}
	if !errors.Is(err, netplay.ErrFinished) {
		return errors.Join(err, s.Close())
	}
	fmt.Printf("finished: tick %d, desyncs %v, present %b, checksum %016x\n", s.Sim().Tick(), desyncs, uint64(s.Sim().Present()), s.Sim().Checksum())
	return s.Close()
}

func saveDesync(data []byte) error {
	if *desyncPath == "" {
		return nil
	}
	return os.WriteFile(*desyncPath, data, 0o600)
}
