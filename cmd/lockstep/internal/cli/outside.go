package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/outside"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet"
)

// maxReading is how long the static analysis may keep the report waiting.
const maxReading = 3 * time.Minute

// checkOutside goes last, because its experiments need a match that repeats.
func (c *checker) checkOutside(ctx context.Context, r *report.Report) error {
	if len(r.Findings) > 0 {
		r.Skip(report.Outside, "it needs a game that passes the other checks")
		return nil
	}
	request := c.request
	request.Seeds, request.For = r.Seeds, 0
	return c.tryOutside(ctx, request, nil, r)
}

func (c *checker) tryOutside(ctx context.Context, request job.Check, onConfirm outside.OnConfirm, r *report.Report) error {
	c.progress.show("following what reaches the state")
	static, err := c.read(ctx)
	if err != nil {
		r.Skip(report.Outside, fmt.Sprintf("the source could not be followed: %v", err))
		return context.Cause(ctx)
	}
	if err := outside.Check(ctx, outside.Case{Workspace: c.Workspace, Request: request, Timeout: c.timeout, Host: c.hostSide(), Progress: c.progress.show, OnConfirm: onConfirm}, static, r); err != nil {
		return err
	}
	findUnplayedDevice(static, request.Seed, r)
	return nil
}

// findUnplayedDevice reports a read of the keyboard that the match never came to, if the game also ignored its inputs.
// Either alone may be innocent. Together they are a game that is still played from the keyboard, behind a long intro.
func findUnplayedDevice(static *vet.Report, seed uint64, r *report.Report) {
	ignoresInputs := slices.ContainsFunc(r.Warnings, func(w string) bool { return strings.HasPrefix(w, report.IgnoresInputs) })
	i := slices.IndexFunc(static.Findings, vet.Finding.ReadsDevice)
	if i < 0 || !ignoresInputs || len(r.Findings) > 0 {
		return
	}
	read := static.Findings[i]
	r.Findings = append(r.Findings, report.Finding{
		Check: report.Outside, Seed: seed, Cause: read.Cause, Confirmed: new(false), Explanation: read.Message, Advice: read.Advice,
		File: read.File, Line: read.Line, Excerpt: report.Excerpt(read.File, read.Line),
		Message: "the inputs changed nothing, and the source shows a device reaching the state in code that this match did not run",
	})
}

// read does not wait for an analysis that is cancelled, since only its loading can be stopped.
func (c *checker) read(ctx context.Context) (*vet.Report, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxReading, fmt.Errorf("it took more than %v; run lockstep vet, which has no limit", maxReading))
	defer cancel()
	var static *vet.Report
	done := make(chan error, 1)
	go func() {
		var err error
		static, err = c.Vet(ctx)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-done:
		return static, err
	}
}
