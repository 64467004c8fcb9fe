package seal

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"time"
)

// Match is what sealing adds to a game's state. Its fields are a stored format.
type Match struct {
	Random    rand.PCG
	addresses uint32    // how many objects have been given a number
	numbered  numbering `lockstep:"unhashed"`
}

// MatchName is the name of the Match in paths and saves.
var MatchName = fmt.Sprintf("%s%d)", MatchPrefix, Revision)

// MatchPrefix starts that name in every revision.
const MatchPrefix = "(sealed "

// Seed starts the stream of the global random functions.
func (m *Match) Seed(seed uint64) {
	key := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, seed), "lockstep/sealed"...))
	m.Random.Seed(binary.LittleEndian.Uint64(key[:8]), binary.LittleEndian.Uint64(key[8:16]))
}

// timeOf lets the seed choose the start, because games seed their generators from the clock.
func timeOf(seed uint64, tick int64, rate int) time.Time {
	const year2020, choices = 1_577_836_800, 1 << 28
	perSecond := int64(rate)
	return time.Unix(year2020+int64(seed%choices)+tick/perSecond, tick%perSecond*int64(time.Second)/perSecond).UTC()
}
