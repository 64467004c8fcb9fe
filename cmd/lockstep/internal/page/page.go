// Package page writes a report as one self-contained HTML page, with no script.
package page

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/lockstep/lockstep/internal/harness/report"
)

//go:embed page.html
var layout string

var page = template.Must(template.New("").Funcs(template.FuncMap{"count": report.Count[int], "join": report.Join[report.Check], "short": report.ShortFunction}).Parse(layout))

type view struct {
	*report.Report
	Command  string
	Sections []section
}

type section struct {
	*report.Finding
	Tree   []*node
	More   int
	Scenes []scene
	Plot   *plot
}

// Write writes the page for a report, and for the command that made it.
func Write(w io.Writer, r *report.Report, command string) error {
	v := view{Report: r, Command: command}
	if r.Desync != nil {
		v.Sections = append(v.Sections, newSection(r.Desync))
	}
	for i := range r.Findings {
		v.Sections = append(v.Sections, newSection(&r.Findings[i]))
	}
	return page.Execute(w, v)
}

func newSection(f *report.Finding) section {
	s, diff := section{Finding: f}, f.Diff
	if shown := f.Illustration; shown != nil {
		if !shown.Diff.Empty() {
			diff = shown.Diff
		}
		s.Plot = newPlot(f.Tick, shown.Growth)
		if first, ok := newScene(f.Tick, shown.First); ok {
			s.Scenes = append(s.Scenes, first)
		}
		if last, ok := newScene(f.Tick+int64(len(shown.Growth))-1, shown.Last); ok {
			s.Scenes = append(s.Scenes, last)
		}
	}
	s.Tree, s.More = newTree(diff.Differences), diff.More
	return s
}
