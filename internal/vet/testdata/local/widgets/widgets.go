// Package widgets is a part of the front end that does not import the game.
package widgets

import "github.com/lockstep/lockstep/internal/vet/testdata/local/options"

func Faster() { options.Pace++ }
