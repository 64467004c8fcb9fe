// Package ledges is a platform duel for two players, written to be copied.
//
// Each player is a [physics.Mover], who jumps up through one-way ledges and drops back down, rides a lift and a
// conveyor, and pushes crates. A point is scored by shooting the other, or by crushing them with the buggy, which
// has wheel joints. Shots are physics bullets, so they pass through nothing however fast they go.
//
// All of it is plain data in [World], so it needs no rules to be rolled back or saved.
package ledges

import (
	"fmt"
	"image"
	"image/color"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/physics/picture"
)

// Game is Ledges. Its Setup.Level is empty, or the length of the match in seconds.
var Game = lockstep.Game[World, Input]{
	Name:     "ledges",
	Version:  "2." + strconv.Itoa(physics.Revision),
	TickRate: tickRate,
	New:      newWorld,
	Step:     step,
	Bot:      bot,
	Draw:     draw,
	Outcome:  outcome,
}

const (
	tickRate       = 60
	dt             = 1.0 / tickRate
	defaultSeconds = 180
	maxSeconds     = 24 * 60 * 60
)

// Input is the buttons that a player holds.
type Input struct {
	Left, Right bool
	Jump, Down  bool // Down drops through a ledge
	Fire        bool
	Use         bool // gets into the buggy, or out
}

func (in Input) direction() float32 {
	switch {
	case in.Left && !in.Right:
		return -1
	case in.Right && !in.Left:
		return 1
	}
	return 0
}

// World is the whole state of a match.
type World struct {
	Physics physics.World
	Players [2]Player
	Shots   []Shot
	Buggy   Buggy
	Lift    physics.BodyID

	TicksLeft int32
}

func newWorld(setup lockstep.Setup) (*World, error) {
	if setup.Players > len(World{}.Players) {
		return nil, fmt.Errorf("ledges is for 2 players, and the match has %d", setup.Players)
	}
	seconds := defaultSeconds
	if text := strings.TrimSpace(string(setup.Level)); text != "" {
		var err error
		if seconds, err = strconv.Atoi(text); err != nil || seconds < 1 || seconds > maxSeconds {
			return nil, fmt.Errorf("the level is %.20q, and must be a number of seconds from 1 to %d", text, maxSeconds)
		}
	}
	w := &World{TicksLeft: int32(seconds * tickRate)}
	w.buildArena()
	w.buildBuggy()
	for slot := range w.Players {
		w.addPlayer(slot)
	}
	return w, nil
}

// step goes on working after the match is over; only the scores stand still.
func step(w *World, t *lockstep.Tick[Input]) {
	var inputs [2]Input
	copy(inputs[:], t.Inputs)
	w.runLift()
	w.drive(inputs)
	check(w.Physics.Step(dt))
	w.resolveShots()
	for slot, in := range inputs {
		w.play(slot, in)
	}
	w.TicksLeft = max(0, w.TicksLeft-1)
}

// Winner returns the slot of the player who is ahead, or Nobody.
func (w *World) Winner() int {
	switch a, b := w.Players[0].Score, w.Players[1].Score; {
	case a > b:
		return 0
	case b > a:
		return 1
	}
	return Nobody
}

// Nobody is the slot of no player.
const Nobody = -1

func outcome(w *World) (result string, over bool) {
	a, b := w.Players[0].Score, w.Players[1].Score
	if winner := w.Winner(); winner != Nobody {
		return fmt.Sprintf("player %d wins by %d to %d", winner+1, max(a, b), min(a, b)), w.TicksLeft == 0
	}
	return fmt.Sprintf("a draw at %d each", a), w.TicksLeft == 0
}

// Colours are the players'.
var Colours = [2]color.NRGBA{{80, 180, 255, 255}, {255, 130, 90, 255}}

func draw(w *World) image.Image {
	canvas := picture.New(&w.Physics, picture.View{Width: 680, Height: 400, Center: at(0, Height/2), PixelsPerMetre: 20})
	for slot := range w.Players {
		canvas.Paint(Colours[slot], []physics.Vec2{w.Players[slot].Position}, halfWidth)
	}
	return canvas.Image
}

// check is for calls whose arguments this package controls.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func at(x, y float32) physics.Vec2 { return physics.Vec2{X: x, Y: y} }
