package motes

import "github.com/lockstep/lockstep"

// The effects. Died and Ended would be cruel to get wrong, so they wait until their tick is confirmed.
type (
	// Spawned is emitted when a player gets a mote.
	Spawned struct{ Player uint8 }
	// Ejected is emitted when a player ejects mass.
	Ejected struct{ Player uint8 }
	// Ate is emitted when a player absorbs the last of another mote.
	Ate struct{ Player uint8 }
	// Died is emitted when a player's mote is absorbed, swallowed or used up.
	Died struct{ Player uint8 }
	// Ended is emitted on the match's last tick.
	Ended struct{}
)

// emitOnce makes an effect its own key, so that it is not shown twice when a rollback moves it to another tick.
func emitOnce(t *lockstep.Tick[Input], effect any) { t.EmitKeyed(effect, effect) }
