// Command player is one machine of package webrtc's tests, natively or in a page. The test steers it over HTTP.
//
//	player ROLE CONTROL ADDRESS
//
// ADDRESS is the relay's, or for pasted texts its STUN server's.
package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/transport/transporttest"
	"github.com/lockstep/lockstep/netplay/webrtc"
)

type tally struct{ Sum uint64 }

var game = lockstep.Game[tally, uint8]{
	Name: "tally", Version: "1",
	New: func(lockstep.Setup) (*tally, error) { return new(tally), nil },
	Step: func(s *tally, t *lockstep.Tick[uint8]) {
		for _, in := range t.Inputs {
			s.Sum = s.Sum*31 + uint64(in)
		}
	},
}

var config = netplay.Config{Policy: netplay.Policy{Mode: netplay.Rollback, Ticks: 120}}

func main() {
	defer func() {
		if fault := recover(); fault != nil {
			say(fmt.Sprint("failed ", fault))
		}
	}()
	direct, stun := relay.DirectConfig{Address: os.Args[3]}, signalling.Server{URL: os.Args[3]}
	switch os.Args[1] {
	case "host":
		answerer := listed(direct)
		say(answerer.Code())
		host(webrtc.Listen(answerer))
	case "guest":
		join(webrtc.NewDialer(must(relay.NewCaller(direct, hear()))))
	case "paste-host":
		answerer := signalling.NewPasteAnswerer(stun)
		listener := webrtc.Listen(answerer)
		check(answerer.Paste(hear()))
		until(func() bool { return answerer.Reply() != "" })
		say(answerer.Reply())
		host(listener)
	case "paste-guest":
		caller := signalling.NewPasteCaller(stun)
		dialer := webrtc.NewDialer(caller)
		dialer.Prepare()
		until(func() bool { return caller.Request() != "" })
		say(caller.Request())
		check(caller.Paste(hear()))
		until(func() bool { return must(dialer.Path()) != webrtc.NoPath })
		join(dialer)
	case "conformance":
		check(transporttest.Check(transporttest.Transport{Open: func() (transport.Listener, transport.Dialer, error) {
			answerer := listed(direct)
			return webrtc.Listen(answerer), webrtc.NewDialer(must(relay.NewCaller(direct, answerer.Code()))), nil
		}}))
		say("conforms")
	}
}

func listed(direct relay.DirectConfig) *relay.Answerer {
	answerer := must(relay.NewAnswerer(direct))
	until(func() bool { return must(answerer.Listed()) })
	return answerer
}

func host(listener *webrtc.Listener) {
	play(must(netplay.Host(game, config, listener)), func() webrtc.Path { return append(listener.Paths(), webrtc.NoPath)[0] })
}

func join(dialer *webrtc.Dialer) {
	began, up := time.Now(), false
	play(must(netplay.Join(game, config, dialer)), func() webrtc.Path {
		path, _ := dialer.Path() // the session reports it
		if !up && path != webrtc.NoPath {
			up = true
			fmt.Println("connected in", time.Since(began).Round(time.Millisecond))
		}
		return path
	})
}

// play says the last path and the final state.
func play(session *netplay.Session[tally, uint8], current func() webrtc.Path) {
	var err error
	var path webrtc.Path
	until(func() bool {
		if now := current(); now != webrtc.NoPath {
			path = now
		}
		err = session.Update(time.Now(), func(int) uint8 { return uint8(time.Now().UnixMilli()) })
		return err != nil
	})
	if !errors.Is(err, netplay.ErrFinished) {
		check(err)
	}
	sum := session.Sim().State().Sum
	check(session.Close())
	say(fmt.Sprintf("%v %x", path, sum))
}

func until(done func() bool) {
	for !done() {
		time.Sleep(4 * time.Millisecond)
	}
}

func say(text string) {
	check(must(http.Post(os.Args[2]+"/say", "text/plain", strings.NewReader(text))).Body.Close())
}

func hear() string {
	response := must(http.Get(os.Args[2] + "/hear"))
	defer response.Body.Close() //nolint:errcheck // it is only read
	return string(must(io.ReadAll(response.Body)))
}

func check(err error) {
	if errors.Is(err, webrtc.ErrNoPath) {
		panic(fmt.Sprint("ErrNoPath: ", err))
	}
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
