package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// The test binary is the command too, when this is set.
const actAsCommand = "LOCKSTEP_TEST_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(actAsCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

// games is a module of its own, as a user's is.
const games = "../../testdata/games"

func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), actAsCommand+"=1")
	return cmd
}

// output runs the command in a directory, and fails the test unless it exits with the status.
func output(t *testing.T, dir string, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := command(t, dir, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	if got := cmd.ProcessState.ExitCode(); got != status {
		t.Fatalf("lockstep %s: exit status %d, want %d\n%s%s", strings.Join(args, " "), got, status, &out, &errs)
	}
	return out.String(), errs.String()
}

func reportOf(t *testing.T, dir string, status int, args ...string) report.Report {
	t.Helper()
	stdout, _ := output(t, dir, status, append(args, "--json")...)
	var r report.Report
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		t.Fatalf("%v in:\n%s", err, stdout)
	}
	if r.OK != (status == 0) || (len(r.Findings) > 0) != (status == 1) {
		t.Fatalf("exit status %d with:\n%s", status, stdout)
	}
	return r
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

// need skips a test that this machine cannot run, except in CI, which must run everything.
func need(t *testing.T, programs ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds for other targets")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			t.Fatalf("%s is not installed", program)
		} else if err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
}

// needSlow keeps the tests that rebuild a game many times, or the standard library, out of an ordinary run.
// Each main feature has a test without it.
func needSlow(t *testing.T) {
	t.Helper()
	if testing.Short() || os.Getenv("CI") == "" {
		t.Skip("it is slow; set CI=true to run it")
	}
}

// needOtherCPUs is for tests of what differs from amd64.
func needOtherCPUs(t *testing.T, programs ...string) {
	t.Helper()
	needSlow(t)
	needAMD64(t, programs...)
}

func needAMD64(t *testing.T, programs ...string) {
	t.Helper()
	if need(t, programs...); runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("it needs a linux/amd64 host")
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func readFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, path))
			files[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// userModule makes a module that requires the library, in a directory with a space in its name.
func userModule(t *testing.T, files map[string]string) string {
	t.Helper()
	library, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "my game")
	files["go.mod"] = "module example.com/game\n\ngo 1.26.0\n\nrequire " + report.Module + " v0.0.0\n\nreplace " + report.Module + ` => "` + filepath.ToSlash(library) + "\"\n"
	writeFiles(t, dir, files)
	return dir
}
