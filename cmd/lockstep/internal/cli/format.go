package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/annotation"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet"
)

// applyFormat acts on --format, before the command writes anything.
func (a *app) applyFormat() error {
	switch {
	case a.format != "" && a.format != "text" && a.format != "json" && a.format != "github":
		return fmt.Errorf("--format must be text, json or github, not %q", a.format)
	case a.json && a.format != "" && a.format != "json":
		return fmt.Errorf("--json and --format %s ask for different output; leave one out", a.format)
	case a.format == "json":
		a.json = true
	case a.format == "github":
		a.annotations, a.stdout, a.stderr = a.stdout, annotation.Guard(a.stdout), annotation.Guard(a.stderr)
	}
	return nil
}

func (a *app) annotate(note annotation.Annotation) {
	if a.annotations != nil {
		note.Title = strings.TrimSpace("lockstep " + note.Title)
		_, _ = io.WriteString(a.annotations, note.Command(cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."))) // the status says it all the same
	}
}

func (a *app) annotateFailure(problem string) {
	if problem != "" {
		a.annotate(annotation.Annotation{Level: annotation.Error, Title: "could not finish", Text: problem})
	}
}

func (a *app) annotateGap(title, text string) {
	a.annotate(annotation.Annotation{Level: annotation.Warning, Title: title, Text: text})
}

// annotateReport marks what was left out as well as what was found, since nobody opens the log of a green run.
func (a *app) annotateReport(r *report.Report) {
	for _, f := range r.Findings {
		alone := report.Report{Findings: []report.Finding{f}}
		text := strings.TrimSpace(alone.Text())
		text = text[:strings.LastIndex(text, "\n")] // without the summary
		a.annotate(annotation.Annotation{Level: annotation.Error, Title: string(f.Check), Text: text, File: f.File, Line: f.Line})
	}
	a.annotateFailure(r.Error)
	for _, skip := range r.Skipped {
		if !skip.Inapplicable {
			a.annotateGap("skipped "+string(skip.Check), skip.Why)
		}
	}
	for _, unseen := range r.Unseen {
		a.annotateGap("unseen", unseen.Path+": "+unseen.Why)
	}
	for _, warning := range r.Warnings {
		a.annotateGap("", warning)
	}
}

func (a *app) annotateVet(r *vet.Report) {
	for _, f := range r.Findings {
		a.annotate(annotation.Annotation{
			Level: annotation.Error, Title: "vet " + string(f.Cause), Text: f.Message + "\n" + f.Advice, File: f.File, Line: f.Line, Column: f.Column,
		})
	}
	for _, skip := range r.Skipped {
		a.annotateGap("skipped vet", skip.Why)
	}
	for _, unseen := range r.Unseen {
		a.annotateGap("unseen", unseen.Path+": "+unseen.Why)
	}
}
