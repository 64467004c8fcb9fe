package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/outside"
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
	c.progress.show("following what reaches the state")
	static, err := c.read(ctx)
	if err != nil {
		r.Skip(report.Outside, fmt.Sprintf("the source could not be followed: %v", err))
		return context.Cause(ctx)
	}
	request := c.request
	request.Seeds, request.For = r.Seeds, 0
	return outside.Check(ctx, outside.Case{Workspace: c.Workspace, Request: request, Timeout: c.timeout, Host: c.hostSide(), Progress: c.progress.show}, static, r)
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
