package report_test

import (
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
)

func TestTheRuntimeIsNotBlamedUnderAnotherName(t *testing.T) {
	for function, file := range map[string]string{
		"internal/sync.fatal":         "/go/src/runtime/panic.go",
		"internal/runtime/maps.fatal": "/go/src/runtime/panic.go",
		"sync.fatal":                  "/go/src/runtime/panic.go",
		"reflect.mapassign0":          "/go/src/runtime/map.go",
		"time.Sleep":                  "runtime/time.go",
	} {
		var f report.Finding
		f.SetStack([]report.Frame{{Function: function, File: file, Line: 1}, {Function: "game.step", File: "/src/runtime/game/step.go", Line: 2}, {Function: "game.run", File: "/game/run.go", Line: 3}})
		if f.Line != 2 {
			t.Errorf("%s: the blame is on %s", function, f.File)
		}
	}
}
