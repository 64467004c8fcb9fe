//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/broker"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
)

// The test binary is also the relay, and a NATS server that stands alone.
const actAs = "LOCKSTEP_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(actAs) {
	case "relay":
		go exitWithParent()
		main()
	case "nats":
		server := relaytest.Must(broker.Start(broker.Config{Dir: os.Args[1], Listen: os.Args[2], Log: relaytest.Quiet}))
		fmt.Printf("{\"nats\": %q}\n", server.ClientURL())
		exitWithParent()
	}
	_ = flag.Set("test.parallel", "8") // the tests mostly wait, for ticks and for leases
	scratch = relaytest.Must(os.MkdirTemp("", "relay-test"))
	defer os.RemoveAll(scratch) //nolint:errcheck // nothing depends on it
	m.Run()
}

// scratch holds what the tests share.
var scratch string

// exitWithParent keeps a test that times out from leaving servers behind.
func exitWithParent() {
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(1)
}

// needSlow keeps the tests that wait for a dead worker's jobs to come back out of an ordinary run.
func needSlow(t *testing.T) {
	t.Helper()
	if testing.Short() || os.Getenv("CI") == "" {
		t.Skip("it is slow; set CI=true to run it")
	}
}

// output is what a process has written so far.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type process struct {
	relay.Endpoints
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
	done           chan struct{}
}

func self(role string, args ...string) *exec.Cmd {
	cmd := exec.Command(relaytest.Must(os.Executable()), args...)
	cmd.Env = append(os.Environ(), actAs+"="+role)
	return cmd
}

func launch(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, done: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	relaytest.Must(cmd.StdinPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.done)
		_ = cmd.Wait() // the status is in ProcessState
	}()
	t.Cleanup(func() {
		if p.kill(); t.Failed() {
			t.Logf("%.200s:\n%s", strings.Join(cmd.Args, " "), &p.stderr)
		}
	})
	return p
}

func (p *process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func (p *process) ready() *process {
	p.t.Helper()
	relaytest.Until(p.t, "the addresses", func() bool { return strings.Contains(p.stdout.String(), "\n") || p.exited() })
	if err := json.Unmarshal([]byte(p.stdout.String()), &p.Endpoints); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have exited
	<-p.done
}

func (p *process) terminate() { _ = p.cmd.Process.Signal(syscall.SIGTERM) }

func (p *process) exits(status int) *process {
	p.t.Helper()
	if relaytest.Until(p.t, "the process to exit", p.exited); p.cmd.ProcessState.ExitCode() != status {
		p.t.Fatalf("%v, and not %d", p.cmd.ProcessState, status)
	}
	return p
}

func startRelay(t *testing.T, dir string, args ...string) *process {
	t.Helper()
	return launch(t, self("relay", append([]string{"--http", "127.0.0.1:0", "--data", dir}, args...)...)).ready()
}

func startNATS(t *testing.T, dir, url string) *process {
	t.Helper()
	return launch(t, self("nats", dir, strings.TrimPrefix(url, "nats://"))).ready()
}

const anyPort = "127.0.0.1:0"

// lines runs a subcommand, and decodes each line that it prints.
func lines[T any](t *testing.T, args ...string) (list []T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(launch(t, self("relay", args...)).exits(0).stdout.String()))
	for {
		var v T
		if err := decoder.Decode(&v); errors.Is(err, io.EOF) {
			return list
		} else if err != nil {
			t.Fatal(err)
		}
		list = append(list, v)
	}
}
