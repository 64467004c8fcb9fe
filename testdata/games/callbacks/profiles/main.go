// Command profiles starts a game whose callback has captured a name, and then one whose callback has captured the Setup.
package main

import (
	"fmt"

	"github.com/lockstep/lockstep"
)

type world struct{ name, none func() string }

var game = lockstep.Game[world, bool]{Name: "profiles", New: newWorld, Step: func(*world, *lockstep.Tick[bool]) {}}

func newWorld(s lockstep.Setup) (*world, error) {
	if s.Seed == 1 {
		return &world{name: func() string { return string(s.Profile(0)) }}, nil
	}
	name := string(s.Profile(0))
	return &world{name: func() string { return name }, none: func() string { return "" }}, nil
}

func main() {
	for seed := range uint64(2) {
		_, err := lockstep.NewSim(game, lockstep.Setup{Seed: seed, Profiles: [][]byte{[]byte("ada")}})
		fmt.Println(seed, err)
	}
}
