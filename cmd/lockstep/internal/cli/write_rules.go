package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/rulefile"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// runAndWriteRules is run, followed by --write-rules if that is set.
func (c *checker) runAndWriteRules(ctx context.Context) (*report.Report, error) {
	if c.flags.rulesFile == "" {
		return c.run(ctx)
	}
	path, earlier, err := c.openRules(c.flags.rulesFile)
	if err != nil {
		return nil, fmt.Errorf("--write-rules: %w", err)
	}
	r, err := c.run(ctx)
	if err != nil {
		return nil, err
	}
	if c.answer.Report == nil {
		r.Warn("no rules were written, because the game ended the process")
	} else if err := c.writeRules(ctx, r, path, earlier); err != nil {
		return nil, fmt.Errorf("--write-rules: %s: %w", path, err)
	}
	return r, nil
}

// openRules returns where the file goes, and what it holds so far. A bare name is in the game's directory.
func (c *checker) openRules(name string) (path string, earlier []byte, err error) {
	base := filepath.Base(name)
	if !strings.HasSuffix(base, ".go") || strings.HasSuffix(base, "_test.go") || strings.ContainsAny(base[:1], "._") {
		return "", nil, fmt.Errorf("the go command would not compile %s into the game; choose a name such as rules.go", base)
	}
	if c.InModuleCache(c.Game.Dir) {
		return "", nil, errors.New("the game is in the module cache; check it from a copy of its source")
	}
	path = filepath.Join(c.Game.Dir, base)
	if name != base && !sameDirectory(filepath.Dir(name), c.Game.Dir) {
		return "", nil, fmt.Errorf("the file must be in the game's package; give %s", path)
	}
	switch earlier, err = os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil, nil
	case err == nil && !rulefile.IsOurs(earlier):
		err = fmt.Errorf("%s is there already, and this command did not write it; choose another name", path)
	}
	return path, earlier, err
}

func sameDirectory(a, b string) bool {
	first, err := os.Stat(a)
	second, other := os.Stat(b)
	return err == nil && other == nil && os.SameFile(first, second)
}

func (c *checker) writeRules(ctx context.Context, r *report.Report, path string, earlier []byte) error {
	all, err := c.Sources(ctx, nil)
	if err != nil {
		return err
	}
	own := all[slices.IndexFunc(all, func(p *packages.Package) bool { return p.PkgPath == c.Game.Package })]
	game, missing := rulefile.Game{Package: own, All: all, ByName: c.answer.Revision >= job.Revision}, c.answer.Unregistered
	if !game.ByName {
		missing = locate(missing, all)
		r.Warn("the library is too old to list the types in inputs, or any while something is unseen, so rules may be missing; " + updateLibrary)
	}
	file, err := rulefile.Add(earlier, game, missing)
	if err != nil {
		return err
	}
	if len(file.LeftOut) > 0 {
		r.Warn(fmt.Sprintf("%s got no rule, as in %s, because the library is too old to register by name; %s",
			report.Count(len(file.LeftOut), "type"), file.LeftOut[0], updateLibrary))
	}
	if len(r.Findings) > 0 {
		r.Warn("a check failed, so the match may have held types that were not seen; write the rules again once it passes")
	}
	note := fmt.Sprintf("wrote %s to %s", report.Count(file.Added, "new rule"), strings.TrimSpace(shortenPaths(" "+filepath.ToSlash(path))))
	if len(missing) > 0 {
		note += fmt.Sprintf("; make sure that the Game's Rules include %s, and check again", file.Variable)
	}
	r.Notes = append(r.Notes, note)
	return os.WriteFile(path, file.Source, 0o666)
}
