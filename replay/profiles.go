package replay

import (
	"encoding/binary"
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// The versions of a replay or a solution. Only a setup with profiles needs the second, so all else opens in every build.
const plainVersion, profileVersion = 1, 2

// maxProfilesSize is the most that appendProfiles writes for valid ones.
const maxProfilesSize = binary.MaxVarintLen64 + lockstep.MaxPlayers*(2+lockstep.MaxProfileSize)

func versionFor(s lockstep.Setup) byte {
	if seats.HasProfiles(s.Profiles) {
		return profileVersion
	}
	return plainVersion
}

func checkProfiles(s lockstep.Setup) error {
	return seats.CheckProfiles(min(s.Players, lockstep.MaxPlayers), ^s.Vacant, s.Profiles)
}

// appendProfiles writes the slots that have a profile, and then each of those. It writes nothing if none has.
func appendProfiles(b []byte, profiles [][]byte) []byte {
	var slots lockstep.Slots
	for slot, profile := range profiles {
		if len(profile) > 0 {
			slots |= 1 << slot
		}
	}
	if slots != 0 {
		b = binary.AppendUvarint(b, uint64(slots))
	}
	for slot := range slots.All() {
		b = chunk.AppendText(b, profiles[slot])
	}
	return b
}

// readProfiles returns one for each player, in memory of their own. Only the allowed slots may have any bytes.
func readProfiles(f *chunk.Fields, players int, allowed lockstep.Slots) [][]byte {
	slots := lockstep.Slots(f.Uvarint())
	f.Require(slots != 0 && slots&^allowed == 0, "a list of profiles is empty, or has one for a slot where nobody sits down")
	if f.Err() != nil {
		return nil
	}
	profiles := make([][]byte, players)
	for slot := range slots.All() {
		profiles[slot] = seats.CopyProfile(f.Bytes(int(f.Count("bytes in a profile", lockstep.MaxProfileSize))))
		f.Require(len(profiles[slot]) > 0, "a profile is listed and empty")
	}
	return profiles
}

// writeProfiles makes the next tick the first of its chunk, and puts its joiners' profiles ahead of that.
func (w *Writer) writeProfiles(profiles [][]byte) {
	if seats.HasProfiles(profiles) && w.Flush() == nil {
		w.put(joinChunk, chunk.AppendBlock(w.payload, appendProfiles(nil, profiles)))
	}
}

// takeProfiles reads the chunk of profiles that the reader has come to.
func (r *reader) takeProfiles() error {
	payload, err := r.cursor.Take()
	if err != nil {
		return err
	}
	f := chunk.Read(payload)
	fields, err := f.Unpack(maxProfilesSize, nil)
	if err != nil {
		return err
	}
	f = chunk.Read(fields)
	r.profiles = readProfiles(&f, r.file.Setup.Players, allSlots(r.file.Setup))
	return f.Err()
}

// giveProfiles moves the profiles that were read last, if there are any, into the frame that they came before.
func (r *reader) giveProfiles(frame *lockstep.Frame[[]byte]) error {
	frame.Profiles, r.profiles = r.profiles, nil
	if seats.CheckProfiles(r.file.Setup.Players, frame.Joined, frame.Profiles) != nil {
		return fmt.Errorf("%w: a tick has a profile for a slot that nobody joins", ErrDamaged)
	}
	return nil
}
