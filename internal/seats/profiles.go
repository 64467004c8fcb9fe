package seats

import (
	"fmt"
	"slices"
)

// MaxProfile is the most bytes that a profile may have.
const MaxProfile = 1 << 10

// CheckProfiles says what is wrong with a list of profiles by slot, or returns nil. arriving is who sits down with them.
func CheckProfiles[Slots ~uint64](players int, arriving Slots, profiles [][]byte) error {
	if len(profiles) > players {
		return fmt.Errorf("there are %d profiles for %d players; give at most one a slot", len(profiles), players)
	}
	for slot, profile := range profiles {
		switch {
		case len(profile) > MaxProfile:
			return fmt.Errorf("the profile of slot %d has %d bytes, and the most is %d; send the rest as inputs", slot, len(profile), MaxProfile)
		case len(profile) > 0 && arriving>>slot&1 == 0:
			return fmt.Errorf("slot %d has a profile, but nobody sits down there; give it on the tick on which the player joins", slot)
		}
	}
	return nil
}

// HasProfiles reports whether any profile in the list has bytes.
func HasProfiles(profiles [][]byte) bool {
	return slices.ContainsFunc(profiles, func(profile []byte) bool { return len(profile) > 0 })
}

// CopyProfile returns a copy with no spare capacity, or nil for an empty profile.
func CopyProfile(profile []byte) []byte { return slices.Clip(append([]byte(nil), profile...)) }

// CopyProfiles copies a list into the form that a game sees, whichever way it came: nil if all are empty, or else one a slot.
func CopyProfiles(players int, profiles [][]byte) [][]byte {
	if !HasProfiles(profiles) {
		return nil
	}
	copies := make([][]byte, max(players, len(profiles)))
	for slot, profile := range profiles {
		copies[slot] = CopyProfile(profile)
	}
	return copies
}
