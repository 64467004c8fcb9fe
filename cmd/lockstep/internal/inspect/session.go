// Package inspect is the server of lockstep inspect. It plays a match in processes that have the game linked in,
// and answers the questions of a page.
package inspect

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Config is what a session needs of the command.
type Config struct {
	// Build compiles the source as it is now. The session closes the result.
	Build func(context.Context) (*Build, error)
	// Why runs lockstep why on a match.
	Why func(context.Context, Match) (*report.Report, error)
	// Desync is what a desync file says, or nil.
	Desync *report.Finding
}

// Session is the runs that a page shows.
type Session struct {
	config Config
	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup

	changing sync.Mutex // held for the whole of a change of scene
	runs     int        // how many there have been

	mu         sync.Mutex
	scene      scene
	building   bool
	buildError string
	why        whyStatus
}

// A scene is the runs at one time. It is replaced as a whole.
type scene struct {
	build    *Build
	base     []*run // of the build's Matches
	whatIf   *run   // the first of them with other inputs, or nil
	previous *run   // what the main run was before the last edit of the source, or nil
	pairs    []*pair
}

func (s scene) main() *run {
	if s.whatIf != nil {
		return s.whatIf
	}
	return s.base[0]
}

func (s scene) all() []*run {
	return slices.DeleteFunc(append(slices.Clone(s.base), s.whatIf, s.previous), func(r *run) bool { return r == nil })
}

// Start builds the game and begins to play. The caller must Close the session.
func Start(ctx context.Context, config Config) (*Session, error) {
	s := &Session{config: config}
	s.ctx, s.cancel = context.WithCancel(ctx)
	if err := s.rebuild(); err != nil {
		s.Close()
		return nil, err
	}
	s.tasks.Go(s.watchSource)
	return s, nil
}

// Close ends the game's processes, and removes what was built.
func (s *Session) Close() {
	s.cancel()
	s.tasks.Wait()
	s.changing.Lock()
	defer s.changing.Unlock()
	s.current().closeAllBut(scene{})
}

func (s *Session) current() scene {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scene
}

func (s *Session) run(id int) (*run, error) {
	for _, r := range s.current().all() {
		if r.id == id {
			return r, nil
		}
	}
	return nil, errReplaced
}

func (s *Session) startRun(r *run) *run {
	s.runs++
	r.id = s.runs
	r.start(s.ctx)
	return r
}

// rebuild makes a scene of the source as it is now. If that cannot even start the match, the old scene stays.
func (s *Session) rebuild() error {
	b, err := s.config.Build(s.ctx)
	if err != nil {
		return err
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	old, next := s.current(), scene{build: b}
	for i, match := range b.Matches {
		r := &run{Match: match, build: b, trusted: old.build == nil && (len(b.Matches) == 1 || b.Matches[0].File != b.Matches[1].File)}
		if desync := match.File.Desync; s.config.Desync != nil && desync != nil && i < len(desync.Sides) {
			r.stored = &desync.Sides[i]
		}
		next.base = append(next.base, s.startRun(r))
	}
	if old.whatIf != nil {
		next.whatIf = s.startWhatIf(b, old.whatIf.edits)
	}
	for _, r := range next.base {
		<-r.began
		if p := r.now(); p.done && len(p.ticks) == 0 {
			next.closeAllBut(scene{})
			return describeFailure(r, p.stop)
		}
	}
	if old.build != nil {
		next.previous = old.main()
	}
	s.change(next)
	s.tasks.Go(next.base[0].warm)
	return nil
}

func describeFailure(r *run, stop *report.Finding) error {
	text := stop.Message
	for _, frame := range shortFinding(*stop).Stack {
		text += fmt.Sprintf("\n  %s:%d  %s", frame.File, frame.Line, report.ShortFunction(frame))
	}
	return fmt.Errorf("cannot play %s: %s", r.File.Name, text)
}

func (s *Session) startWhatIf(b *Build, edits []talk.Edit) *run {
	match := b.Matches[0]
	match.Name = "What if"
	return s.startRun(&run{Match: match, build: b, edits: edits})
}

// change pairs up the runs of a scene, and puts it in the place of the present one.
func (s *Session) change(next scene) {
	old := s.current()
	next.pairs = nil
	add := func(kind pairKind, a, b *run) {
		if i := slices.IndexFunc(old.pairs, func(p *pair) bool { return p.a == a && p.b == b }); i >= 0 {
			next.pairs = append(next.pairs, old.pairs[i])
		} else if a != nil && b != nil {
			next.pairs = append(next.pairs, newPair(kind, a, b))
		}
	}
	if len(next.base) > 1 {
		add(filePair, next.base[0], next.base[1])
	}
	add(whatIfPair, next.base[0], next.whatIf)
	add(editPair, next.previous, next.main())
	s.mu.Lock()
	s.scene = next
	s.mu.Unlock()
	old.closeAllBut(next)
}

// closeAllBut closes the runs and builds that another scene does not use.
func (s scene) closeAllBut(kept scene) {
	unused := map[*Build]bool{}
	for _, r := range s.all() {
		if !slices.Contains(kept.all(), r) {
			r.close()
			unused[r.build] = true
		}
	}
	for _, r := range kept.all() {
		delete(unused, r.build)
	}
	for b := range unused {
		b.Close()
	}
}
