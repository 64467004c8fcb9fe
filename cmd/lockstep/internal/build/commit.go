package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// move is a repository and its copy.
type move struct{ from, to string }

// AtCommit opens the same game as it was at a commit. It also returns what the working directory was then.
// The result lives inside w, and needs no Close of its own.
func (w *Workspace) AtCommit(ctx context.Context, ref string) (old *Workspace, workingDir string, err error) {
	git := func(env []string, args ...string) (string, error) {
		out, err := w.run(ctx, env, "git", args...)
		return strings.TrimSpace(string(out)), err
	}
	top, err := git(nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, "", fmt.Errorf("--against needs the game to be in a git repository: %w", err)
	}
	commit, err := git(nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, "", fmt.Errorf("the repository %s has no commit %q; give a tag, branch or hash that git log shows", top, ref)
	}
	temp, err := os.MkdirTemp(w.Temp, "commit-")
	if err != nil {
		return nil, "", err
	}
	// An index of its own leaves the repository as it is, which a worktree would not.
	m, index := &move{filepath.FromSlash(top), filepath.Join(temp, "tree")}, []string{"GIT_INDEX_FILE=" + filepath.Join(temp, "index")}
	if _, err := git(index, "read-tree", commit); err != nil {
		return nil, "", err
	}
	if _, err := git(index, "-C", top, "checkout-index", "--all", "--prefix="+filepath.ToSlash(m.to)+"/"); err != nil {
		return nil, "", err
	}
	options := Options{Package: w.Game.Package, Variable: w.options.Variable, Tags: w.options.Tags, Sealed: w.options.Sealed, dir: m.apply(w.module.dir), moved: m}
	if _, err := os.Stat(filepath.Join(options.dir, "go.mod")); err != nil || !strings.HasPrefix(options.dir, m.to) {
		return nil, "", fmt.Errorf("the module %s is not in the repository at %s; choose a later commit", w.module.path, ref)
	}
	old = &Workspace{Temp: temp, options: options}
	if err := old.open(ctx); err != nil {
		return nil, "", fmt.Errorf("at %s: %w", ref, err)
	}
	workingDir, err = os.Getwd()
	return old, m.apply(workingDir), err
}

// apply returns the copy of a directory, or the directory itself if it has none.
func (m *move) apply(dir string) string {
	resolved, _ := filepath.EvalSymlinks(dir) // git gives the top with links resolved
	if rel, err := filepath.Rel(m.from, resolved); err == nil && filepath.IsLocal(rel) {
		if _, err := os.Stat(filepath.Join(m.to, rel)); err == nil {
			return filepath.Join(m.to, rel)
		}
	}
	return dir
}
