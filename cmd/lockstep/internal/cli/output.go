package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/plain"
)

// settle makes a report ready to be written, and sets the exit status from it.
func (a *app) settle(r *report.Report) {
	a.progress.clear()
	if dir, err := os.Getwd(); err == nil {
		r.Relative(dir)
	}
	r.Finish()
	switch a.writePage(r); {
	case len(r.Findings) > 0:
		a.status = exitFindings
	case r.Error != "":
		a.status, r.OK = exitFailed, false
	}
	a.annotateReport(r)
}

// complain names the command once, since the library's own errors begin with the same word.
func complain(stderr io.Writer, problem string) {
	fmt.Fprintln(stderr, "lockstep:", plain.Lines(strings.TrimPrefix(problem, "lockstep: ")))
}

// print writes a report, and sets the exit status from it.
func (a *app) print(r *report.Report) error {
	if a.settle(r); r.Error != "" {
		defer complain(a.stderr, r.Error)
	}
	if a.json {
		return a.writeJSON(r)
	}
	_, err := io.WriteString(a.stdout, r.Text())
	return err
}

// conclude is print for a command with output of its own: asJSON, which should embed the report, or else the text.
func (a *app) conclude(r *report.Report, asJSON any, text string) error {
	if a.settle(r); a.json {
		return a.writeJSON(asJSON)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintln(a.stderr, "warning:", plain.Lines(warning))
	}
	_, err := io.WriteString(a.stdout, shortenPaths(text))
	return err
}

func (a *app) writeJSON(v any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// shortenPaths makes the source files in a text relative to the working directory, and the text safe to print.
func shortenPaths(text string) string {
	if dir, err := os.Getwd(); err == nil && filepath.Dir(dir) != dir {
		text = strings.ReplaceAll(text, " "+filepath.ToSlash(dir)+"/", " ")
	}
	return plain.Lines(text)
}

// printLines copies a text of any length, cleaning each line.
func printLines(w io.Writer, text io.Reader, clean func(string) string) error {
	in, out := bufio.NewReader(text), bufio.NewWriter(w)
	for {
		line, err := in.ReadString('\n')
		_, _ = out.WriteString(clean(line)) // Flush returns the error
		if errors.Is(err, io.EOF) {
			return out.Flush()
		} else if err != nil {
			return err
		}
	}
}
