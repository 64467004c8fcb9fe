package motes

// Effects are told apart by content, so these say who and never where. With a position in it, a rollback
// that moved a mote by a hair would withdraw its sound and play it again.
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
