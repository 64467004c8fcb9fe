package lockstep

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// Setup is all that a match starts from.
type Setup struct {
	Seed     uint64
	Players  int // slots, fixed for the match: 1 to MaxPlayers; 0 means 1
	Level    []byte
	TickRate int   // filled in from the Game
	Headless bool  `lockstep:"-"` // local to this machine; must not change the state
	Vacant   Slots // where nobody sits at tick 0
}

// Rand returns a new generator for the stream with this name. Keep it in the state.
// Streams are independent, so one more draw for sparks never changes the loot.
func (s Setup) Rand(name string) *rand.Rand {
	// Stored matches depend on this derivation.
	key := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, s.Seed), name...))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:8]), binary.LittleEndian.Uint64(key[8:16])))
}
