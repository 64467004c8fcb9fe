// Package harness is the entry point of the program that lockstep inspect builds around a game.
// It is public only because that program is in the game's module. Do not call it yourself.
package harness

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/inspect"
)

// Serve does the work that the command has asked for, and returns the status to exit with.
func Serve[S, I any](game lockstep.Game[S, I]) int { return inspect.Serve(game) }

// SetEngine gives the loop that must run before an *ebiten.Image can be read. It calls started on every frame.
// The result lets a variable's initialiser make the call, before any init function serves.
func SetEngine(run func(started func()) error) bool {
	inspect.SetEngine(run)
	return true
}
