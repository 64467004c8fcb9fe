// Package harness is the entry point of the program that the lockstep command builds around a game.
// It is public only because that program is in the game's module. Do not call it yourself.
package harness

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore"
	"github.com/lockstep/lockstep/internal/harness/trial"
)

// Serve does the work that the command has asked for, and returns the status to exit with.
func Serve[S, I any](game lockstep.Game[S, I]) int { return trial.Serve(game) }

// Explore is Serve for a build that counts what it runs.
func Explore[S, I any](game lockstep.Game[S, I], tally explore.Tally) int {
	return explore.Serve(game, tally)
}
