package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

const replayEnding = ".replay"

// stampedName sorts by time, and is new.
func stampedName(what, ending string) string {
	return fmt.Sprintf("%s %s%s", time.Now().Format("2006-01-02 15.04.05.000"), what, ending)
}

func (s *store) write(name string, data []byte) error {
	file := s.create(name)
	_, err := file.Write(data)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// newest lists the files with an ending, the latest first.
func (s *store) newest(ending string) []string {
	names := slices.DeleteFunc(s.names(), func(name string) bool { return !strings.HasSuffix(name, ending) })
	slices.Sort(names)
	slices.Reverse(names)
	return names
}

// keep writes a file for the player to have, and says where it went.
func (a *app) keep(name string, data []byte) (where string) {
	if err := a.store.write(name, data); err != nil {
		return "It could not be saved: " + err.Error()
	}
	return a.store.export(name)
}

// recordMatch gives each match of a lobby a replay of its own.
func (a *app) recordMatch(game string) func(int) (io.WriteCloser, error) {
	return func(int) (io.WriteCloser, error) { return a.store.create(stampedName(game, replayEnding)), nil }
}
