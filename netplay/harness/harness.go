// Package harness is the entry point of the players that lockstep nettest builds around a game.
// It is public only because they are in the game's module. Do not call it yourself.
package harness

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/bot"
)

// Serve plays the match that the command has asked for, and returns the status to exit with.
func Serve[S, I any](game lockstep.Game[S, I]) int { return bot.Serve(game) }
