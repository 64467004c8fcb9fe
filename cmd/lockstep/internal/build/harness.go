package build

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/wasi"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Variant is one way to build the harness.
type Variant struct {
	Env    []string
	NoFMA  bool
	Fusion Fusion
	// Hasty are packages that are compiled without inlining, which takes about half the time.
	Hasty  []string
	Loader string // the dynamic loader, if it is not the linker's choice
	// Rewritten holds new contents for source files, by path. They may import SpyPackage.
	Rewritten map[string][]byte
	// Explores makes it the harness of a search. The rewritten files then import TallyPackage.
	Explores bool
}

// Names for what exists only in the overlay. The file sorts last, so that its init runs after the package's own.
const (
	harnessDir  = "lockstep_harness_"
	spyDir      = "lockstep_spy_"
	startupFile = "lockstep_startup_.go"
	harnessFile = "zzzz_lockstep_harness_.go"
)

// InspectHarness is the Harness of lockstep inspect. A library that has it can also look into callbacks for package spy.
const (
	InspectHarness = "replay/harness"
	spyStartup     = "package spy\nimport \"" + report.Module + "/state/harness\"\nfunc init() { Captures = harness.Captures }\n"
)

// SpyPackage is the import path of package spy in a build with rewritten files.
func (w *Workspace) SpyPackage() string { return w.module.path + "/" + spyDir }

// TallyPackage is the same for package tally.
func (w *Workspace) TallyPackage() string { return w.SpyPackage() + "/tally" }

// Build compiles the harness and returns the program's path.
func (w *Workspace) Build(ctx context.Context, v Variant) (string, error) {
	program, _, err := w.build(ctx, v)
	return program, err
}

func (w *Workspace) build(ctx context.Context, v Variant) (program, printed string, err error) {
	w.builds++
	dir := filepath.Join(w.Temp, fmt.Sprint("build", w.builds))
	files, target := w.harness(v)
	if w.InModuleCache(w.Game.Dir) && files[filepath.Join(w.Game.Dir, harnessFile)] != nil {
		return "", "", fmt.Errorf("%s.%s cannot be reached from outside its module; check it from a copy of its source", w.Game.Package, w.Game.Variable)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", "", err
	}
	rewritten, err := w.filesOf(ctx, v)
	if err != nil {
		return "", "", err
	}
	rewritten, flags, env, err := w.moveDownloaded(dir, rewritten)
	if err != nil {
		return "", "", err
	}
	maps.Copy(files, rewritten)
	overlay, err := writeOverlay(dir, files)
	if err != nil {
		return "", "", err
	}
	program = filepath.Join(dir, "game.exe") // Windows needs the ending, and the others do not mind
	args := slices.Concat([]string{"build", "-o", program, "-overlay", overlay}, w.flags, flags, w.toolFlags(v))
	_, printed, err = w.runAloud(ctx, slices.Concat(v.Env, env), "go", append(args, target)...)
	return program, printed, err
}

// harness returns the files to add, and the package to build.
func (w *Workspace) harness(v Variant) (files map[string][]byte, target string) {
	files = map[string][]byte{}
	g := w.Game
	game, imports := g.Variable, fmt.Sprintf("import lockstepOS_ %q\nimport lockstepHarness_ %q\n", "os", report.Module+"/"+cmp.Or(w.Harness, "check/harness"))
	if g.PackageName != "main" {
		game, imports = "game."+g.Variable, imports+fmt.Sprintf("import game %q\n", g.Package)
		if !token.IsExported(g.Variable) {
			game = "*game.LockstepGame_"
			files[filepath.Join(g.Dir, harnessFile)] = fmt.Appendf(nil, "package %s\nvar LockstepGame_ = &%s\n", g.PackageName, g.Variable)
		}
	}
	if g.isPointer {
		game = "*" + game
	}
	body := fmt.Sprintf("lockstepOS_.Exit(lockstepHarness_.Serve(%s))", game)
	if v.Explores {
		imports += fmt.Sprintf("import lockstepTally_ %q\n", w.TallyPackage())
		body = fmt.Sprintf("lockstepOS_.Exit(lockstepHarness_.Explore(%s, lockstepTally_.Tally{}))", game)
	} else if v.Rewritten != nil {
		imports += fmt.Sprintf("import lockstepSpy_ %q\nimport lockstepWrap_ %q\n", w.SpyPackage(), w.SpyPackage()+"/wrap")
		body = fmt.Sprintf("lockstepSpy_.Start(%q)\nstatus := lockstepHarness_.Serve(lockstepWrap_.Game(%s))\nlockstepSpy_.Stop()\nlockstepOS_.Exit(status)",
			w.scratchAsSeen(v), game)
	}
	if v.Rewritten != nil {
		for name, source := range inject.Files(w.SpyPackage()) {
			files[filepath.Join(w.module.dir, spyDir, name)] = source
		}
		if w.Harness == InspectHarness {
			files[filepath.Join(w.module.dir, spyDir, startupFile)] = []byte(spyStartup)
		}
	}
	addStartup := func(dir string) {
		if w.Startup != "" {
			files[filepath.Join(dir, startupFile)] = []byte("package main\n" + w.Startup)
		}
	}
	if g.PackageName == "main" { // which cannot be imported, so the harness takes over before its main starts
		files[filepath.Join(g.Dir, harnessFile)] = fmt.Appendf(nil, "package main\n%sfunc init() {\n%s\n}\n", imports, body)
		addStartup(g.Dir)
		return files, g.Package
	}
	// Beside the game, so that it may import what the game may.
	parent := g.Dir
	if w.InModuleCache(parent) {
		parent = w.module.dir
	}
	target = filepath.Join(parent, harnessDir)
	files[filepath.Join(target, "main.go")] = fmt.Appendf(nil, "package main\n%sfunc main() {\n%s\n}\n", imports, body)
	addStartup(target)
	return files, target
}

// scratchAsSeen returns Temp as the built program sees it.
func (w *Workspace) scratchAsSeen(v Variant) string {
	if slices.Contains(v.Env, "GOOS=wasip1") {
		return wasi.GuestPath(w.Temp)
	}
	return w.Temp
}

func writeOverlay(dir string, files map[string][]byte) (string, error) {
	replace := map[string]string{}
	for path, source := range files {
		replace[path] = filepath.Join(dir, fmt.Sprint(len(replace), "_", filepath.Base(path)))
		if err := os.WriteFile(replace[path], source, 0o600); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, data, 0o600)
}
