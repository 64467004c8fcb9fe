package webrtc_test

import (
	"fmt"
	"log"

	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/netplay/webrtc"
)

func ExampleListen() {
	answerer, err := relay.NewAnswerer(relay.DirectConfig{Address: "wss://relay.example.com/play"})
	if err != nil {
		log.Fatal(err)
	}
	session, err := netplay.Host(motes.Game, netplay.Config{}, webrtc.Listen(answerer))
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close() //nolint:errcheck // it records nothing

	// Once a frame, beside session.Update:
	if listed, _ := answerer.Listed(); listed {
		fmt.Println("tell your friends", answerer.Code())
	}
}

func ExampleNewDialer() {
	caller, err := relay.NewCaller(relay.DirectConfig{Address: "wss://relay.example.com/play"}, "7KQ2-M9XD")
	if err != nil {
		log.Fatal(err)
	}
	dialer := webrtc.NewDialer(caller)
	session, err := netplay.Join(motes.Game, netplay.Config{}, dialer)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close() //nolint:errcheck // it records nothing

	// Once a frame, beside session.Update:
	path, _ := dialer.Path()
	fmt.Println("the connection is", path)
}
