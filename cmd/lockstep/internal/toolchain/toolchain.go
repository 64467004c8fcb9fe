// Package toolchain builds the command again, for a game whose Go is newer than the command's own.
package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"

	"github.com/lockstep/lockstep/internal/harness/report"
)

const commandPackage = report.Module + "/cmd/lockstep"

// Toolchain is an installed Go.
type Toolchain struct {
	Version string `json:"GOVERSION"`
	Root    string `json:"GOROOT"`
}

// Newer returns the Go that builds the code in a directory, if its language is newer than this program's.
// If the go command fails, the caller's own use of it will say why.
func Newer(ctx context.Context, dir string) (t Toolchain, found bool) {
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOVERSION", "GOROOT")
	cmd.Dir = dir
	out, err := cmd.Output()
	found = err == nil && json.Unmarshal(out, &t) == nil && isNewer(t.Version, runtime.Version())
	return t, found
}

// A development build's version has words before the number.
var language = regexp.MustCompile(`go1\.\d+`)

func isNewer(theirs, ours string) bool {
	theirs, ours = language.FindString(theirs), language.FindString(ours)
	return ours != "" && version.Compare(theirs, ours) > 0
}

// BuildCommand builds the running command from its own source into a directory, and returns the program's path.
func (t Toolchain) BuildCommand(ctx context.Context, dir string) (string, error) {
	cmd := exec.CommandContext(ctx, filepath.Join(t.Root, "bin", "go"), "install", "-buildvcs=false", "-ldflags=-s -w")
	if source, found := sourceDir(); found {
		cmd.Dir, cmd.Args = source, append(cmd.Args, commandPackage)
	} else if release := releaseVersion(); release != "" {
		cmd.Dir, cmd.Args = dir, append(cmd.Args, commandPackage+"@"+release)
	} else {
		return "", errors.New("its source is not on this machine")
	}
	// The user's settings are for the game. An empty GOFLAGS would bring back what go env -w has stored.
	cmd.Env = append(cmd.Environ(), "GOBIN="+dir, "GOTMPDIR="+dir, "GOROOT="+t.Root, "GOTOOLCHAIN=local", "GOWORK=off", "GOFLAGS=-mod=readonly",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", errors.New(cmp.Or(strings.TrimSpace(string(out)), err.Error()))
	}
	return exec.LookPath(filepath.Join(dir, "lockstep")) // which adds Windows's ending
}

// InstallCommand is what a user runs to build the command with the Go that they have.
func InstallCommand() string {
	return "go install " + commandPackage + "@" + cmp.Or(releaseVersion(), "latest")
}

// sourceDir finds the clone, or the copy in the module cache, that this program was compiled from. -trimpath hides it.
func sourceDir() (dir string, found bool) {
	_, file, _, _ := runtime.Caller(0)
	_, err := os.Stat(file)
	return filepath.Dir(file), err == nil && filepath.IsAbs(file)
}

// releaseVersion returns the version under which this program's source can be downloaded, if there is one.
func releaseVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path != report.Module || info.Main.Replace != nil ||
		module.Check(report.Module, info.Main.Version) != nil || strings.HasSuffix(info.Main.Version, "+dirty") {
		return ""
	}
	return info.Main.Version
}
