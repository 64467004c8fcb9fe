package trial

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Record is Do for a request to record bots. Unlike Do, it does not have every check compiled for the game.
func Record[S, I any](game lockstep.Game[S, I], request job.Record, timeout time.Duration, marker *job.Marker) job.Result {
	r := &report.Report{Game: game.Name}
	var err error
	if crash := Supervise(marker, timeout, func() { err = stage[S, I]{game: game, marker: marker}.record(request, r) }); crash != nil {
		return job.Result{Report: &report.Report{Game: game.Name, Findings: []report.Finding{crash.Finding()}}}
	} else if err != nil {
		return job.Result{Error: err.Error()}
	}
	return job.Result{Report: r}
}

// Stopwatch starts the finest clock that the system has.
func Stopwatch() (elapsed func() time.Duration) { return startStopwatch().elapsed }
