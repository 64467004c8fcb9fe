package report

// Check is the name of a check. A comparison with another build has that build's name.
type Check string

// The checks that run on one machine.
const (
	Twin         Check = "twin"
	Process      Check = "process"
	Rollback     Check = "rollback"
	SaveLoad     Check = "saveload"
	Presentation Check = "presentation"
)

// Seats stands for the missed input, the leave and the join that every check plays. It is only ever listed as skipped.
const Seats Check = "seats"

// The checks of a flag or of another command.
const (
	Outside   Check = "outside"
	Invariant Check = "invariant"
	Explore   Check = "explore"
	Corpus    Check = "corpus"
	Cover     Check = "cover"
	Vet       Check = "vet"
	Verify    Check = "verify"
	Upgrade   Check = "upgrade"
	Dump      Check = "dump"
	Diff      Check = "diff"
	Record    Check = "record"
	Bench     Check = "bench"
	Inspect   Check = "inspect"
	Nettest   Check = "nettest"
	Handshake Check = "handshake"
	Desync    Check = "desync"
	Replay    Check = "replay"
)

// Local lists the checks that every run includes, in the order in which they are shown.
var Local = []Check{Twin, Process, Rollback, SaveLoad, Presentation}

// Hook is the name of one of a game's functions.
type Hook string

// The hooks.
const (
	New           Hook = "New"
	Step          Hook = "Step"
	Loaded        Hook = "Loaded"
	Restored      Hook = "Restored"
	Draw          Hook = "Draw"
	Outcome       Hook = "Outcome"
	Bot           Hook = "Bot"
	Predict       Hook = "Predict"
	InvariantHook Hook = "Invariant"
	Progress      Hook = "Progress"
)

// Headless is the culprit, in place of a hook, when Setup.Headless changes the state.
const Headless Hook = "Headless"
