package trial

import (
	"bytes"
	"image/png"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

const (
	aftermathTicks   = 240
	aftermathBytes   = 64 << 20
	maxPicturePixels = 4096 * 4096
	pageDifferences  = 300
)

// aftermath plays on for a while, up to a last tick. A panic ends it early.
func (r *run[S, I]) aftermath(last int64, step func() error) *job.Aftermath {
	after := &job.Aftermath{Captures: [][]byte{r.Capture().Bytes()}, First: r.picture()}
	_ = Catch(r.marker, func() {
		last = min(last, r.Tick()+min(aftermathTicks, int64(aftermathBytes/len(after.Captures[0]))))
		for r.Tick() < last && step() == nil {
			after.Captures = append(after.Captures, r.Capture().Bytes())
		}
		after.Last = r.picture()
	})
	return after
}

func (r *run[S, I]) aftermathOf(s *script[I]) *job.Aftermath {
	return r.aftermath(int64(len(s.frames)), func() error { return r.step(s.frames[r.Tick()]) })
}

// picture returns nothing if the game cannot draw this run, which may be headless.
func (r *run[S, I]) picture() []byte {
	var before lockstep.Snapshot
	r.Save(&before)
	defer r.Restore(&before) // Draw may be what is at fault
	var encoded bytes.Buffer
	_ = Catch(r.marker, func() {
		r.call(report.Draw, r.Tick(), func() {
			picture := r.Draw()
			if picture == nil || int64(picture.Bounds().Dx())*int64(picture.Bounds().Dy()) > maxPicturePixels || png.Encode(&encoded, picture) != nil {
				encoded.Reset()
			}
		})
	})
	return encoded.Bytes()
}

// Illustrate sets two runs side by side.
func Illustrate(a, b *job.Aftermath) *report.Illustration {
	illustration := &report.Illustration{First: [2][]byte{a.First, b.First}}
	if len(a.Captures) == len(b.Captures) && len(a.Captures) > 1 {
		illustration.Last = [2][]byte{a.Last, b.Last}
	}
	for i := range min(len(a.Captures), len(b.Captures)) {
		first, errA := state.ParseCapture(a.Captures[i])
		second, errB := state.ParseCapture(b.Captures[i])
		if errA != nil || errB != nil {
			break
		}
		if i == 0 {
			illustration.Diff = first.Diff(second, pageDifferences)
		}
		illustration.Growth = append(illustration.Growth, first.Diff(second, 0).More)
	}
	return illustration
}
