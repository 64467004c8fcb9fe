package main

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

func TestCheckFindsWhatComesFromOutsideTheInputs(t *testing.T) {
	t.Parallel()
	r := reportOf(t, games, 1, "check", "./local", "--ticks", "40")
	got := map[string]string{}
	for _, f := range r.Findings {
		for _, line := range f.Excerpt {
			if line.Line == f.Line {
				got[strings.Join(strings.Fields(line.Text), " ")] = fmt.Sprintf("%s; %s; %s", f.Check, f.Verdict(), f.Path)
			}
		}
	}
	want := map[string]string{
		"if t.Inputs[w.me] {":                              "outside; local-data, confirmed by experiment; mines",
		`language = os.Getenv("LOCAL_LANGUAGE")`:           "outside; environment, confirmed by experiment; sight",
		"if volume == 7 {":                                 "outside; local-data, inferred; ",
		`_ = os.Remove(filepath.Join(os.DevNull, "best"))`: "outside; side-effect, confirmed by experiment; ",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	contains(t, r.Text(), "Tick.Emit", "local.world.Watch sets it at game.go:", "time.Now reads the machine's clock, and may reach the state")
}
