// Written by lockstep check --write-rules, which adds to this file and removes nothing.

package rules

import "github.com/lockstep/lockstep/state"

// registeredTypes lets another process load the types that this game keeps in interfaces. Give it to the Game:
//
//	Rules: registeredTypes,
//
// or, beside other rules:
//
//	Rules: slices.Concat(registeredTypes, []state.Rule{...}),
var registeredTypes = []state.Rule{
	state.Register[flight]("rules.flight"),
	state.Register[look]("rules.look"),
}
