package inspect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
)

const maxEdits = 100

// setEdits plays the match again with these changes to its inputs, in place of any earlier ones.
func (s *Session) setEdits(_ context.Context, in struct{ Edits []talk.Edit }) (struct{}, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	next := s.current()
	if len(in.Edits) > maxEdits {
		return struct{}{}, fmt.Errorf("there can be at most %d changes; save the replay, and inspect that to make more", maxEdits)
	}
	for _, edit := range in.Edits {
		if err := next.base[0].try(edit); err != nil {
			return struct{}{}, err
		}
	}
	next.whatIf, next.previous = nil, nil
	if len(in.Edits) > 0 {
		next.whatIf = s.startWhatIf(next.build, in.Edits)
	}
	s.change(next)
	return struct{}{}, nil
}

func (r *run) try(edit talk.Edit) error {
	first, last := r.File.FirstTick+1, r.File.lastToPlay()
	switch {
	case edit.Player < 0 || edit.Player >= r.File.Setup.Players:
		return fmt.Errorf("there is no player %d; the match has the players 0 to %d", edit.Player, r.File.Setup.Players-1)
	case edit.From < first || edit.To < edit.From || edit.To > last:
		return fmt.Errorf("cannot change the ticks from %d to %d; the match has inputs for the ticks %d to %d", edit.From, edit.To, first, last)
	case len(edit.Fields) == 0:
		return errors.New("nothing is changed; give a field of the input a value")
	}
	w := r.newWorker()
	defer w.close()
	_, err := w.ask(talk.Question{File: r.File.Path, Try: &edit})
	return err
}

// save writes the match with its changed inputs to a new file, once it has been played to its end.
func (s *Session) save(_ context.Context, in struct{ Name string }) (out struct{}, err error) {
	r := s.current().whatIf
	switch {
	case r == nil:
		return out, errors.New("no input has been changed, so there is nothing to save")
	case !filepath.IsLocal(in.Name) || filepath.Ext(in.Name) != ".replay":
		return out, fmt.Errorf("%q must end in .replay, and lie in or under the directory where the command was started", in.Name)
	case !r.now().done:
		return out, errPending
	}
	source, err := os.Open(r.now().own)
	if err != nil {
		return out, err
	}
	defer source.Close() //nolint:errcheck // it is only read
	root, err := os.OpenRoot(".")
	if err != nil {
		return out, err
	}
	defer root.Close() //nolint:errcheck // it is only a way to the directory
	file, err := root.OpenFile(in.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return out, fmt.Errorf("%s exists, and no file is ever overwritten; choose another name", in.Name)
	} else if err != nil {
		return out, err
	}
	_, err = io.Copy(file, source)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = root.Remove(in.Name) // half a replay is of no use
	}
	return out, err
}
