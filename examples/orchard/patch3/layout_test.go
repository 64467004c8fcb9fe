package orchard

import (
	"testing"

	"github.com/lockstep/lockstep/check"
)

func TestOldSavesStillLoad(t *testing.T) { check.Layouts(t, Game, "testdata/layouts") }
