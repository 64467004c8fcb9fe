package explore

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// Judge runs the ordinary checks on a match, in a fresh process of a build that counts nothing.
type Judge struct {
	Check   job.Check
	Game    replay.Header
	Timeout time.Duration
}

// Try returns what the checks say of a match. If the game ends the process, that is the finding.
func (j Judge) Try(ctx context.Context, setup lockstep.Setup, runs track.Runs) (*report.Report, error) {
	data, err := runs.Replay(j.Game, setup)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(j.Check.Self.Temp, "match-*.replay")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // its directory goes too
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	check := j.Check.ForReplay(file.Name(), setup, int64(runs.Ticks()))
	check.Corpus, check.NoBots = nil, false
	result, err := check.Self.Run(ctx, job.Request{Timeout: j.Timeout, Check: &check}, job.Watch{})
	if crash, crashed := errors.AsType[*job.Crash](err); crashed {
		return &report.Report{Findings: []report.Finding{crash.Finding()}}, nil
	}
	return result.Report, err
}

// SameFault reports whether two findings look like one fault: they have a field in common, or stop the game at one place.
func SameFault(a, b report.Finding) bool {
	switch {
	case a.Check == report.Outside || b.Check == report.Outside:
		return a.Check == b.Check && a.File == b.File && a.Line == b.Line
	case a.Check == report.Invariant || b.Check == report.Invariant || a.Path == "" && a.File == "":
		return Gist(a.Message) == Gist(b.Message)
	case a.Path == "" || b.Path == "":
		return a.Path == b.Path && a.File == b.File && (a.Line == b.Line || a.IsHang() && b.IsHang())
	}
	return slices.ContainsFunc(a.Differences, b.HasField)
}
