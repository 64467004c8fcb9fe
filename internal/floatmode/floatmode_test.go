//go:build amd64 || arm64

package floatmode_test

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/check"
	"github.com/lockstep/lockstep/internal/floatmode"
	"github.com/lockstep/lockstep/internal/floatmode/flush"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/websocket"
)

var game = lockstep.Game[int32, bool]{
	New:  func(lockstep.Setup) (*int32, error) { return new(int32), nil },
	Step: func(n *int32, _ *lockstep.Tick[bool]) { *n++ },
}

func newSim() error {
	_, err := lockstep.NewSim(game, lockstep.Setup{})
	return err
}

// join fails before it dials.
func join() error {
	dialer, err := websocket.NewDialer("ws://127.0.0.1:1/")
	if err == nil {
		_, err = netplay.Join(game, netplay.Config{}, dialer)
	}
	return err
}

func TestEachModeIsRefused(t *testing.T) {
	for name, bits := range flush.Modes {
		flush.During(bits, func() {
			if a, b := newSim(), join(); !errors.Is(a, floatmode.ErrFlushes) || !errors.Is(b, floatmode.ErrFlushes) {
				t.Errorf("%s: NewSim gave %v, and Join %v", name, a, b)
			}
		})
		if err := errors.Join(newSim(), floatmode.CheckThreads()); err != nil {
			t.Errorf("after %s was turned off: %v", name, err)
		}
	}
}

// alone reports whether the test has a process to spoil. If not, it runs the test in one.
func alone(t *testing.T) bool {
	if os.Getenv("LOCKSTEP_TEST_ALONE") != "" {
		return true
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "LOCKSTEP_TEST_ALONE=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

func TestAnotherThreadIsFound(t *testing.T) {
	if !alone(t) {
		return
	}
	runtime.LockOSThread() // so that this thread stays clean
	spoiled := make(chan uint64)
	go func() { spoiled <- flush.Set(flush.Modes["flush-to-zero"]) }()
	<-spoiled
	if err := floatmode.CheckThread(); err != nil {
		t.Fatal(err)
	}
	// The thread can be visited only once it has gone idle.
	for range 1000 {
		if errors.Is(floatmode.CheckThreads(), floatmode.ErrFlushes) && errors.Is(join(), floatmode.ErrFlushes) {
			return
		}
	}
	t.Error("the thread was not found")
}

type fatal struct {
	testing.TB
	text string
}

func (f *fatal) Fatal(args ...any) { f.text, _ = args[0].(string) }

func TestCheckSeesAModeThatStepTurnsOn(t *testing.T) {
	if !alone(t) {
		return
	}
	spoiling, result := game, &fatal{TB: t}
	spoiling.Step = func(_ *int32, tick *lockstep.Tick[bool]) {
		if tick.Number == 5 {
			runtime.LockOSThread()
			flush.Set(flush.Modes["flush-to-zero"])
		}
	}
	if check.Run(result, spoiling); !strings.Contains(result.text, "after tick 5, a thread") {
		t.Errorf("got %q", result.text)
	}
}
