package toolbox

import (
	"errors"
	"slices"
)

// ErrBadLayout is in the error from TryLayout for a text that is not a layout.
var ErrBadLayout = errors.New("the layout cannot be read")

// LayoutChanges is how the types of this build differ from those of an older state.
type LayoutChanges struct {
	List []string // such as "game.unit.mana is new"
	// Uncompared names the old fields that Schema.DiffSince passes over, because they are gone or have a type of another kind.
	Uncompared []string
	// Shifted is set if the types now store equal values in another way, and so with another checksum.
	// A field's new name alone does not do that.
	Shifted bool
	// Tables is set if the Shared tables have changed, which changes every checksum too.
	Tables bool
}

// Add takes in further changes.
func (c *LayoutChanges) Add(more LayoutChanges) {
	c.Shifted, c.Tables = c.Shifted || more.Shifted, c.Tables || more.Tables
	c.List, c.Uncompared = appendNew(c.List, more.List), appendNew(c.Uncompared, more.Uncompared)
}

func appendNew(list, more []string) []string {
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}
