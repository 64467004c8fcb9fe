package inspect

import (
	"context"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
)

// A plot or a search over a whole match is made of many short questions, each from the tick that the last one reached.
// So the page can show its progress, and ends it by asking no more.

func (s *Session) scanFrom(ctx context.Context, at where) (scanned *talk.Scanned, done bool, err error) {
	r, err := s.run(at.Run)
	if err != nil {
		return nil, false, err
	}
	last := r.last(r.now())
	if scanned, err = r.scan(ctx, at.Path, talk.Span{From: min(at.Tick, last), To: last}); err != nil {
		return nil, false, err
	}
	return scanned, scanned.Reached == last, nil
}

type series struct {
	Ticks   []int64    `json:"ticks"`
	Values  []*float64 `json:"values"`
	Reached int64      `json:"reached"`
	Done    bool       `json:"done"`
}

func (s *Session) series(ctx context.Context, in where) (out series, err error) {
	scanned, done, err := s.scanFrom(ctx, in)
	if err != nil {
		return out, err
	}
	out = series{Reached: scanned.Reached, Done: done}
	for _, sample := range scanned.Samples {
		out.Ticks, out.Values = append(out.Ticks, sample.Tick), append(out.Values, sample.Number)
	}
	return out, nil
}

type findAnswer struct {
	Tick    *int64 `json:"tick"`
	Seen    bool   `json:"seen"` // the state had the value on some tick
	Reached int64  `json:"reached"`
	Done    bool   `json:"done"`
}

// find looks for a tick on which a condition comes to hold. With Inclusive, the first tick counts if it holds there.
func (s *Session) find(ctx context.Context, in struct {
	where
	condition
	Inclusive bool
}) (out findAnswer, err error) {
	if err := in.validate(); err != nil {
		return out, err
	}
	scanned, done, err := s.scanFrom(ctx, in.where)
	if err != nil {
		return out, err
	}
	samples := scanned.Samples
	out = findAnswer{Reached: scanned.Reached, Done: done, Seen: slices.ContainsFunc(samples, func(s talk.Sample) bool { return s.Text != "" })}
	for i, sample := range samples {
		isNew := i == 0 && in.Inclusive || i > 0 && !in.holds(samples[i-1].Text)
		if in.Operator == changes && i > 0 || isNew && in.holds(sample.Text) {
			out.Tick = &sample.Tick
			break
		}
	}
	return out, nil
}
