package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/job"
)

func TestBenchHoldsAFrameToItsBudget(t *testing.T) {
	t.Parallel()
	stdout, _ := output(t, games, 1, "bench", motesPackage, "--rollback", "4", "--budget", "1ns", "--ticks", "30", "--count", "1")
	contains(t, stdout, "26 frames that roll back 4 ticks", "5 Steps", "5 saves", "restore", "checksum", "FAIL motes", "over the budget of 1ns")

	file := filepath.Join(t.TempDir(), "match")
	recorded := reportOf(t, games, 0, "record", motesPackage, "-o", file, "--ticks", "40")
	stdout, _ = output(t, games, 0, "bench", motesPackage, file, "--rollback", "0", "--budget", "1h", "--count", "1", "--json")
	var got struct {
		job.FrameCosts
		OK       bool
		Checksum string
	}
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatal(err)
	}
	if !got.OK || got.Checksum != recorded.Checksum || got.Frames != 40 || got.Worst.Total <= 0 || got.Worst.Restore != 0 || got.Fields == nil {
		t.Error(stdout)
	}

	for args, want := range map[string]string{
		"":                            "name a replay to time",
		"--budget 4ms":                "add --rollback N",
		"--rollback 121":              "from 0 to 120",
		"--rollback 8 --budget 0":     "more than 0",
		"--rollback 8 --ticks 8":      "too short",
		"match --rollback 40":         "too short",
		"match --rollback 8 --seed 2": "--seed cannot be used with a replay",
	} {
		contains(t, reportOf(t, filepath.Dir(file), 2, strings.Fields("bench . "+args)...).Error, want)
	}
}

func TestBenchDoesNotTimeAGameThatWritesRoundAPagedArray(t *testing.T) {
	t.Parallel()
	text, _ := output(t, games, 1, "bench", "./straywrite", "--rollback", "2", "--ticks", "30")
	contains(t, text, "writes to a paged array without telling it at tick 21")
}
