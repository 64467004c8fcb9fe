// Package lockstep describes a game's simulation and steps it.
//
// A [Game] names the state, the input and the two functions that make and advance the state.
// A [Sim] runs one match of it, and can checksum, save and restore that match with no more code from the game.
package lockstep

import (
	"image"
	"io/fs"
	"math/rand/v2"

	"github.com/lockstep/lockstep/state"
)

// Game describes a simulation with state S and per-player input I.
// I is any value that package state can encode.
type Game[S, I any] struct {
	Name     string
	Version  string // changes whenever Step's results change
	TickRate int    // ticks per second; 0 means 60

	// New makes the state at tick 0.
	New func(Setup) (*S, error)
	// Step advances the state by one tick.
	Step func(*S, *Tick[I])

	// The rest is optional.

	Rules    []state.Rule                           // exceptions to how S and I are compared and saved
	Assets   fs.FS                                  // data that the rules read
	Bot      func(s *S, player int, r *rand.Rand) I // default: seeded random inputs
	Predict  func(last I) I                         // guesses an input that has not arrived; default: repeat it
	Loaded   func(*S, Setup) error                  // rebuilds skipped fields after a load
	Restored func(*S)                               // drops caches outside the state, after a restore or a load, and before Loaded
	Draw     func(*S) image.Image                   // for reports, and to check that drawing changes nothing
	Outcome  func(*S) (result string, over bool)    // how the match ended

	// Invariant says what is wrong with a state that must never occur. The checks call it after New and after every tick.
	Invariant func(*S) error
	// Progress helps lockstep explore. It calls hint with each of its measures, such as "level", where more is further.
	Progress func(s *S, hint func(name string, value int))

	// Migrate turns on the loading of saves from other versions: see [state.Schema.Migrate]. It runs on the loaded state,
	// before Restored and Loaded, if the save has another Version or layout. It must leave skipped fields to Loaded:
	// they are the live Sim's, and a load that fails does not put them back.
	Migrate func(s *S, old *state.Old, setup Setup) error
	// OldInputs reads the replays of each earlier Version whose input type was not I.
	OldInputs map[string]OldInput[I]

	// Sealed makes NewSim refuse a build that is not sealed, and the lockstep command seal without being asked.
	Sealed bool
}
