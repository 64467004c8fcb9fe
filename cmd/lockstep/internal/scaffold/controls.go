package scaffold

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/tools/go/packages"
)

// controls is the new package for the input. It lies at the top of the module, where every package can import it.
type controls struct {
	name, importPath, file string
}

// newControls picks a name that no folder has there, and that no declaration of the game would hide.
func newControls(own []*packages.Package, module *packages.Module) controls {
	taken := map[string]bool{}
	for _, pkg := range own {
		for name := range pkg.TypesInfo.Defs {
			taken[name.Name] = true
		}
		for _, imported := range pkg.Imports {
			taken[imported.Name] = true
		}
	}
	name := "controls"
	for n := 0; ; n++ {
		if _, err := os.Lstat(filepath.Join(module.Dir, name)); err != nil && !taken[name] {
			return controls{name, module.Path + "/" + name, filepath.Join(module.Dir, name, name+".go")}
		}
		if name = "playerinput"; n > 0 {
			name += strconv.Itoa(n)
		}
	}
}
