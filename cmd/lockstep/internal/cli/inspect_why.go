package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	inspector "github.com/lockstep/lockstep/cmd/lockstep/internal/inspect"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// explain runs lockstep why on a match, with the flags that chose the game.
func (s *inspected) explain(ctx context.Context, match inspector.Match) (*report.Report, error) {
	f := s.flags
	args := []string{
		"why", "--json", "--game=" + f.variable, "--tags=" + f.tags, "--timeout=" + f.timeout.String(),
		fmt.Sprint("--no-fma=", f.noFMA), fmt.Sprint("--sealed=", f.sealed),
	}
	if f.target != "" {
		args = append(args, "--on="+f.target)
	}
	var out bytes.Buffer
	Run(ctx, append(args, "--", s.pkg, match.File.Path), &out, io.Discard)
	r := &report.Report{}
	if err := json.Unmarshal(out.Bytes(), r); err != nil {
		return nil, fmt.Errorf("lockstep why gave no report: %w", err)
	}
	if r.Error != "" && len(r.Findings) == 0 {
		return nil, errors.New(r.Error)
	}
	for i := range r.Findings {
		r.Findings[i].Excerpt = nil // the page asks for source itself, and gets only the game's own
	}
	return r, nil
}
