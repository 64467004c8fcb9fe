package inspect

import (
	"context"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/why"
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// origin is the last tick that changed a value, with that tick's writes to it in order.
type origin struct {
	Found   bool           `json:"found"` // or else it has been the same since the first tick
	Tick    int64          `json:"tick"`
	Old     string         `json:"old"`
	New     string         `json:"new"`
	Writes  []report.Write `json:"writes"`
	Warning string         `json:"warning"`
}

// origin finds the tick in the ordinary build, which is quick, and traces only that one.
func (r *run) origin(ctx context.Context, path string, tick int64) (origin, error) {
	o, err := r.lastChange(ctx, path, tick)
	if err != nil || !o.Found {
		return o, err
	}
	file, _, err := r.source(o.Tick)
	if err != nil {
		return o, err
	}
	err = r.build.trace(r.Side, func(watcher *why.Watcher) (err error) {
		o.Writes, o.Warning, err = watcher.Writes(path, o.Tick, func(program job.Program) error {
			w := r.newWorker()
			w.ctx, w.program = ctx, program
			defer w.close()
			_, err := w.ask(talk.Question{File: file, Play: &o.Tick})
			return err
		})
		return err
	})
	switch {
	case err != nil:
		o.Warning = "The line was not found: " + err.Error()
	case len(o.Writes) == 0 && hasParts(o.Old) && hasParts(o.New):
		o.Warning += " The change is further inside this value. Open it, and choose a part that is marked as changed in that tick."
	case len(o.Writes) == 0:
		o.Warning += " No statement was seen to make this change. If the game is not deterministic, the tick may have gone differently when it was traced."
	}
	for i, w := range o.Writes { // the page follows pointers without showing them
		o.Writes[i].Old, o.Writes[i].New = strings.TrimPrefix(w.Old, "&"), strings.TrimPrefix(w.New, "&")
	}
	shorten(&report.Report{Writes: o.Writes})
	return o, nil
}

// hasParts takes a value as the tree writes it. The traced build does not look behind the pointers of such a value.
func hasParts(text string) bool {
	return strings.HasPrefix(text, "len ") || strings.HasPrefix(text, "{")
}

// The search goes back in windows that grow, since a scan can only go forward.
const (
	firstWindow   = 4
	longestWindow = 512 // where a keyframe is near the start of each
)

func (r *run) lastChange(ctx context.Context, path string, tick int64) (o origin, err error) {
	first := r.File.FirstTick
	for window := int64(firstWindow); !o.Found && tick > first; window *= 4 {
		if r.now().saves {
			window = min(window, longestWindow)
		}
		if rest, ok := r.nextRest(path, tick-1); ok && rest.From < tick {
			tick, window = rest.From, firstWindow
		}
		from := max(first, tick-window)
		for at := from; at < tick; {
			scanned, err := r.scan(ctx, path, talk.Span{From: at, To: tick})
			if err != nil {
				return o, err
			}
			if s, n := scanned.Samples, len(scanned.Samples); n > 1 {
				o = origin{Found: true, Tick: s[n-1].Tick, Old: s[n-2].Text, New: s[n-1].Text}
			}
			at = scanned.Reached
		}
		tick = from
	}
	return o, nil
}
