// Package inject holds the source of the packages that rewritten code calls.
// They are laid over the user's module at build time, so they are no part of the library's public API.
package inject

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/internal/harness/report"
)

//go:embed spy
var sources embed.FS

// Files returns the source of package spy and those under it, by path inside it, as they are under another import path.
func Files(importPath string) map[string][]byte {
	files := map[string][]byte{}
	_ = fs.WalkDir(sources, "spy", func(path string, _ fs.DirEntry, _ error) error { // embedded files cannot fail
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			source, _ := sources.ReadFile(path)
			files[strings.TrimPrefix(path, "spy/")] = bytes.ReplaceAll(source, []byte(report.Module+"/cmd/lockstep/internal/source/inject/spy"), []byte(importPath))
		}
		return nil
	})
	return files
}

// TakeLogs reads and removes the logs that spied programs have left in the scratch directory.
// That of the first harness comes first.
func TakeLogs(scratch string) ([]spy.Log, error) {
	entries, err := os.ReadDir(scratch)
	_ = os.Remove(filepath.Join(scratch, spy.RecordsFile)) // most experiments leave none
	var logs []spy.Log
	for _, entry := range entries {
		if path := filepath.Join(scratch, entry.Name()); strings.HasPrefix(entry.Name(), spy.LogPrefix) {
			var log spy.Log
			data, readErr := os.ReadFile(path)
			err = errors.Join(err, readErr, json.Unmarshal(data, &log), os.Remove(path))
			if logs = append(logs, log); !log.Child {
				logs[0], logs[len(logs)-1] = log, logs[0]
			}
		}
	}
	return logs, err
}
