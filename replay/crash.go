package replay

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// CrashConfig says what a crash recorder keeps.
type CrashConfig struct {
	Checksums ChecksumLevel
	Probes    ProbeLevel
	// Keep is how much play before the panic the file holds: from this to half as much again. 0 means 30 seconds.
	Keep time.Duration
	// MaxMemory is how many bytes of recording may be held; 0 means 32 MiB. If Keep needs more, less is kept.
	// The recording has one compressed copy of the state. The last good state is one more, which does not count.
	MaxMemory int
	// OnCrash is told of the file, or of why there is none, before the panic goes on.
	// By default that is printed to standard error.
	OnCrash func(path string, err error)
}

// NewCrashRecorder returns a Recorder that keeps the last stretch of play in memory. If Step panics, it restores
// the last good state, and writes that and a replay that reproduces the panic to a new file in dir.
//
// Where another process could not load the state, or one stretch of it is past MaxMemory, it streams the
// recording to that file as the game runs, and stores a dump of the last good state. Close removes the file
// unless there was a panic.
func NewCrashRecorder[S, I any](dir string, sim *lockstep.Sim[S, I], config CrashConfig) (*Recorder[S, I], error) {
	if config.Keep < 0 || config.MaxMemory < 0 {
		return nil, errors.New("replay: Keep and MaxMemory cannot be negative; leave them 0 for the defaults")
	}
	// Found out now, and not when the file is needed.
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("replay: cannot make the directory for crash files: %w", err)
	}
	log := &crashLog{dir: dir, budget: cmp.Or(config.MaxMemory, 32<<20), report: config.OnCrash, version: versionFor(sim.Setup())}
	r := &Recorder[S, I]{sim: sim, crashes: log, lastGood: sim.NewHistory()}
	every := cmp.Or(config.Keep, 30*time.Second) / (keptStretches - 1)
	if err := r.begin(log, Config{config.Checksums, config.Probes, every}); err != nil {
		return nil, err
	}
	return r, nil
}

// keptStretches is two whole stretches between keyframes, and the one that is being played.
const keptStretches = 3

// crashLog holds chunks in memory, forgetting the oldest, until it has to stream them to a file.
type crashLog struct {
	dir    string
	budget int
	report func(path string, err error)

	version byte
	header  []byte
	chunks  []heldChunk
	size    int

	file *os.File
	out  *chunk.Writer
}

type heldChunk struct {
	kind      chunk.Kind
	payload   []byte
	starts    bool // a replay can begin with it
	stateSize int  // of a keyframe that has been shrunk, and otherwise 0
}

// heldOverhead counts the heldChunk itself, which outweighs the payload of a quiet second.
const heldOverhead = 64

func (l *crashLog) streaming() bool { return l.out != nil }

// Put implements chunkSink.
func (l *crashLog) Put(kind chunk.Kind, payload []byte) error {
	if l.streaming() {
		return l.out.Put(kind, payload)
	}
	if kind == headerChunk {
		l.header = slices.Clone(payload)
		return nil
	}
	held := heldChunk{kind: kind, payload: slices.Clone(payload)}
	if kind == keyframeChunk {
		k, err := parseKeyframe(payload)
		held.starts = err == nil && k.kind == savedState
		if held.starts {
			if err := l.shrinkNewest(&k); err != nil {
				return err
			}
		}
	}
	l.chunks, l.size = append(l.chunks, held), l.size+len(payload)+heldOverhead
	if kind == keyframeChunk && !held.starts {
		return l.stream()
	}
	// Only play makes room, so the last good state does not push out the stretch that led to it.
	for kind == ticksChunk && (l.stretches() > keptStretches || l.stretches() > 1 && l.size > l.budget) {
		l.forgetStretch()
	}
	if l.size > l.budget && (l.stretches() == 1 || kind == probesChunk) {
		return l.stream()
	}
	return nil
}

func (l *crashLog) shrinkNewest(newer *keyframe) error {
	for i, c := range slices.Backward(l.chunks) {
		if c.starts {
			err := l.chunks[i].shrink(newer)
			l.size += len(l.chunks[i].payload) - len(c.payload)
			return err
		}
	}
	return nil
}

func (l *crashLog) stretches() (n int) {
	for _, c := range l.chunks {
		if c.starts {
			n++
		}
	}
	return n
}

func (l *crashLog) forgetStretch() {
	next := 1 + slices.IndexFunc(l.chunks[1:], func(c heldChunk) bool { return c.starts })
	for _, c := range l.chunks[:next] {
		l.size -= len(c.payload) + heldOverhead
	}
	l.chunks = slices.Delete(l.chunks, 0, next)
}

func (l *crashLog) stream() (err error) {
	if err := expandKeyframes(l.chunks); err != nil {
		return err
	}
	if l.file, err = os.CreateTemp(l.dir, "crash-*.replay"); err != nil {
		return err
	}
	l.out = &chunk.Writer{To: l.file, Version: l.version}
	err = l.out.Put(headerChunk, l.header)
	for i := 0; i < len(l.chunks) && err == nil; i++ {
		err = l.out.Put(l.chunks[i].kind, l.chunks[i].payload)
	}
	l.header, l.chunks = nil, nil
	return err
}

// keep makes sure that the recording is on the disk, and reports it. err is how finishing it went.
func (l *crashLog) keep(err error) error {
	if err == nil && !l.streaming() {
		err = wrap(l.stream())
	}
	path := ""
	if l.file != nil {
		path, err = l.file.Name(), errors.Join(err, l.file.Sync(), l.file.Close())
	}
	switch {
	case l.report != nil:
		l.report(path, err)
	case err != nil:
		fmt.Fprintf(os.Stderr, "the game panicked, and its crash file could not be written: %v\n", err)
	default:
		fmt.Fprintf(os.Stderr, "the game panicked; to see it again, run: %s\n", plain.Command("lockstep", "verify", "PKG", path))
	}
	return err
}

func (l *crashLog) discard() error {
	if l.chunks = nil; l.file == nil {
		return nil
	}
	return wrap(errors.Join(l.file.Close(), os.Remove(l.file.Name())))
}
