// Package toolbox gives the other packages of Lockstep what they need of a state.Schema, with no addition to the public API.
package toolbox

// Box holds tools. A type that embeds it under a private name gains no name that other modules can use.
type Box[Tools any] struct{ tools Tools }

// New returns a Box with the tools in it.
func New[Tools any](tools Tools) Box[Tools] { return Box[Tools]{tools} }

func (b *Box[Tools]) open() Tools { return b.tools }

// Of returns the tools of a *state.Schema. They are the methods of the type tools in that package.
func Of[Tools any](schema interface{ open() Tools }) Tools { return schema.open() }
