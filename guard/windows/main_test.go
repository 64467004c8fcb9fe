// Package windows runs Windows builds under Wine.
package windows

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

// onZ returns a path as Wine's programs see it.
func onZ(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

// forWindows builds the package in dir, and returns what runs it with a Windows toolchain on its PATH.
func forWindows(t *testing.T, dir string) rig.Program {
	t.Helper()
	goroot := rig.Setting(t, "LOCKSTEP_WINDOWS_GOROOT", "windows")
	file := filepath.Join(t.TempDir(), filepath.Base(dir)+".exe")
	rig.Build(t, file, dir, "GOROOT="+goroot, "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	goEnv := func(name string) string { return strings.TrimSpace(rig.Go.Run(t, "env", name)) }
	return rig.Program{Args: []string{"wine", file}, Env: []string{
		"WINEPATH=" + onZ(filepath.Join(goroot, "pkg/tool/windows_amd64")),
		"GOROOT=" + onZ(goroot),
		// The cache has the standard library from the build above, so Wine need not compile it.
		"GOCACHE=" + onZ(goEnv("GOCACHE")),
		"GOMODCACHE=" + onZ(goEnv("GOMODCACHE")),
		"GOPATH=" + onZ(t.TempDir()),
		"GOPROXY=off", "GOSUMDB=off", "GOTOOLCHAIN=local", "GOFLAGS=", "CGO_ENABLED=0",
	}}
}

func forLinux(t *testing.T, dir string) rig.Program {
	t.Helper()
	return rig.Build(t, filepath.Join(t.TempDir(), filepath.Base(dir)), dir)
}
