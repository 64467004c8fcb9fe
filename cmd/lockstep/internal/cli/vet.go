package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/lockstep/lockstep/analyzer"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/internal/vet"
)

type vetFlags struct {
	vet.Options
	fix, diff               bool
	baseline, writeBaseline string
}

func (a *app) vetCommand() *cobra.Command {
	var flags vetFlags
	cmd := &cobra.Command{
		Use:     "vet [PATTERN...]",
		Short:   "Find the hazards that can reach a game's state, without running it",
		Example: "  lockstep vet ./...\n  lockstep vet --fix ./...\n  go vet -vettool=$(which lockstep) ./...",
		RunE: func(cmd *cobra.Command, patterns []string) (err error) {
			if flags.Patterns = patterns; len(patterns) == 0 {
				flags.Patterns = []string{"."}
			}
			if flags.Dir, err = os.Getwd(); err != nil {
				return err
			}
			flags.Tags = withOwnTags(cmd.Context(), flags.Tags)
			return a.vet(cmd.Context(), flags)
		},
	}
	cmd.Flags().BoolVar(&flags.fix, "fix", false, "mend what can be mended, and report the rest")
	cmd.Flags().BoolVar(&flags.diff, "diff", false, "show what --fix would change, and change nothing")
	cmd.Flags().BoolVar(&flags.Strict, "strict", false, analyzer.Analyzer.Flags.Lookup("strict").Usage)
	cmd.Flags().StringVar(&flags.Tags, "tags", "", "build tags, separated by commas")
	cmd.Flags().StringVar(&flags.baseline, "baseline", "", "leave out the findings that this `file` lists")
	cmd.Flags().StringVar(&flags.writeBaseline, "write-baseline", "", "accept all findings, and list them in this `file`")
	cmd.MarkFlagsMutuallyExclusive("baseline", "write-baseline")
	cmd.MarkFlagsMutuallyExclusive("diff", "write-baseline")
	return cmd
}

// withOwnTags adds the tags in GOFLAGS, which those of --tags would replace.
func withOwnTags(ctx context.Context, tags string) string {
	if tags == "" {
		return ""
	}
	goflags, _ := exec.CommandContext(ctx, "go", "env", "GOFLAGS").Output() // loading reports a broken go command
	return build.MergeTags(string(goflags), tags)
}

func (a *app) vet(ctx context.Context, flags vetFlags) error {
	a.progress.show("reading %s", strings.Join(flags.Patterns, " "))
	r, err := flags.run(ctx)
	if err == nil && (flags.fix || flags.diff) {
		r, err = flags.mend(ctx, r)
	}
	if err != nil {
		return err
	}
	if a.progress.clear(); flags.writeBaseline != "" {
		baseline := r.Baseline()
		if err := errors.Join(os.WriteFile(flags.writeBaseline, baseline, 0o666), r.Accept(baseline)); err != nil {
			return fmt.Errorf("--write-baseline: %w", err)
		}
		fmt.Fprintf(a.stderr, "accepted %d; from now on pass --baseline %s\n", r.Known, flags.writeBaseline)
	}
	r.Mending = flags.fix || flags.diff
	if r.Finish(flags.Dir); !r.OK {
		a.status = exitFindings
	}
	a.annotateVet(r)
	if a.json {
		return a.writeJSON(r)
	}
	text := a.stdout
	if flags.diff { // standard output is for patch
		if _, err := io.WriteString(a.stdout, r.Diff); err != nil {
			return err
		}
		text, r.Findings = a.stderr, slices.DeleteFunc(r.Findings, func(f vet.Finding) bool { return f.Fixable })
	}
	_, err = io.WriteString(text, r.Text())
	return err
}

func (flags vetFlags) run(ctx context.Context) (*vet.Report, error) {
	flags.HeedSealing = true
	if flags.baseline == "" {
		return vet.Run(ctx, flags.Options)
	}
	baseline, err := os.ReadFile(flags.baseline)
	if err != nil {
		return nil, fmt.Errorf("--baseline: %w; --write-baseline makes one", err)
	}
	r, err := vet.Run(ctx, flags.Options)
	if err != nil {
		return nil, err
	}
	if err := r.Accept(baseline); err != nil {
		return nil, fmt.Errorf("%s: %w", flags.baseline, err)
	}
	return r, nil
}

// mend previews or writes the fixes. After writing it checks again, which shows that they compile.
func (flags vetFlags) mend(ctx context.Context, r *vet.Report) (*vet.Report, error) {
	changes, err := r.Changes()
	if err != nil || len(changes) == 0 {
		return r, err
	}
	if flags.diff {
		for _, change := range changes {
			r.Diff += change.Diff(flags.Dir)
		}
		return r, nil
	}
	var written []vet.Change
	for _, change := range changes {
		if err = change.Write(); err != nil {
			break
		}
		written = append(written, change)
	}
	if err == nil {
		r, err = flags.run(ctx)
	}
	if err != nil {
		for _, change := range written {
			err = errors.Join(err, vet.Change{Path: change.Path, New: change.Old}.Write())
		}
		return nil, fmt.Errorf("the fixes were undone (--diff shows them): %w", err)
	}
	for _, change := range written {
		r.Fixed = append(r.Fixed, change.Path)
	}
	return r, nil
}

// ServeGoVet does not return if go vet started the process as its -vettool.
func ServeGoVet(args []string) {
	if len(args) == 0 || !strings.HasPrefix(args[0], "-") && len(args) > 1 {
		return
	}
	if args[0] == "-V=full" || args[0] == "-flags" || strings.HasSuffix(args[len(args)-1], "vet.cfg") {
		unitchecker.Main(analyzer.Analyzer)
	}
}
