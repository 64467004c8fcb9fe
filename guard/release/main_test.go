// Package release holds the tree to the promises of docs/compatibility.md, against the source of the last release.
package release

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

// scratch holds the programs, which the tests share. So a test may be parallel only once it has built its own.
var scratch string

func TestMain(m *testing.M) {
	scratch = rig.Must(os.MkdirTemp("", "guard"))
	defer os.RemoveAll(scratch) //nolint:errcheck // nothing depends on it
	m.Run()
}

// version is the release or the tree.
type version string

const (
	release version = "release"
	tree    version = "tree"
)

func (v version) source(t *testing.T) string {
	if v == tree {
		return rig.Tree
	}
	return rig.Setting(t, "LOCKSTEP_RELEASE", "release")
}

// made returns a path in scratch, and calls create if nothing is there yet.
func (v version) made(name string, create func(path string)) string {
	path := filepath.Join(scratch, string(v)+"-"+name)
	if _, err := os.Stat(path); err != nil {
		create(path)
	}
	return path
}

// game returns a module with the player's source, which requires this version.
func (v version) game(t *testing.T) string {
	return v.made("game", func(dir string) { rig.Module(t, dir, "guard/player", v.source(t)) })
}

func (v version) program(t *testing.T, name, dir string) rig.Program {
	return rig.Program{Args: []string{v.made(name, func(file string) { rig.Build(t, file, dir) })}}
}

func (v version) player(t *testing.T) rig.Program { return v.program(t, "player", v.game(t)) }

func (v version) longMatch(t *testing.T) rig.Program {
	module := v.made("longmatch-source", func(dir string) { rig.Module(t, dir, "guard/release/longmatch", v.source(t)) })
	return v.program(t, "longmatch", module)
}

func (v version) lockstep(t *testing.T) rig.Program {
	return v.program(t, "lockstep", filepath.Join(v.source(t), "cmd/lockstep"))
}

func (v version) relay(t *testing.T) rig.Program {
	return v.program(t, "relay", filepath.Join(v.source(t), "cmd/lockstep-relay"))
}

// eitherWay runs a test twice, with the versions in each other's place.
func eitherWay(t *testing.T, role string, test func(t *testing.T, first, second rig.Program)) {
	t.Run("the release "+role, func(t *testing.T) { test(t, release.player(t), tree.player(t)) })
	t.Run("the tree "+role, func(t *testing.T) { test(t, tree.player(t), release.player(t)) })
}
