package state_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/state"
)

func schemaOf[T any](t testing.TB, rules ...state.Rule) *state.Schema[T] {
	t.Helper()
	s, err := state.NewSchema[T](rules...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func marshal[T any](t testing.TB, s *state.Schema[T], v *T) []byte {
	t.Helper()
	data, err := s.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// reloaded returns v after a trip through the encoding, which must keep the checksum and the bytes.
func reloaded[T any](t testing.TB, s *state.Schema[T], v *T) *T {
	t.Helper()
	data, loaded := marshal(t, s, v), new(T)
	if err := s.Unmarshal(data, loaded); err != nil {
		t.Fatal(err)
	}
	if s.Checksum(loaded) != s.Checksum(v) {
		t.Fatalf("the loaded state differs:\n%s", s.Diff(v, loaded, 10))
	}
	if !bytes.Equal(marshal(t, s, loaded), data) {
		t.Fatal("the loaded state encodes to other bytes")
	}
	return loaded
}

func dump[T any](t testing.TB, s *state.Schema[T], v *T) string {
	t.Helper()
	var text strings.Builder
	if err := s.Dump(&text, v); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func graphCount() uint64 {
	if testing.Short() {
		return 20
	}
	return 200
}

func TestEqualGraphsAgreeInEverything(t *testing.T) {
	s := schemaOf[graph](t)
	for seed := range graphCount() {
		a, b := randomGraph(seed), randomGraph(seed)
		if s.Checksum(a) != s.Checksum(b) || !s.Diff(a, b, 1).Empty() {
			t.Fatalf("seed %d: equal graphs differ:\n%s", seed, s.Diff(a, b, 5))
		}
		if !bytes.Equal(marshal(t, s, a), marshal(t, s, b)) || dump(t, s, a) != dump(t, s, b) {
			t.Fatalf("seed %d: equal graphs have different encodings or dumps", seed)
		}
	}
}

func TestEncodingKeepsValuesAndShape(t *testing.T) {
	s := schemaOf[graph](t)
	for seed := range graphCount() {
		g := randomGraph(seed)
		if got, want := describe(reloaded(t, s, g)), describe(g); got != want {
			t.Fatalf("seed %d: loaded\n%s\nwant\n%s", seed, got, want)
		}
	}
}

func TestRestoreIsExact(t *testing.T) {
	s := schemaOf[graph](t)
	var snapshot state.Snapshot
	for seed := range graphCount() {
		g, r := randomGraph(seed), rand.New(rand.NewPCG(seed, 2))
		want := explore(g)
		s.Save(g, &snapshot)
		for range 2 {
			for range 1 + r.IntN(200) {
				pick(r, want.leaves).change()
			}
			snapshot.Restore()
			got := explore(g)
			if got.text.String() != want.text.String() {
				t.Fatalf("seed %d: restored\n%s\nwant\n%s", seed, &got.text, &want.text)
			}
			for at := range want.seen {
				if _, ok := got.seen[at]; !ok {
					t.Fatalf("seed %d: a %s has moved", seed, at.typ)
				}
			}
		}
	}
}

func TestEveryChangeShows(t *testing.T) {
	s := schemaOf[graph](t)
	var snapshot state.Snapshot
	for seed := range graphCount() / 20 {
		g := randomGraph(seed)
		sum, before, text := s.Checksum(g), s.Capture(g), dump(t, s, g)
		s.Save(g, &snapshot)
		for _, l := range explore(g).leaves {
			l.change()
			diff := before.Diff(s.Capture(g), 1000)
			switch {
			case s.Checksum(g) == sum:
				t.Fatalf("seed %d: changing %s leaves the checksum alone", seed, l.path)
			case diff.Empty() || diff.Differences[0].Path == "(root)":
				t.Fatalf("seed %d: the diff does not place a change to %s:\n%s", seed, l.path, diff)
			case strings.HasSuffix(l.path, ".alive") && (len(diff.Differences) != 1 || !strings.HasSuffix(diff.Differences[0].Path, ".alive")):
				t.Fatalf("seed %d: a change to %s alone shows as\n%s", seed, l.path, diff)
			case dump(t, s, g) == text:
				t.Fatalf("seed %d: changing %s leaves the dump alone", seed, l.path)
			}
			snapshot.Restore()
		}
	}
}
