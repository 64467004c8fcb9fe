package planted

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
)

func TestOnlyAConfirmedFindingOnAnotherLineIsWrong(t *testing.T) {
	g := &Game{root: t.TempDir(), pkg: "game"}
	own, library := filepath.Join("game", "a.go"), filepath.Join("lib", "a.go")
	p := Planting{Faults: []Fault{{Lines: []Line{{own, 3}, {own, 9}}}, {Lines: []Line{{library, 5}}}, {Lines: []Line{{own, 20}}}}}
	outcomes, wrong := g.Score(p, []report.Finding{
		{File: "a.go", Line: 9, Confirmed: new(true)},
		{File: "a.go", Line: 3, Confirmed: new(false)},
		{File: filepath.Join(g.root, library), Line: 5, Confirmed: new(false)},
		{File: "a.go", Line: 5, Confirmed: new(true)},
		{File: "a.go", Line: 21, Confirmed: new(false)},
	})
	if !slices.Equal(outcomes, []Outcome{Confirmed, Inferred, Missed}) || !slices.Equal(wrong, []Line{{own, 5}}) {
		t.Errorf("got %v, and wrong lines %v", outcomes, wrong)
	}
}
