package search

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
)

// Limits on a corpus.
const (
	maxEntries    = 256
	maxCorpusSize = 64 << 20 // of its inputs, before they are compressed
)

// entry is a match that is worth keeping.
type entry struct {
	track.Path
	name   string // of its file
	ticks  int
	worker int // that found it
	marks  int // that it holds
	blocks int // of those, the ones for code
}

type holder struct {
	*entry
	score float64
}

// corpus is the fewest matches that hold the best of every mark.
type corpus struct {
	folder
	search  *search
	entries []*entry
	holders map[string]holder
	fresh   []*entry    // from the last round
	starts  []job.Start // that have yet to be played
	wayBack []track.Path
}

func isBlock(key string) bool { return strings.HasPrefix(key, "block ") }

func (c *corpus) nameOf(path track.Path) string {
	s := c.search.setups[path.Setup]
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %d %q %q %q", s.Seed, s.Players, s.Vacant, s.Level, s.Profiles, []byte(path.Runs)))
	return fmt.Sprintf("%x", sum[:nameBytes])
}

// share returns what a worker is to play before it searches. One that is new has lost all that it knew.
func (c *corpus) share(worker, workers int, isNew bool) (starts []job.Start, shared []track.Path) {
	for i := worker; i < len(c.starts); i += workers {
		starts = append(starts, c.starts[i])
	}
	if isNew {
		for _, e := range c.entries {
			starts = append(starts, job.Start{Path: e.Path, Game: c.search.game.Game, Version: c.search.game.Version})
		}
		for _, path := range c.wayBack {
			starts = append(starts, job.Start{Path: path, Game: c.search.game.Game, Version: c.search.game.Version})
		}
		return starts, nil
	}
	fresh := slices.Clone(c.fresh)
	slices.SortStableFunc(fresh, func(a, b *entry) int { return cmp.Or(b.blocks-a.blocks, b.marks-a.marks) })
	for _, e := range fresh {
		if e.worker != worker && e.marks > 0 {
			shared = append(shared, e.Path)
		}
	}
	return starts, shared
}

// A worker that replaces a dead one plays the fatal match up to this many ticks before its last run could have begun.
const crashMargin = 256

// survive keeps the next worker from a start that has ended the last one, and lets it go on from near there.
func (c *corpus) survive(fatal track.Path) {
	frames, _ := fatal.Runs.Frames() // a damaged journal gives none
	leadsThere := func(path track.Path) bool {
		return path.Setup == fatal.Setup && len(frames) > 0 && hasPrefix(path.Runs, frames)
	}
	c.starts = slices.DeleteFunc(c.starts, func(start job.Start) bool { return leadsThere(start.Path) })
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool { return leadsThere(e.Path) })
	c.wayBack = slices.DeleteFunc(c.wayBack, leadsThere)
	if len(frames) > crashMargin && len(c.wayBack) < 8 {
		c.wayBack = append(c.wayBack, track.Path{Setup: fatal.Setup, Runs: track.RunsOf(frames[:len(frames)-crashMargin])})
	}
}

func hasPrefix(runs track.Runs, prefix []track.Frame) bool {
	frames, _ := track.Runs(nil).AppendPart(runs, 0, len(prefix)).Frames() // the search has written them
	return slices.EqualFunc(frames, prefix, track.Same)
}

func (c *corpus) take(worker int, y job.Yield) {
	c.starts = slices.DeleteFunc(c.starts, func(start job.Start) bool {
		_, isRefused := y.Refused[start.Name]
		return isRefused || slices.Contains(y.Played, start.Name)
	})
	for _, k := range y.Keepers {
		name := cmp.Or(k.Start, c.nameOf(k.Path)+ending)
		i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.name == name })
		e := &entry{Path: k.Path, name: name, ticks: k.Runs.Ticks(), worker: worker}
		if i >= 0 {
			e = c.entries[i]
		}
		for _, mark := range k.Marks {
			c.claim(e, mark)
		}
		if i < 0 && e.marks > 0 {
			c.entries, c.fresh = append(c.entries, e), append(c.fresh, e)
		}
	}
	c.trim()
}

// claim leaves a tie with the match that was first, so that a corpus in version control changes little.
func (c *corpus) claim(e *entry, mark job.Mark) {
	old, isHeld := c.holders[mark.Key]
	if isHeld && old.score >= mark.Score {
		return
	} else if isHeld {
		old.marks--
	}
	c.holders[mark.Key] = holder{e, mark.Score}
	if e.marks++; isBlock(mark.Key) {
		e.blocks++
	}
}

// trim keeps within the limits. The matches that reach code of their own go last.
func (c *corpus) trim() {
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool { return e.marks == 0 })
	best := slices.Clone(c.entries)
	slices.Reverse(best)
	slices.SortStableFunc(best, func(a, b *entry) int { return min(b.blocks, 2) - min(a.blocks, 2) })
	size := 0
	for i, e := range best {
		if size += len(e.Runs) + len(c.search.setups[e.Setup].Level); i > 0 && (i >= maxEntries || size > maxCorpusSize) {
			e.marks = 0
		}
	}
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool { return e.marks <= 0 })
}
