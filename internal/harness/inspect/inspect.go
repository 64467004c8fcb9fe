// Package inspect is the part of lockstep inspect that runs in a process with the game linked in.
package inspect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
	"github.com/lockstep/lockstep/replay"
)

// Serve records a match of bots if its job says so, and otherwise answers questions until there are no more.
// It returns the status for the process to exit with.
func Serve[S, I any](game lockstep.Game[S, I]) int {
	return besideEngine(func() int { return serve(game) })
}

func serve[S, I any](game lockstep.Game[S, I]) int {
	return trial.ServeWith(func(request job.Request, marker *job.Marker) job.Result {
		if request.Replay != nil && request.Replay.Record != nil {
			return trial.Record(game, *request.Replay.Record, request.Timeout, marker)
		}
		// Each capture is garbage at once. With a small heap the collector would run all the time, and in the Steps that are timed.
		defer runtime.KeepAlive(make([]byte, 32<<20))
		out := os.Stdout
		os.Stdout = os.Stderr // nobody reads the pipe between questions, so a game that prints could fill it
		s := &server[S, I]{stage: stage[S, I]{game: game, marker: marker}, timeout: request.Timeout}
		if err := s.converse(os.Stdin, out); err != nil {
			return job.Result{Error: err.Error()}
		}
		return job.Result{}
	})
}

// turn is how long a scan or a survey goes on before it answers.
const turn = 40 * time.Millisecond

type server[S, I any] struct {
	stage[S, I]
	timeout  time.Duration
	viewer   *viewer[S, I]
	surveyor *surveyor[S, I]
}

func (s *server[S, I]) converse(in io.Reader, out io.Writer) error {
	for questions := json.NewDecoder(in); ; {
		var q talk.Question
		if err := questions.Decode(&q); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		a := &talk.Answer{}
		var err error
		if crash := trial.Supervise(s.marker, s.timeout, func() { err = s.answer(q, a) }); crash != nil {
			// The call may still be running, and so nothing that it can reach may be touched.
			return talk.Write(out, &talk.Answer{Stop: new(crash.Finding()), Last: true})
		}
		if err != nil {
			a.Error = err.Error()
		}
		if err := talk.Write(out, a); err != nil {
			return err
		}
	}
}

func (s *server[S, I]) answer(q talk.Question, a *talk.Answer) (err error) {
	switch {
	case q.Show != nil:
		return s.viewing(q, *q.Show, func(v *viewer[S, I]) error { return v.show(*q.Show, a) })
	case q.Draw != nil:
		return s.viewing(q, *q.Draw, func(v *viewer[S, I]) error { return v.draw(*q.Draw, a) })
	case q.Scan != nil:
		return s.viewing(q, q.Scan.To, func(v *viewer[S, I]) error { return v.scan(*q.Scan, a) })
	case q.Try != nil:
		return s.viewing(q, 0, func(v *viewer[S, I]) error { return v.inputs.try(*q.Try) })
	case q.Play != nil:
		return s.play(q.File, *q.Play, q.NoLoads)
	case q.Resting != nil && s.surveyor != nil:
		a.Resting = s.surveyor.index.resting(*q.Resting)
	case q.Survey != nil:
		if s.surveyor == nil {
			s.surveyor, err = newSurveyor(s.stage, q.File, *q.Survey)
		}
		if err == nil {
			s.surveyor.goOn(a)
		}
	case q.Resting == nil:
		err = fmt.Errorf("the library in the game's go.mod is older than this command; update it with: go get %s", report.Module)
	}
	return err
}

// viewing opens the file again if it lacks the tick, since a survey may still be writing it.
func (s *server[S, I]) viewing(q talk.Question, tick int64, use func(*viewer[S, I]) error) (err error) {
	if v := s.viewer; v != nil && (v.path != q.File || v.noLoads != q.NoLoads || tick > v.file.LastTick) {
		s.viewer, err = nil, v.file.Close()
	}
	if s.viewer == nil && err == nil {
		s.viewer, err = newViewer(stage[S, I]{s.game, s.marker, q.NoLoads}, q.File)
	}
	if err != nil {
		return err
	}
	return use(s.viewer)
}

func (s *server[S, I]) play(path string, tick int64, noLoads bool) error {
	file, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	player, err := stage[S, I]{s.game, s.marker, noLoads}.open(file, replay.PlayConfig{Headless: true, Memory: -1}, func(*lockstep.Tick[I]) {}, func() {})
	if err == nil {
		err = player.SeekTo(tick - 1)
	}
	if err == nil {
		err = player.Step()
	}
	return err
}
