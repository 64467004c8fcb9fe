// Package analyzer is the checker behind lockstep vet, for drivers of golang.org/x/tools/go/analysis.
//
// It reports what can make a game's simulation differ between runs or CPUs, in the code that the game's New, Step
// and Loaded can reach. Diagnostics belong to the package that declares the Game. One for a hazard in another
// package stands at the last call on the way there, and its message starts with the hazard's own position.
//
// The flag -strict adds conversions of floats to signed integers, int overflow and unstable sorts.
package analyzer

import "github.com/lockstep/lockstep/internal/vet"

// Analyzer finds the hazards that can reach a game's state. It needs a driver that supports facts and modules.
var Analyzer = vet.NewAnalyzer()
