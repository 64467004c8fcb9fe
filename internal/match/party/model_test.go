package party

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// checkModel returns what spin's verifier says of the model with some definitions.
func checkModel(t *testing.T, definitions string) string {
	t.Helper()
	if _, err := exec.LookPath("spin"); err != nil && os.Getenv("CI") == "" {
		t.Skip("the model was not checked, since spin is not installed")
	}
	model, err := filepath.Abs("handover.pml")
	if err != nil {
		t.Fatal(err)
	}
	spin, dir := []string{"spin"}, t.TempDir()
	for definition := range strings.FieldsSeq(definitions) {
		spin = append(spin, "-D"+definition)
	}
	var out []byte
	for _, line := range [][]string{
		append(spin, "-a", model),
		{"cc", "-O1", "-w", "-DSAFETY", "-DCOLLAPSE", "-DNOREDUCE", "-DMEMLIM=4000", "-o", "pan", "pan.c"},
		{filepath.Join(dir, "pan"), "-m100000", "-w22", "-n"},
	} {
		command := exec.CommandContext(t.Context(), line[0], line[1:]...)
		command.Dir = dir
		if out, err = command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line[0], err, out)
		}
	}
	return string(out)
}

// LOCKSTEP_MODEL gives other bounds to check, such as "N=4 ROUNDS=1 CHANGES=1 FIRST=7".
func TestTheModelOfAHandOverIsSafe(t *testing.T) {
	bounds := []string{"ROUNDS=2 CHANGES=1 GOODBYES", "ROUNDS=2 CHANGES=0 TICKS=2"}
	if other := os.Getenv("LOCKSTEP_MODEL"); other != "" {
		bounds = []string{other}
	}
	for _, definitions := range bounds {
		out := checkModel(t, definitions)
		if !strings.Contains(out, "errors: 0") || strings.Contains(out, "Search not completed") || strings.Contains(out, "too small") {
			t.Errorf("with %s:\n%s", definitions, out)
		}
	}
}

func TestTheModelFailsWithoutEachOfItsRules(t *testing.T) {
	for _, definitions := range []string{
		"FORGETS_FORMER_VOTERS", "TURNS_AT_ONCE", "FORGETS_ITS_VOTE", "KEEPS_OWN_ROSTER ROUNDS=1", "OFFERS_AT_ONCE CHANGES=0",
		"KEEPS_OWN_LOG CHANGES=0 TICKS=2", "LEAVES_WITHOUT_ROSTER CHANGES=1 GOODBYES",
	} {
		if out := checkModel(t, definitions); !strings.Contains(out, "assertion violated") {
			t.Errorf("with %s:\n%s", definitions, out)
		}
	}
}
