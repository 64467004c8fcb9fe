package vet

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// samples is one run over testdata, which all tests read.
var samples = sync.OnceValues(func() (*Report, error) {
	return Run(context.Background(), Options{Dir: "testdata", Patterns: []string{"./order", "./fusion", "./outside", "./scope", "./idioms", "./shapes", "./local", "./local/menu", "./lasting", "./effects", "./untyped", "./profiles", "./taken", "./mend", "./mended"}})
})

func sampleFindings(t *testing.T, folder string) *Report {
	t.Helper()
	all, err := samples()
	if err != nil {
		t.Fatal(err)
	}
	return &Report{Findings: slices.DeleteFunc(slices.Clone(all.Findings), func(f Finding) bool {
		return !strings.Contains(f.Package+"/", "/testdata/"+folder+"/")
	})}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var wantComment = regexp.MustCompile(`/[/*] want ([a-z-]+)`)

// matchWants fails unless the findings are on exactly the lines of a folder that say "want CAUSE".
func matchWants(t *testing.T, folder string, r *Report) {
	t.Helper()
	top, _ := filepath.Glob(filepath.Join("testdata", folder, "*.go"))
	nested, _ := filepath.Glob(filepath.Join("testdata", folder, "*", "*.go"))
	wanted := map[string]bool{}
	for _, path := range append(top, nested...) {
		for i, line := range strings.Split(read(t, path), "\n") {
			if match := wantComment.FindStringSubmatch(line); match != nil {
				wanted[fmt.Sprintf("%s:%d %s", filepath.Base(path), i+1, match[1])] = true
			}
		}
	}
	if len(wanted) == 0 {
		t.Fatalf("%s wants nothing", folder)
	}
	for _, f := range r.Findings {
		key := fmt.Sprintf("%s:%d %s", filepath.Base(f.File), f.Line, f.Cause)
		if !wanted[key] {
			t.Errorf("false alarm: %s: %s", key, f.Message)
		}
		delete(wanted, key)
	}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		t.Errorf("missed: %s", key)
	}
}

func TestFindsEachPlantedFaultAndNothingElse(t *testing.T) {
	for _, folder := range []string{"order", "fusion", "outside", "scope", "idioms", "shapes", "local", "lasting", "effects", "untyped", "profiles"} {
		t.Run(folder, func(t *testing.T) { matchWants(t, folder, sampleFindings(t, folder)) })
	}
}

func TestStrictAddsItsCauses(t *testing.T) {
	options := Options{Dir: "testdata", Patterns: []string{"./strict"}}
	if r, err := Run(t.Context(), options); err != nil || len(r.Findings) > 0 {
		t.Fatalf("without strict: %v, %v", r, err)
	}
	options.Strict = true
	r, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	matchWants(t, "strict", r)
}

func TestChainLeadsFromTheEntryPoint(t *testing.T) {
	const want = "reached by scope.world.step > lib.Apply > lib.Stamp\n"
	if text := sampleFindings(t, "scope").Text(); !strings.Contains(text, want) {
		t.Errorf("no %q in:\n%s", want, text)
	}
}
