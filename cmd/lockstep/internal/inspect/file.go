package inspect

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// File is a private copy of a replay, so that the original may change or go while it is inspected.
type File struct {
	*replay.File
	Name, Path string
	// Stop is why a match of bots ended early, where the file does not say.
	Stop *report.Finding

	notices []string
	network []replay.Network
}

// maxTicks is 23 hours at 60 ticks a second. Each tick takes about 60 bytes for each run.
const maxTicks = 5_000_000

// OpenFile copies as much of a replay as can be played into a directory. name is what the page calls it.
func OpenFile(path, name, dir string) (*File, error) {
	f, size := &File{Name: name}, int64(-1)
	original, err := replay.Open(path)
	if damage, ok := errors.AsType[damaged](err); ok {
		size, err = damage.Sound()
		f.notices = append(f.notices, fmt.Sprintf("%s: %v, at byte %d.", name, err, size))
	} else if err != nil {
		return nil, err
	} else if err := original.Close(); err != nil {
		return nil, err
	}
	if f.Path, err = copyStart(path, dir, size); err != nil {
		return nil, err
	}
	if f.File, err = replay.Open(f.Path); err != nil {
		return nil, err
	}
	if size >= 0 {
		f.notices[0] += fmt.Sprintf(" It is shown up to tick %d.", f.LastTick)
	} else if !f.Complete {
		f.notices = append(f.notices, fmt.Sprintf("%s was cut short, or is still being written. It is shown up to tick %d.", name, f.LastTick))
	}
	if f.LastTick-f.FirstTick > maxTicks {
		f.notices = append(f.notices, fmt.Sprintf("%s has more than %d ticks, and only that many are shown.", name, maxTicks))
	}
	f.readNetwork()
	return f, nil
}

// damaged is package replay's error for a file with a sound beginning.
type damaged interface {
	error
	Sound() (size int64, problem error)
}

// copyStart copies all of the file if size is negative.
func copyStart(path, dir string, size int64) (string, error) {
	source, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer source.Close() //nolint:errcheck // it is only read
	out, err := os.CreateTemp(dir, "*.replay")
	if err != nil {
		return "", err
	}
	if size < 0 {
		_, err = io.Copy(out, source)
	} else {
		_, err = io.CopyN(out, source, size)
	}
	return out.Name(), errors.Join(err, out.Close())
}

func (f *File) readNetwork() {
	for figures, err := range f.Network() {
		if err != nil {
			f.notices = append(f.notices, fmt.Sprintf("%s: some of its network figures cannot be read: %v.", f.Name, err))
		}
		if err != nil || len(f.network) == maxTicks {
			break
		}
		f.network = append(f.network, figures)
	}
	f.network = slices.Clip(f.network)
}

// lastToPlay is the tick that panicked, in a crash file.
func (f *File) lastToPlay() int64 {
	last := f.LastTick
	if f.Panic != nil {
		last++
	}
	return min(last, f.FirstTick+maxTicks)
}
