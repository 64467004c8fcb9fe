package inspect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Build is the game as its source was at one time.
type Build struct {
	*build.Workspace
	Timeout time.Duration
	Matches []Match // one, or two to compare
	Notices []string

	sources map[string]string // by the name that the page knows each by
	watched watchList
	stamp   string
	// current ends when the source is edited, so that a build of the old source does not hold up that of the new.
	current context.Context
	outdate context.CancelFunc

	tracing  sync.Mutex // the workspace and its watchers do one thing at a time
	watchers map[report.Check]*why.Watcher
}

// Match is a file, and the build that plays it.
type Match struct {
	Name string
	File *File
	Side build.Side
}

// NewBuild gives the workspace its harness, and notes what the source is. Call it before compiling, so that a file which is saved meanwhile is noticed.
func NewBuild(ctx context.Context, w *build.Workspace, timeout time.Duration) (*Build, error) {
	inventory, err := w.Inventory(ctx)
	if err != nil {
		return nil, err
	}
	w.Harness, w.Startup = build.InspectHarness, engineStartup(inventory)
	watched := watchListOf(w, inventory)
	b := &Build{Workspace: w, Timeout: timeout, watched: watched, stamp: watched.stamp(), sources: map[string]string{}, watchers: map[report.Check]*why.Watcher{}}
	b.current, b.outdate = context.WithCancel(ctx)
	for _, path := range inventory.Source {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		b.sources[report.ShortPath(path)] = string(text)
	}
	return b, nil
}

var errEdited = errors.New("the source has changed since this build, so its writes cannot be traced; look at the newest build, once that compiles")

// trace lends the build that sees each statement, which is made when it is first needed.
func (b *Build) trace(side build.Side, use func(*why.Watcher) error) error {
	b.tracing.Lock()
	defer b.tracing.Unlock()
	if b.watchers[side.Name] == nil {
		watcher, err := why.NewWatcher(b.current, b.Workspace, side)
		if b.current.Err() != nil || b.watched.stamp() != b.stamp {
			return errEdited
		} else if err != nil {
			return err
		}
		b.watchers[side.Name] = watcher
	}
	return use(b.watchers[side.Name])
}

// A watchList is the files that a build depends on, and the directories in which more may appear.
type watchList struct{ files, dirs []string }

func watchListOf(w *build.Workspace, inventory build.Inventory) watchList {
	list := watchList{files: append([]string{w.Host.Mod}, inventory.Embedded...)}
	for _, path := range inventory.Source {
		list.dirs = append(list.dirs, filepath.Dir(path))
	}
	list.dirs = slices.Compact(append(list.dirs, w.Game.Dir))
	return list
}

// stamp returns a text that changes when a file is saved, added or removed.
func (l watchList) stamp() string {
	files := slices.Clone(l.files)
	for _, dir := range l.dirs {
		entries, _ := os.ReadDir(dir) // a directory that has gone has no files
		for _, entry := range entries {
			name := entry.Name()
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_' {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	var stamp strings.Builder
	for _, path := range files {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp.String()
}

func shorten(r *report.Report) {
	if dir, err := os.Getwd(); err == nil {
		r.Relative(dir)
	}
}

func shortFinding(f report.Finding) report.Finding {
	f.Stack = slices.Clone(f.Stack)
	r := report.Report{Findings: []report.Finding{f}}
	shorten(&r)
	return r.Findings[0]
}
