package trial

import (
	"errors"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/job"
	"github.com/lockstep/lockstep/internal/report"
	"github.com/lockstep/lockstep/state"
)

// checkpoint plays the match once, so that experiments on a late fault can start shortly before it.
func (s stage[S, I]) checkpoint(options job.Check) (_ *job.Checkpoint, err error) {
	t := &trial[S, I]{stage: s, Check: options}
	if t.Replay != "" {
		if t.recording, err = t.loadRecording(t.Replay, t.Ticks); err != nil {
			return nil, err
		}
	}
	r, err := t.start(report.Twin, t.setup(t.Seed))
	var c job.Checkpoint
	var frames []lockstep.Frame[I]
	for bots := dice(t.setup(t.Seed), "bots"); err == nil && r.Tick() < t.Ticks; {
		if r.Tick() == t.SaveAt {
			if c.Save, err = r.Marshal(); err != nil {
				return nil, err
			}
		}
		frame := t.recording.nextFrame(r, bots)
		if r.Tick() >= t.SaveAt {
			frames = append(frames, frame)
		}
		err = r.step(frame)
	}
	if err == nil {
		c.Frames, err = encodeFrames(r.Schema(), frames)
	}
	return &c, err
}

// resume makes the reference start where its first run does.
func (t *trial[S, I]) resume(ref *reference[S, I], first *run[S, I]) error {
	if ref.schema = first.Schema(); t.From == nil {
		return nil
	}
	frames, err := t.receive(first, t.From.Frames, int(t.Ticks-first.Tick()))
	if err != nil {
		return err
	}
	ref.first, ref.captures = first.Tick(), make([]*state.Capture, first.Tick())
	ref.startAt(ref.first)
	t.recording = &recording[S, I]{setup: first.Setup(), frames: append(make([]lockstep.Frame[I], ref.first), frames...)}
	if int64(len(t.recording.frames)) < t.Ticks {
		return errors.New("the checkpoint's inputs end too soon")
	}
	return nil
}
