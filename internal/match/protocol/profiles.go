package protocol

import (
	"bytes"

	"github.com/lockstep/lockstep"
)

// MaxProfile is the most bytes in a member's profile.
const MaxProfile = lockstep.MaxProfileSize

// Profiles is one profile for each slot, as they travel. It is a string so that a [Start] can be compared.
type Profiles string

// PackProfiles takes a profile for each slot.
func PackProfiles(profiles []string) Profiles {
	var b []byte
	for _, profile := range profiles {
		b = appendBytes(b, []byte(profile))
	}
	return Profiles(b)
}

// Unpack returns the profiles by slot, or nil if there are none at all.
func (p Profiles) Unpack() [][]byte {
	profiles, _ := p.unpack()
	return profiles
}

func (p Profiles) unpack() (profiles [][]byte, err error) {
	r := newReader([]byte(p))
	for !r.Empty() && r.require(len(profiles) < lockstep.MaxPlayers, "there are more profiles than slots") {
		profiles = append(profiles, append([]byte(nil), r.sized(MaxProfile)...))
	}
	return profiles, r.Err()
}

func (p *Profiles) layout(f *fields) {
	f.text((*string)(p), lockstep.MaxPlayers*(MaxProfile+2))
	_, err := p.unpack()
	f.require(err == nil, "the profiles are cut short, or too many or too long")
}

// Played returns a row's frame as the game is to see it, with the profiles of those who join taken out of their inputs.
func (s *Start) Played(row *Row) lockstep.Frame[[]byte] {
	frame := row.Frame
	if s.Profiles == "" || frame.Joined == 0 {
		return frame
	}
	frame.Inputs, frame.Profiles = append([][]byte(nil), row.Inputs...), make([][]byte, len(row.Inputs))
	for slot := range frame.Joined.All() {
		profile := row.Inputs[slot]
		frame.Inputs[slot], frame.Profiles[slot] = nil, bytes.Clone(profile[:min(len(profile), MaxProfile)])
	}
	return frame
}
