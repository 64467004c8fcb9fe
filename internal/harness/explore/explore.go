// Package explore searches a game for faults, in a process that has the game linked in and counts the blocks that it runs.
//
// It plays short runs from the moments that package places has kept, and plays many of them twice. What goes wrong is only
// a suspect: the command has it shrunk here, and confirmed by the ordinary checks in a build that counts nothing.
package explore

import (
	"errors"
	"os"
	"os/signal"
	"runtime"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/places"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/trial"
)

// Tally is the counters of package tally, which lives in the game's module.
type Tally interface {
	Listen(onAlert, onLong func(block int)) (alerted []bool)
	Reset()
	Blocks() (ran []int32, hits []uint32)
	Comparisons() (made []int32, all []places.Comparison)
}

// Serve does the job that the environment names, and returns the status for the process to exit with.
func Serve[S, I any](game lockstep.Game[S, I], tally Tally) int {
	// There is a process for each core, and the counters have no locks.
	runtime.GOMAXPROCS(1)
	return trial.ServeWith(func(request job.Request, marker *job.Marker) job.Result {
		marker.Enter(job.Position{}) // so that a crash is known to be the game's
		result, err := do(game, tally, request)
		if err != nil {
			result.Error = err.Error()
		}
		return result
	})
}

func do[S, I any](game lockstep.Game[S, I], tally Tally, request job.Request) (job.Result, error) {
	if request.Explore == nil {
		return job.Result{}, errors.New("this build only explores")
	}
	p := newPlayer(game, tally, *request.Explore, request.Timeout)
	var result job.Result
	var err error
	// A loop in the game's own code is stopped sooner, and without the loss of the process.
	crash := trial.Supervise(p.marker, request.Timeout+request.Timeout/4+time.Second, func() {
		if search := request.Explore.Search; search != nil {
			signal.Ignore(os.Interrupt) // the command says when to stop
			err = newSearcher(p, *search).serve()
		} else {
			result.Shrunk, err = p.shrink(*request.Explore.Shrink)
		}
	})
	if crash != nil {
		return job.Result{Verdict: &job.Verdict{Stopped: new(crash.Finding())}}, nil
	}
	return result, err
}
