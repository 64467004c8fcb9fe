package inspect

import (
	"context"
	"maps"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// status is all that the page needs to know apart from a tick. It asks several times a second.
type status struct {
	Game       string          `json:"game"`
	Rate       int             `json:"rate"`
	Main       int             `json:"main"`
	Opening    int64           `json:"opening"` // the tick for a new page to show
	Runs       []runStatus     `json:"runs"`
	Pairs      []pairStatus    `json:"pairs"`
	Sources    []string        `json:"sources"` // the files that the page can show
	Notices    []string        `json:"notices"`
	Desync     *report.Finding `json:"desync"`
	Building   bool            `json:"building"`
	BuildError string          `json:"buildError"`
	Why        whyStatus       `json:"why"`
}

type runStatus struct {
	ID       int              `json:"id"`
	Name     string           `json:"name"`
	File     string           `json:"file"`
	Players  int              `json:"players"`
	First    int64            `json:"first"`
	Last     int64            `json:"last"`
	Surveyed int64            `json:"surveyed"`
	Done     bool             `json:"done"`
	Edits    []talk.Edit      `json:"edits"`
	Findings []report.Finding `json:"findings"`
}

type whyStatus struct {
	Running bool           `json:"running"`
	Report  *report.Report `json:"report"`
	Error   string         `json:"error"`
}

func (s *Session) status(context.Context, struct{}) (status, error) {
	s.mu.Lock()
	now := s.scene
	out := status{Building: s.building, BuildError: s.buildError, Why: s.why, Desync: s.config.Desync}
	s.mu.Unlock()
	main := now.main()
	out.Game, out.Rate, out.Main, out.Notices = main.File.Game, main.File.Setup.TickRate, main.id, slices.Clone(now.build.Notices)
	if s.config.Desync != nil {
		out.Opening = s.config.Desync.Tick
	} else if main.File.Panic != nil || main.File.Stop != nil {
		out.Opening = main.File.LastTick
	}
	out.Sources = slices.Sorted(maps.Keys(now.build.sources))
	for _, r := range now.all() {
		p := r.now()
		run := runStatus{
			ID: r.id, Name: r.Name, File: r.File.Name, Players: r.File.Setup.Players, Edits: r.edits, Findings: r.findings(p),
			First: r.File.FirstTick, Last: r.last(p), Surveyed: max(r.File.FirstTick, p.recorded), Done: p.done,
		}
		out.Runs, out.Notices = append(out.Runs, run), append(out.Notices, r.File.notices...)
	}
	for _, p := range now.pairs {
		out.Pairs = append(out.Pairs, p.status())
	}
	slices.Sort(out.Notices)
	out.Notices = slices.Compact(out.Notices)
	return out, nil
}

// startWhy runs lockstep why beside the page, which finds its result in the status.
func (s *Session) startWhy(context.Context, struct{}) (struct{}, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.why.Running || s.ctx.Err() != nil {
		return struct{}{}, nil
	}
	// Of two replays, the one that this build does not repeat has the more to tell.
	r := s.scene.base[len(s.scene.base)-1]
	if first := s.scene.base[0]; first.now().mismatch != nil && r.now().mismatch == nil {
		r = first
	}
	s.why = whyStatus{Running: true}
	s.tasks.Go(func() {
		found, err := s.config.Why(s.ctx, r.Match)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.why = (whyStatus{Report: found}); err != nil {
			s.why.Error = err.Error()
		}
	})
	return struct{}{}, nil
}
