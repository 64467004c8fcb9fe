// Package wasi runs a harness built for WebAssembly, so that one foreign target needs nothing installed.
package wasi

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/lockstep/lockstep/internal/harness/job"
)

// Run runs the program args[0] and returns its exit status. It can read the machine's files, as a native game can,
// and write only under scratch, where its compiled code is kept for the next run too.
func Run(ctx context.Context, scratch string, args []string) (int, error) {
	code, err := os.ReadFile(args[0])
	if err != nil {
		return 0, err
	}
	workingDir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(scratch, "wazero"))
	if err != nil {
		return 0, err
	}
	ctx = experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache).WithDebugInfoEnabled(false))
	defer engine.Close(ctx) //nolint:errcheck // the process is about to end
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return 0, err
	}

	files := wazero.NewFSConfig().
		WithReadOnlyDirMount(filepath.VolumeName(workingDir)+string(filepath.Separator), "/").
		WithDirMount(scratch, GuestPath(scratch))
	if runtime.GOOS == "windows" {
		files = files.WithFSMount(volumes{}, volumesDir)
	}
	// Without the real clock and random source, a game that reads them would look deterministic.
	config := wazero.NewModuleConfig().WithFSConfig(files).WithArgs(args...).WithStdin(os.Stdin).WithStdout(os.Stdout).WithStderr(os.Stderr).
		WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader)
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			config = config.WithEnv(name, value)
		}
	}
	config = config.WithEnv("PWD", GuestPath(workingDir)).WithEnv(job.DirVariable, GuestPath(os.Getenv(job.DirVariable)))
	_, err = engine.InstantiateWithConfig(ctx, code, config)
	if exit, exited := errors.AsType[*sys.ExitError](err); exited {
		return int(exit.ExitCode()), nil
	}
	return 0, err
}
