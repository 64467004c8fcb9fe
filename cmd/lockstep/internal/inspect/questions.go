package inspect

import (
	"context"
	"fmt"

	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/state"
	"github.com/lockstep/lockstep/state/harness"
)

// Limits on what the page may ask for at once.
const (
	pageSize   = 100 // children of one value
	maxOpen    = 1000
	maxResults = 200
)

// where is a value at a tick of a run. Not every question needs the path.
type where struct {
	Run  int
	Tick int64
	Path string
}

// reading calls read with the moment that a question is about.
func (s *Session) reading(at where, read func(*moment)) error {
	r, err := s.run(at.Run)
	if err != nil {
		return err
	}
	m, err := r.at(at.Tick)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	read(m)
	return nil
}

type page struct {
	Path  string         `json:"path"`
	From  int            `json:"from"`
	Total int            `json:"total"`
	Nodes []harness.Node `json:"nodes"`
}

type tickAnswer struct {
	*talk.Shown
	Note     string        `json:"note"`
	Pages    []page        `json:"pages"`
	Selected *harness.Node `json:"selected"`
}

func (s *Session) tick(_ context.Context, in struct {
	where
	Open []page
}) (out tickAnswer, err error) {
	if len(in.Open) > maxOpen {
		return out, fmt.Errorf("at most %d values can be open at once; close some", maxOpen)
	}
	err = s.reading(in.where, func(m *moment) {
		out = tickAnswer{Shown: m.shown, Note: m.note, Pages: in.Open}
		for i := range out.Pages {
			p := &out.Pages[i]
			if p.Nodes, p.Total = m.tree.Children(p.Path, p.From, pageSize, m.before); len(p.Nodes) == 0 && p.Total > 0 {
				p.From = (p.Total - 1) / pageSize * pageSize // the list has shrunk
				p.Nodes, _ = m.tree.Children(p.Path, p.From, pageSize, m.before)
			}
		}
		if _, way, found := m.tree.Locate(in.Path); found && len(way) > 0 {
			last := way[len(way)-1]
			if nodes, _ := m.tree.Children(last.Parent, last.Index, 1, m.before); len(nodes) > 0 {
				out.Selected = &nodes[0]
			}
		}
	})
	return out, err
}

type location struct {
	Path  string          `json:"path"`
	Way   []harness.Place `json:"way"`
	Found bool            `json:"found"`
}

func (s *Session) locate(_ context.Context, in where) (out location, err error) {
	err = s.reading(in, func(m *moment) { out.Path, out.Way, out.Found = m.tree.Locate(in.Path) })
	return out, err
}

type searchAnswer struct {
	Nodes []harness.Node `json:"nodes"`
	Cut   bool           `json:"cut"`
}

func (s *Session) search(_ context.Context, in struct {
	where
	Text string
}) (out searchAnswer, err error) {
	err = s.reading(in.where, func(m *moment) { out.Nodes, out.Cut = m.tree.Search(in.Text, maxResults) })
	return out, err
}

// diff compares a run with another, or if there is none, its tick before with this one.
func (s *Session) diff(_ context.Context, in struct {
	where
	Other int
}) (state.Diff, error) {
	var a, b []byte
	err := s.reading(in.where, func(m *moment) { a, b = m.captures[1], m.captures[0] })
	if err == nil && in.Other != 0 {
		err = s.reading(where{Run: in.Other, Tick: in.Tick}, func(m *moment) { a, b = b, m.captures[0] })
	}
	if err != nil {
		return state.Diff{}, err
	}
	return diffOf(a, b)
}

func (s *Session) writer(ctx context.Context, in where) (origin, error) {
	r, err := s.run(in.Run)
	if err != nil {
		return origin{}, err
	}
	return r.origin(ctx, in.Path, in.Tick)
}

type sourceAnswer struct {
	Text  string `json:"text"`
	Found bool   `json:"found"`
}

// source gives only what was read when the game was built, so no name can lead to another file.
func (s *Session) source(_ context.Context, in where) (out sourceAnswer, err error) {
	r, err := s.run(in.Run)
	if err == nil {
		out.Text, out.Found = r.build.sources[in.Path]
	}
	return out, err
}
