package host

import (
	"crypto/subtle"
	"slices"

	"github.com/lockstep/lockstep/internal/protocol"
)

// Holds reports whether a place is kept for a token. It lets a server answer a wrong token as it does a wrong room.
func (h *Host) Holds(token protocol.Token) bool {
	return slices.ContainsFunc(h.members, func(m *member) bool {
		return !m.gone && subtle.ConstantTimeCompare(m.token[:], token[:]) == 1
	})
}
