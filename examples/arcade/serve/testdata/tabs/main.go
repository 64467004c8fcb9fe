//go:build js

// Tabs is a page that gets its frames from requestAnimationFrame, as an engine does, and prints what happens.
// Its query says what to do.
package main

import (
	"fmt"
	"log"
	"net/url"
	"syscall/js"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
)

// presses counts each player's inputs.
type presses [2]int64

var game = lockstep.Game[presses, bool]{
	Name: "presses",
	New:  func(lockstep.Setup) (*presses, error) { return &presses{}, nil },
	Step: func(p *presses, t *lockstep.Tick[bool]) {
		for slot, pressed := range t.Inputs {
			if pressed {
				p[slot]++
			}
		}
		t.Emit(t.Number)
	},
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal("failed: ", err)
	}
	return value
}

var (
	frames  = make(chan struct{}, 1)
	onFrame = js.FuncOf(func(js.Value, []js.Value) any { frames <- struct{}{}; return nil })
)

func nextFrame() time.Time {
	js.Global().Call("requestAnimationFrame", onFrame)
	<-frames
	return time.Now()
}

func main() {
	query := must(url.Parse(js.Global().Get("location").Get("href").String())).Query()
	address := query.Get("address")
	config := netplay.Config{Policy: netplay.Policy{Mode: netplay.Rollback}}
	if query.Has("play") {
		config.WhenHidden = netplay.KeepPlaying
	}
	switch query.Get("do") {
	case "queue":
		play(must(relay.Queue(game, config, address, "")))
	case "create":
		play(must(relay.Create(game, config, address)))
	case "join":
		play(must(relay.Join(game, config, address, query.Get("code"))))
	case "count":
		must(netplay.Join(game, config, &deafHost{}))
		fmt.Println("joined")
	case "redial":
		redial(address)
	case "flood":
		flood(address)
	}
	select {}
}

func play(ticket *relay.Ticket[presses, bool]) {
	var session *netplay.Session[presses, bool]
	fmt.Println("waiting")
	for code := ""; session == nil; {
		session = must(ticket.Poll(nextFrame()))
		if code != ticket.Code() {
			code = ticket.Code()
			fmt.Println("code", code)
		}
	}
	own := 0
	for slot := range session.Slots().All() {
		own = slot
	}
	mostEffects := 0
	for {
		err := session.Update(nextFrame(), func(int) bool { return true })
		for _, event := range session.Events(nil) {
			fmt.Printf("%T%v\n", event, event)
		}
		if err != nil {
			return
		}
		mostEffects = max(mostEffects, len(session.Effects(nil)))
		state, stats := session.Sim().State(), session.Stats()
		js.Global().Set("progress", map[string]any{"Verified": stats.Verified, "Own": state[own], "Other": state[1-own], "MostEffects": mostEffects})
	}
}
