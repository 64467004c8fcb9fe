package spool

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/lockstep/lockstep/internal/relay/store"
)

const id = "0123456789abcdef0123456789abcdef"

type shelf struct {
	err  error
	most int // bytes in a file, if not 0
	got  string
}

func (s *shelf) PutFile(_ context.Context, e store.Entry, path string) error {
	data, err := os.ReadFile(path)
	if s.most > 0 && len(data) > s.most {
		return errors.New("too large")
	}
	if s.err == nil {
		s.got += fmt.Sprintf("%s %v %s;", e.Game, e.Players, data)
	}
	return errors.Join(err, s.err)
}

func open(t *testing.T, dir string) (*Spool, *shelf) {
	to := new(shelf)
	s, err := Open(dir, to, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	return s, to
}

func TestAFileIsKeptUntilItIsStoredAndNoLonger(t *testing.T) {
	dir := t.TempDir()
	s, to := open(t, dir)
	s.Create(store.Entry{ID: id + "-desync1"}).Close()
	f := s.Create(store.Entry{ID: id, Game: "g"})
	fmt.Fprint(f, "one ")
	s.flush()
	f.AddPlayer(store.Player{Subject: "ann"})
	fmt.Fprint(f, "two")
	if s.Send(t.Context()); to.got != "" {
		t.Errorf("%q was sent while it was open", to.got)
	}
	f.Close()
	to.err = errors.New("away")
	if s.Send(t.Context()); s.Stats() != (Stats{Waiting: 1, WaitingBytes: 7}) {
		t.Errorf("the counts are %+v", s.Stats())
	}
	to.err = nil
	s.Send(t.Context())
	s.Send(t.Context())
	want := fmt.Sprintf("g %v one two;", []store.Player{{Subject: "ann"}})
	if left, _ := os.ReadDir(dir); to.got != want || len(left) > 0 || s.Stats() != (Stats{Stored: 1}) {
		t.Errorf("%q was sent, %v is left, and the counts are %+v", to.got, left, s.Stats())
	}
}

func TestWhatAVersion1RelayLeftInACrashIsStored(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{id + ".part": "cut", id + ".json": `{"id":"` + id + `","game":"g","version":"1"}`, "notes.replay": "x"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, to := open(t, dir)
	if s.Send(t.Context()); to.got != "g [] cut;" {
		t.Errorf("%q was sent", to.got)
	}
}

func TestADiskThatFailsForAWhileLosesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "spool")
	s, to := open(t, dir)
	f := s.Create(store.Entry{ID: id, Game: "g"})
	fmt.Fprint(f, "one ")
	s.flush()
	fmt.Fprint(f, "two")
	away := os.Rename(dir, dir+"2")
	s.flush()
	if err := errors.Join(away, os.Rename(dir+"2", dir)); err != nil {
		t.Fatal(err)
	}
	f.Close()
	if s.Send(t.Context()); to.got != "g [] one two;" {
		t.Errorf("%q was sent", to.got)
	}
}

func TestAFileThatIsNeverTakenHoldsUpNoOther(t *testing.T) {
	s, to := open(t, t.TempDir())
	to.most = 5
	for i, text := range []string{"too large", "small"} {
		f := s.Create(store.Entry{ID: fmt.Sprintf("%032x", i), Game: "g"})
		fmt.Fprint(f, text)
		f.Close()
	}
	s.Send(t.Context())
	if s.Send(t.Context()); to.got != "g [] small;" || s.Stats().Waiting != 1 {
		t.Errorf("%q was sent, and the counts are %+v", to.got, s.Stats())
	}
}
