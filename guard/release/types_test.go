package release

import (
	"fmt"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

// machinery lists the types that run, record or connect a game. One that is in use cannot be saved, so a save can hold
// only a nil pointer to it. Every other type must keep its layout.
var machinery = []string{
	"lockstep.Game", "lockstep.Sim", "lockstep.Snapshot", "state.Rule", "state.Schema", "state.Snapshot",
	"replay.File", "replay.Player", "replay.Recorder", "netplay.Session", "relay.Ticket",
	"quic.Dialer", "quic.Listener", "websocket.Handler", "websocket.Listener",
}

// listTypes writes the file that tells testdata/census the release's exported types.
func listTypes(t *testing.T) string {
	var imports, calls strings.Builder
	for _, pkg := range api(t, release, "").Packages {
		before := calls.Len()
		for _, name := range pkg.Scope().Names() {
			object, isType := pkg.Scope().Lookup(name).(*types.TypeName)
			if !isType || !object.Exported() {
				continue
			}
			name = path.Base(pkg.Path()) + "." + name
			keepsLayout := !slices.Contains(machinery, name)
			if named, ok := object.Type().(*types.Named); ok && named.TypeParams().Len() > 0 {
				name += "[" + strings.Repeat("int,", named.TypeParams().Len()) + "]"
			}
			fmt.Fprintf(&calls, "report(reflect.TypeFor[%s](), %t)\n", name, keepsLayout)
		}
		if calls.Len() > before {
			fmt.Fprintf(&imports, "import %q\n", pkg.Path())
		}
	}
	return fmt.Sprintf("package main\nimport \"reflect\"\n%sfunc init() {\n%s}\n", &imports, &calls)
}

func TestEveryExportedTypeIsStoredAsInTheRelease(t *testing.T) {
	list, saves := listTypes(t), t.TempDir()
	run := func(v version, mode string) []string {
		module := v.made("census-source", func(dir string) {
			rig.Module(t, dir, "guard/release/testdata/census", v.source(t))
			rig.Write(filepath.Join(dir, "list.go"), list)
			rig.Go.In(dir).Run(t, "list", "-mod=mod", "-deps", ".")
		})
		return strings.Split(v.program(t, "census", module).Run(t, mode, saves), "\n")
	}
	want, got := run(release, "write"), run(tree, "read")
	if len(want) < 100 || len(got) != len(want) {
		t.Fatalf("the release prints %d lines, and the tree %d", len(want), len(got))
	}
	for i := range want {
		if strings.Contains(want[i], "error") && !strings.Contains(want[i], "error <nil>") {
			t.Errorf("the release cannot load its own save, so nothing is tested: %s", want[i])
		}
		if got[i] != want[i] {
			t.Errorf("the release prints\n\t%s\nand the tree\n\t%s\nTag a new field `lockstep:\"added\"`.", want[i], got[i])
		}
	}
}
