package lockstep

import (
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/internal/toolbox"
)

// MaxProfileSize is the most bytes in a profile, which is what a game knows of a player when they sit down,
// such as a name, a character and a team. The bytes are the game's own, and come from that player's machine.
const MaxProfileSize = seats.MaxProfile

// Profile returns the profile of whoever sits in a slot at tick 0. It is nil if they have none, or there is no such slot.
func (s Setup) Profile(slot int) []byte { return profileAt(s.Profiles, slot) }

// Profile returns a copy of the profile of whoever joins a slot on this tick, or nil if there is none.
// Keep what you need of it in the state: once Step has returned, a Tick has no profiles.
func (t *Tick[I]) Profile(slot int) []byte {
	if t.joiners == nil || t.joiners.tick != t.Number {
		return nil
	}
	return seats.CopyProfile(profileAt(t.joiners.profiles, slot))
}

// joiners holds a frame's profiles while its Step runs. A Tick only points here, because snapshots and saves leave
// that field out: a copy that the state has kept must answer alike whether or not it was restored or loaded.
type joiners struct {
	tick     int64
	profiles [][]byte
}

// refuseKeptProfiles catches a state that would lose its profiles in a load. Setup.Profiles cannot be part of a state,
// because that would change the layout of each released one that holds its Setup.
func (s *Sim[S, I]) refuseKeptProfiles(v *S) error {
	if s.setup.Profiles == nil {
		return nil
	}
	field, found := toolbox.Of(s.schema).Find(v, reflect.TypeFor[Setup](), func(kept any) bool { return seats.HasProfiles(kept.(*Setup).Profiles) })
	if !found {
		return nil
	}
	return fmt.Errorf("the state keeps a Setup with its Profiles in %s, where saves and checksums would leave them out; "+
		"copy what you need into fields of your own, and set Profiles to nil in the Setup that you keep", field)
}

func profileAt(profiles [][]byte, slot int) []byte {
	if slot < 0 || slot >= len(profiles) || len(profiles[slot]) == 0 {
		return nil
	}
	return profiles[slot]
}
