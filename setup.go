package lockstep

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/lockstep/lockstep/internal/seats"
)

// Setup is all that a match starts from.
type Setup struct {
	Seed     uint64
	Players  int // slots, fixed for the match: 1 to MaxPlayers; 0 means 1
	Level    []byte
	TickRate int   // filled in from the Game
	Headless bool  `lockstep:"-"` // local to this machine; must not change the state
	Vacant   Slots // where nobody sits at tick 0

	// Profiles has the players' profiles by slot, with none for a vacant slot. It may be nil or short, so read it with
	// [Setup.Profile]. It is not saved as part of a state: one that keeps its Setup must set Profiles to nil there,
	// or NewSim refuses it.
	Profiles [][]byte `lockstep:"-"`
}

// clone is for handing a setup to a game, which may keep the level or a profile in its state, and change it.
func (s Setup) clone() Setup {
	s.Level, s.Profiles = slices.Clone(s.Level), seats.CopyProfiles(s.Players, s.Profiles)
	return s
}

// Rand returns a new generator for the stream with this name. Keep it in the state.
// Streams are independent, so one more draw for sparks never changes the loot.
func (s Setup) Rand(name string) *rand.Rand {
	// Stored matches depend on this derivation.
	key := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, s.Seed), name...))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:8]), binary.LittleEndian.Uint64(key[8:16])))
}
