package rewrite_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// The rewritten packages are laid over this module, from where they may import package spy.
const (
	spyPath  = report.Module + "/cmd/lockstep/internal/source/inject/spy"
	copyPath = report.Module + "/cmd/lockstep/internal/source/rewrite/copy_"
)

// passesOwnTests rewrites a package with its tests, and runs them with no site pinned and then with the hazards pinned.
func passesOwnTests(t *testing.T, pattern string) {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Tests: true, Mode: packages.LoadSyntax | packages.NeedModule | packages.NeedEmbedFiles}, pattern)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %s: %v", pattern, err)
	}
	original := loaded[0]
	loaded = slices.DeleteFunc(loaded, func(p *packages.Package) bool { return strings.HasSuffix(p.PkgPath, ".test") })
	result, err := rewrite.Apply(loaded, spyPath, rewrite.Statements, rewrite.Closures, rewrite.Hazards, rewrite.IntWidths, rewrite.Conversions, rewrite.Values(loaded))
	if err != nil {
		t.Fatal(err)
	}
	config := spy.Config{Now: 1e18}
	for number, site := range result.Sites {
		if site.Cause == hazard.MapOrder || site.Cause == hazard.Select || site.Cause == hazard.UnstableSort {
			config.Pinned = config.Pinned.With(number)
		}
	}
	if len(result.Sites) < 100 {
		t.Fatalf("only %d sites were made", len(result.Sites))
	}
	program := compile(t, original, loaded, result.Files)
	pinned, _ := json.Marshal(config)
	surveyed, _ := json.Marshal(spy.Config{Survey: true, Scratch: t.TempDir()})
	for _, config := range []string{"", string(pinned), string(surveyed)} {
		cmd := exec.CommandContext(t.Context(), program, "-test.short", "-test.v")
		cmd.Dir, cmd.Env = original.Dir, append(os.Environ(), spy.ConfigVariable+"="+config)
		out, err := cmd.CombinedOutput()
		if passed := bytes.Count(out, []byte("--- PASS")); err != nil || passed == 0 {
			t.Fatalf("with %.60q: %v\n%s", config, err, failures(out))
		} else if config == "" {
			t.Logf("%d sites, %d tests", len(result.Sites), passed)
		}
	}
}

func compile(t *testing.T, original *packages.Package, loaded []*packages.Package, rewritten map[string][]byte) (program string) {
	t.Helper()
	scratch, files := t.TempDir(), map[string][]byte{}
	for _, pkg := range loaded {
		for _, path := range slices.Concat(pkg.GoFiles, pkg.OtherFiles, pkg.EmbedFiles) {
			files[path], _ = os.ReadFile(path) // the build says so if it is missing
		}
	}
	maps.Copy(files, rewritten)
	target, _ := filepath.Abs("copy_")
	overlay := map[string]string{}
	for path, source := range files {
		name, _ := filepath.Rel(original.Dir, path)
		overlay[filepath.Join(target, name)] = filepath.Join(scratch, fmt.Sprint(len(overlay)))
		for _, lead := range []string{"\t", " "} { // an external test imports the package
			source = bytes.ReplaceAll(source, fmt.Appendf(nil, "%s%q\n", lead, original.PkgPath), fmt.Appendf(nil, "%s%q\n", lead, copyPath))
		}
		if err := os.WriteFile(overlay[filepath.Join(target, name)], source, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := json.Marshal(map[string]any{"Replace": overlay})
	if err := os.WriteFile(filepath.Join(scratch, "overlay.json"), data, 0o600); err != nil {
		t.Fatal(err)
	}
	program = filepath.Join(scratch, "test.exe")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-o", program, "-overlay", filepath.Join(scratch, "overlay.json"), copyPath)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

func failures(out []byte) (kept []byte) {
	for line := range bytes.Lines(out) {
		if !bytes.HasPrefix(line, []byte("=== ")) && !bytes.Contains(line, []byte("--- PASS")) {
			kept = append(kept, line...)
		}
	}
	return kept
}

func TestEveryConstructKeepsItsMeaning(t *testing.T) {
	passesOwnTests(t, "./testdata/constructs")
}

func TestOtherPeoplesPackagesPassTheirTestsOnceRewritten(t *testing.T) {
	if os.Getenv("CI") == "" || testing.Short() {
		t.Skip("it is slow; set CI=true to run it")
	}
	for _, pkg := range []string{
		"container/list", "container/heap", "encoding/csv", "text/tabwriter", "text/template/parse", "go/constant", "regexp/syntax",
		"github.com/spf13/pflag", "golang.org/x/mod/semver", "golang.org/x/sync/errgroup", "golang.org/x/term",
	} {
		t.Run(pkg, func(t *testing.T) {
			t.Parallel()
			passesOwnTests(t, pkg)
		})
	}
}
