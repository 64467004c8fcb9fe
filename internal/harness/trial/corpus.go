package trial

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// ReplayEnding is that of the files in a corpus.
const ReplayEnding = ".replay"

// ListCorpus returns the absolute paths of the replays in a folder, by name.
func ListCorpus(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ReplayEnding && !entry.IsDir() && entry.Name()[0] != '.' {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// ReadCorpus is ListCorpus for the checks, to which a folder with no replays is a mistake.
func ReadCorpus(dir string) ([]string, error) {
	paths, err := ListCorpus(dir)
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s has no %s files", dir, ReplayEnding)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the corpus: %w; lockstep explore PKG --corpus DIR makes one", err)
	}
	return paths, nil
}

// playAll checks the matches of bots, and then those of the corpus, until one fails.
func (t *trial[S, I]) playAll() (err error) {
	if !t.NoBots {
		err = t.soak()
	}
	for i := 0; i < len(t.Corpus) && err == nil && len(t.report.Findings) == 0; i++ {
		t.marker.SetEntry(i + 1)
		err = t.checkEntry(t.Corpus[i])
	}
	return err
}

func (t *trial[S, I]) checkEntry(path string) error {
	t.entry = path
	ticks, err := lengthOf(path)
	if err == nil {
		t.recording, err = t.loadRecording(path, ticks)
	}
	if err != nil {
		t.report.Skipped = append(t.report.Skipped, report.Skip{
			Check: report.Corpus, Why: fmt.Sprintf("%s cannot be played: %s", filepath.Base(path), strings.TrimPrefix(err.Error(), "replay: ")),
		})
		return nil
	}
	t.Replay, t.Ticks, t.length = path, ticks, ticks
	t.report.Corpus++
	err = t.repeat(t.recording.setup.Seed)
	for i := range t.report.Findings {
		t.report.Findings[i].Replay = path
	}
	return err
}

func lengthOf(path string) (ticks int64, err error) {
	file, err := replay.Open(path)
	if err != nil {
		return 0, err
	}
	if ticks = TicksIn(file); file.FirstTick > 0 || ticks < 1 || ticks > MaxTicks {
		err = fmt.Errorf("the checks play from tick 0, for 1 to %d ticks", MaxTicks)
	}
	return ticks, errors.Join(err, file.Close())
}

// TicksIn returns how many ticks it takes to play a replay, with the one that a crash file ends in.
func TicksIn(file *replay.File) int64 {
	if file.Panic != nil {
		return file.LastTick + 1
	}
	return file.LastTick
}
