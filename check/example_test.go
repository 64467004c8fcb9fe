package check_test

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/check"
	"github.com/lockstep/lockstep/examples/motes"
)

// The call goes in a test of the game's own package.
func ExampleRunWith() {
	_ = func(t *testing.T) {
		check.RunWith(t, motes.Game, check.Config{Players: 4, For: time.Minute})
	}
}
