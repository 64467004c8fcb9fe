package vet

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

const dmathPath = report.Module + "/dmath"

func mendSample(t *testing.T) Change {
	t.Helper()
	changes, err := sampleFindings(t, "mend").Changes()
	if err != nil || len(changes) != 1 {
		t.Fatalf("%d changes, %v", len(changes), err)
	}
	return changes[0]
}

// The mended sample is a package too, so the shared run shows that it compiles and leaves nothing to fix.
func TestFixesGiveTheMendedSample(t *testing.T) {
	want := strings.Replace(read(t, "testdata/mended/mend.go"), "package mended", "package mend", 1)
	if got := string(mendSample(t).New); got != want {
		t.Errorf("got:\n%s", got)
	}
	if left := sampleFindings(t, "mended").Findings; len(left) > 0 {
		t.Errorf("still found: %v", left)
	}
}

func TestDiffIsAPatchThatGivesTheFixedFile(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git applies the patch, and is not installed")
	}
	change, dir := mendSample(t), t.TempDir()
	change.Path = filepath.Join(dir, "mend.go")
	if err := os.WriteFile(change.Path, change.Old, 0o666); err != nil {
		t.Fatal(err)
	}
	apply := exec.Command("git", "-c", "core.autocrlf=false", "apply")
	apply.Dir, apply.Stdin = dir, strings.NewReader(change.Diff(dir))
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if got := read(t, change.Path); got != string(change.New) {
		t.Errorf("got:\n%s", got)
	}
}

func TestFixesAvoidTakenNamesAndSayWhatTheyLeave(t *testing.T) {
	r := sampleFindings(t, "taken")
	changes, err := r.Changes()
	if err != nil || len(changes) != 1 {
		t.Fatalf("%d changes, %v", len(changes), err)
	}
	r.Mending = true
	for _, want := range []string{
		`dmath2 "` + dmathPath, "dmath2.Sin(float64(dmath.OnesCount(slices)))", `slices2 "slices"`, "slices2.Sorted(maps.Keys(w.maps))",
		"--fix cannot mend this: the keys are not integers or strings",
	} {
		if got := string(changes[0].New) + r.Text(); !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestFixesPutStandardImportsFirst(t *testing.T) {
	source := "package p\n\nimport \"example.com/engine\"\n\nvar _ = engine.X\n"
	fix := summary.Fix{Edits: []summary.Edit{{Start: len(source), End: len(source), Text: "var _ = maps.Keys\n"}}, Imports: []summary.Import{{Path: "maps"}}}
	got, err := mend([]byte(source), []summary.Fix{fix})
	if err != nil || !strings.Contains(string(got), "import (\n\t\"maps\"\n\n\t\"example.com/engine\"\n)\n") {
		t.Errorf("%v:\n%s", err, got)
	}
}
