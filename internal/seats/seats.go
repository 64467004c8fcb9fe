// Package seats holds the rule for who may join, leave and miss an input on a tick.
//
// Its sets are lockstep.Slots. They are a type parameter because the root package imports this one.
package seats

import "fmt"

// After returns who is present once a tick's joins and leaves have happened.
func After[Slots ~uint64](present, joined, left Slots) Slots { return present&^left | joined }

// Check says why a tick's joins, leaves and misses are impossible, or returns nil. present is who sat there before it.
func Check[Slots ~uint64](players int, present, joined, left, missed Slots) error {
	if absent := left &^ present; absent != 0 {
		return fmt.Errorf("slots %v cannot leave, because nobody sits there", absent)
	}
	free := (Slots(1)<<players - 1) &^ present
	if unavailable := joined &^ free; unavailable != 0 {
		return fmt.Errorf("slots %v cannot join, because they are taken or do not exist", unavailable)
	}
	if absent := missed &^ After(present, joined, left); absent != 0 {
		return fmt.Errorf("slots %v cannot miss an input, because nobody sits there", absent)
	}
	return nil
}

// DefaultTickRate is that of a game which names none.
const DefaultTickRate = 60
