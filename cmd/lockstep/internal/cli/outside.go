package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/outside"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet"
)

// reading is the static analysis, which runs beside the builds and the other checks.
type reading struct {
	done   chan struct{}
	report *vet.Report
	err    error
}

func (p *project) startReading(ctx context.Context) *reading {
	r := &reading{done: make(chan struct{})}
	read := p.Vet(ctx)
	go func() {
		defer close(r.done)
		r.report, r.err = read()
	}()
	return r
}

// maxReading is how long the analysis may keep the report waiting.
const maxReading = 3 * time.Minute

// checkOutside goes last, because its experiments need a match that repeats.
func (c *checker) checkOutside(ctx context.Context, r *report.Report) error {
	if len(r.Findings) > 0 {
		r.Skip(report.Outside, "it needs a game that passes the other checks")
		return nil
	}
	c.progress.show("following what reaches the state")
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(maxReading):
		r.Skip(report.Outside, fmt.Sprintf("following the source took more than %v; run lockstep vet, which has no limit", maxReading))
		return nil
	case <-c.reading.done:
	}
	if c.reading.err != nil {
		r.Skip(report.Outside, fmt.Sprintf("the source could not be followed: %v", c.reading.err))
		return context.Cause(ctx)
	}
	request := c.request
	request.Seeds, request.For = r.Seeds, 0
	return outside.Check(ctx, outside.Case{Workspace: c.Workspace, Request: request, Timeout: c.timeout, Host: c.hostSide(), Progress: c.progress.show}, c.reading.report, r)
}
