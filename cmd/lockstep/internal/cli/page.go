package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/page"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// addPageFlag gives a command --report. The file's place is checked before the work starts.
func (a *app) addPageFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.page, "report", "", "also write the findings, with pictures, to this HTML `file`")
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if a.page == "" {
			return nil
		}
		a.command = commandLine(cmd, cmd.Name(), args, []string{"report"})
		if ending := filepath.Ext(a.page); ending != ".html" && ending != ".htm" {
			return fmt.Errorf("--report: %s does not end in .html; give a name that does, so that no other file is overwritten", a.page)
		}
		if info, err := os.Stat(filepath.Dir(a.page)); err != nil || !info.IsDir() {
			return fmt.Errorf("--report: there is no directory %s; make it first", filepath.Dir(a.page))
		}
		return nil
	}
}

// writePage writes the page, if one was asked for, and drops the pictures from the report.
// A failure becomes the report's error, so that the findings are still printed.
func (a *app) writePage(r *report.Report) {
	if a.page != "" {
		var html bytes.Buffer
		err := page.Write(&html, r, a.command)
		if err == nil {
			err = os.WriteFile(a.page, html.Bytes(), 0o666)
		}
		if err != nil {
			r.Error = fmt.Sprintf("--report: %v", err)
		}
	}
	for i := range r.Findings {
		r.Findings[i].Illustration = nil
	}
}
