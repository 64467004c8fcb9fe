package search

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
	"github.com/lockstep/lockstep/replay"
)

const (
	ending        = trial.ReplayEnding
	nameBytes     = 8
	findingPrefix = "finding-"
	maxSetups     = 32
)

// ownName matches the only files that a search ever removes.
var ownName = regexp.MustCompile(`^(?:finding-)?[0-9a-f]{16}\.replay$`)

// folder is what the corpus has on disk.
type folder struct {
	games      map[string]string // of each start
	old        map[string]bool   // the entries that were there at first
	written    map[string]bool
	startTicks int64
	remarks    []string
	dropped    int
}

func (s *search) openCorpus() (*corpus, error) {
	c := &corpus{search: s, holders: map[string]holder{}, folder: folder{games: map[string]string{}, old: map[string]bool{}, written: map[string]bool{}}}
	for _, path := range s.From {
		if err := c.load(path, false); err != nil {
			return nil, fmt.Errorf("--from %s: %w", path, err)
		}
	}
	if s.Corpus == "" {
		return c, nil
	}
	err := os.MkdirAll(s.Corpus, 0o777)
	if err == nil { // now, and not after an hour of search
		err = errors.Join(writeFile(filepath.Join(s.Corpus, ".probe"), nil), os.Remove(filepath.Join(s.Corpus, ".probe")))
	}
	paths, listErr := trial.ListCorpus(s.Corpus)
	if err = cmp.Or(err, listErr); err != nil {
		return nil, fmt.Errorf("--corpus must be a folder that can be written to: %w", err)
	}
	for _, path := range paths {
		// A file that cannot be read here may be another release's, or a pointer that version control has yet to fill.
		if err := c.load(path, true); err != nil {
			c.remark("%s was passed over: %v", filepath.Base(path), err)
		}
	}
	return c, nil
}

func (c *corpus) load(path string, isInFolder bool) error {
	file, err := replay.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	start := job.Start{Name: path, Version: file.Version, Game: file.Game, Whole: isInFolder}
	if start.Runs, err = track.Read(file); err != nil {
		return err
	}
	if start.Setup, err = c.search.indexOf(file.Setup); err != nil {
		return err
	}
	if isInFolder {
		start.Name = filepath.Base(path)
		c.old[start.Name] = true
	}
	c.starts, c.games[start.Name], c.startTicks = append(c.starts, start), file.Game, c.startTicks+file.LastTick
	return nil
}

func (s *search) indexOf(setup lockstep.Setup) (int, error) {
	i := slices.IndexFunc(s.setups, func(known lockstep.Setup) bool {
		return known.Seed == setup.Seed && known.Players == setup.Players && known.Vacant == setup.Vacant &&
			string(known.Level) == string(setup.Level) && fmt.Sprint(known.Profiles) == fmt.Sprint(setup.Profiles)
	})
	if i >= 0 {
		return i, nil
	} else if len(s.setups) == maxSetups {
		return 0, fmt.Errorf("one search takes replays of up to %d setups", maxSetups)
	}
	s.setups = append(s.setups, setup)
	return len(s.setups) - 1, nil
}

func (c *corpus) remark(format string, args ...any) {
	c.remarks = append(c.remarks, fmt.Sprintf(format, args...))
}

// refuse deals with a start that does not apply to the game. Another game's is left where it is.
func (c *corpus) refuse(name, why string) error {
	switch {
	case name == "":
		return nil
	case !c.old[name]:
		return fmt.Errorf("--from %s: %s", name, why)
	case !ownName.MatchString(name) || c.games[name] != c.search.game.Game:
		c.remark("%s was passed over: %s", name, why)
	default:
		c.remark("%s no longer applies, and was dropped: %s", name, why)
		delete(c.old, name)
		return c.remove(name)
	}
	delete(c.old, name)
	return nil
}

func (c *corpus) remove(name string) error {
	if err := os.Remove(filepath.Join(c.search.Corpus, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// An old entry is judged only by a search that did this many times the work of playing them all.
const workToJudge = 4

// save makes the folder hold the entries. Only the last call removes old ones.
func (c *corpus) save(isLast bool) error {
	s := c.search
	if s.Corpus == "" || s.stuck {
		return nil
	}
	wanted := map[string]bool{}
	for _, e := range c.entries {
		if wanted[e.name] = true; !c.old[e.name] && !c.written[e.name] {
			if err := s.writeReplay(filepath.Join(s.Corpus, e.name), e.Path); err != nil {
				return err
			}
			c.written[e.name] = true
		}
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(c.written)) {
		if !wanted[name] {
			delete(c.written, name)
			errs = append(errs, c.remove(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.old)) {
		isEntry := ownName.MatchString(name) && len(name) == 2*nameBytes+len(ending)
		if isLast && isEntry && !wanted[name] && len(c.starts) == 0 && s.stats.Ticks >= workToJudge*c.startTicks {
			delete(c.old, name)
			c.dropped, errs = c.dropped+1, append(errs, c.remove(name))
		}
	}
	return errors.Join(errs...)
}

func (s *search) writeReplay(path string, match track.Path) error {
	data, err := match.Runs.Replay(s.game, s.setups[match.Setup])
	if err != nil {
		return err
	}
	return writeFile(path, data)
}

// writeFile gives a file its name only when it is whole.
func writeFile(path string, data []byte) error {
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d", filepath.Base(path), os.Getpid()))
	err := os.WriteFile(draft, data, 0o666)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // there may be none
	}
	return err
}

const shownRemarks = 12

func (c *corpus) notes() []string {
	notes := slices.Clone(c.remarks[:min(len(c.remarks), shownRemarks)])
	if more := len(c.remarks) - shownRemarks; more > 0 {
		notes = append(notes, fmt.Sprintf("and so were %d more", more))
	}
	if c.dropped > 0 {
		notes = append(notes, fmt.Sprintf("dropped %s that no longer reach anything of their own", report.Count(c.dropped, "old replay")))
	}
	if c.search.Corpus != "" {
		notes = append(notes, fmt.Sprintf("%s has %s, of which %d are new", c.search.Corpus, report.Count(len(c.old)+len(c.written), "replay"), len(c.written)))
	}
	return notes
}
