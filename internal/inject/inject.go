// Package inject holds the source of the packages that rewritten code calls.
// They are laid over the user's module at build time, so they are no part of the library's public API.
package inject

import (
	"bytes"
	"embed"
	"io/fs"
	"strings"

	"github.com/lockstep/lockstep/internal/report"
)

//go:embed spy
var sources embed.FS

// Files returns the source of package spy and those under it, by path inside it, as they are under another import path.
func Files(importPath string) map[string][]byte {
	files := map[string][]byte{}
	_ = fs.WalkDir(sources, "spy", func(path string, _ fs.DirEntry, _ error) error { // embedded files cannot fail
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			source, _ := sources.ReadFile(path)
			files[strings.TrimPrefix(path, "spy/")] = bytes.ReplaceAll(source, []byte(report.Module+"/internal/inject/spy"), []byte(importPath))
		}
		return nil
	})
	return files
}
