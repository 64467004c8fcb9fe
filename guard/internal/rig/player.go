package rig

import (
	"path/filepath"
	"strings"
	"testing"
)

// What the player reports of a match's desyncs, without and with a player who is -faulty.
const (
	InSync    = "[]"
	Recovered = "[70]"
)

// Match plays two builds of the player against each other.
func Match(t *testing.T, host, guest Program, transport, desyncs string) {
	t.Helper()
	hosting := host.Start(t, "host", transport)
	Finish(t, desyncs, guest.Start(t, "join", hosting.Lines(1)[0]), hosting)
}

// Finish waits for two players, who must both have played to the end and have the same checksum.
func Finish(t *testing.T, desyncs string, a, b *Process) {
	t.Helper()
	_, first, _ := strings.Cut(a.Exits(0), "finished: ")
	_, second, _ := strings.Cut(b.Exits(0), "finished: ")
	if want := "tick 180, desyncs " + desyncs + ", present 11, "; first != second || !strings.HasPrefix(first, want) {
		t.Fatalf("want both players to end with %q and one checksum, and they end with:\n%s%s", want, first, second)
	}
}

// ReadAlike fails unless a second build finds in a file what its writer does.
func ReadAlike(t *testing.T, writer, reader Program, kind, file string) {
	t.Helper()
	if want, got := writer.Run(t, "read", kind, file), reader.Run(t, "read", kind, file); got != want {
		t.Errorf("the build that wrote the %s reads:\n%sand the other reads:\n%s", kind, want, got)
	}
}

// Exchange has one build write a replay, a save or a solution, and the other read it.
func Exchange(t *testing.T, writer, reader Program, kind string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "a "+kind)
	writer.Run(t, "write", kind, file)
	ReadAlike(t, writer, reader, kind, file)
}
