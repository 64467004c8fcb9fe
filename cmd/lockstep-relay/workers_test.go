//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/internal/relay/worker"
	"github.com/lockstep/lockstep/replay"
)

var buildLockstep = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", scratch, "../lockstep").CombinedOutput()
})

// farm is a NATS server with the streams, for workers to run on.
type farm struct {
	*store.Store
	t   *testing.T
	url string
}

func newFarm(t *testing.T) *farm {
	t.Parallel()
	url := startNATS(t, t.TempDir(), anyPort).NATS
	startRelay(t, t.TempDir(), "--nats", url).kill()
	if out, err := buildLockstep(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return &farm{relaytest.Store(t, url, nil), t, url}
}

func (f *farm) worker(args ...string) *process {
	cmd := exec.Command(filepath.Join(scratch, "lockstep"), append([]string{"verify", "./scores", "--nats", f.url, "--json"}, args...)...)
	// A worker that is killed leaves its scratch directory behind.
	cmd.Dir, cmd.Env = "../../testdata/games", append(os.Environ(), "TMPDIR="+f.t.TempDir())
	return launch(f.t, cmd)
}

// submit returns the ids in the order of the replays.
func (f *farm) submit(replays ...[]byte) (ids []string) {
	dir, args := f.t.TempDir(), []string{"submit", "--nats", f.url}
	for i, data := range replays {
		path := filepath.Join(dir, fmt.Sprint(i))
		if args = append(args, path); os.WriteFile(path, data, 0o600) != nil {
			f.t.Fatal("cannot write ", path)
		}
	}
	for _, submitted := range lines[store.Entry](f.t, args...) {
		ids = append(ids, submitted.ID)
	}
	return ids
}

func (f *farm) verdict(id string) (v store.Verdict) {
	f.t.Helper()
	relaytest.Until(f.t, "a verdict", func() (found bool) {
		v, _ = f.Verdict(f.t.Context(), id)
		return v.ID == id
	})
	return v
}

// world is the state of the game in testdata/games/scores.
type world struct {
	level string
	score int64
}

// record plays scores as a client would that adds bonus points to its state, and boast to the outcome that it claims.
func record(seed uint64, level string, bonus, boast int64) (data []byte, score string) {
	game := lockstep.Game[world, uint8]{
		Name: "scores", Version: "1",
		New: func(s lockstep.Setup) (*world, error) { return &world{level: string(s.Level)}, nil },
		Step: func(w *world, t *lockstep.Tick[uint8]) {
			if w.score += int64(t.Inputs[0]); t.Number == 10 {
				w.score += bonus
			}
		},
		Outcome: func(w *world) (string, bool) { return fmt.Sprint(w.score + boast), true },
	}
	var file bytes.Buffer
	sim := relaytest.Must(lockstep.NewSim(game, lockstep.Setup{Seed: seed, Players: 1, Level: []byte(level)}))
	recorder, err := replay.NewRecorder(&file, sim, replay.Config{KeyframeEvery: -1})
	const ticks = 60
	for range ticks {
		err = errors.Join(err, recorder.Step(uint8(seed)))
	}
	relaytest.Must(0, errors.Join(err, recorder.Close()))
	return file.Bytes(), fmt.Sprint(ticks * seed)
}

func TestAWorkerTellsAnHonestReplayFromABoast(t *testing.T) {
	f := newFarm(t)
	honest, score := record(2, "", 0, 0)
	boastful, _ := record(2, "", 0, 500)
	ids := f.submit(honest, boastful)
	f.worker()
	for i, want := range []replay.Status{replay.Verified, replay.WrongOutcome} {
		if v := f.verdict(ids[i]); v.Status != want || v.Outcome == nil || v.Outcome.Result != score {
			t.Errorf("want %s with the score %s: %+v", want, score, v)
		}
	}
}

func TestTwoHundredReplaysGetOneRightVerdictEachThoughAWorkerIsKilled(t *testing.T) {
	needSlow(t)
	f := newFarm(t)
	type expected struct {
		status replay.Status
		score  string
	}
	var replays [][]byte
	var wants []expected
	for i := range uint64(200) {
		var bonus, boast int64
		status := replay.Verified
		switch i % 10 {
		case 3:
			bonus, status = 500, replay.Diverged
		case 6:
			boast, status = 500, replay.WrongOutcome
		}
		data, score := record(i, "slow", bonus, boast)
		if i%20 == 9 {
			data, status = data[:len(data)-3], replay.Incomplete
		}
		replays, wants = append(replays, data), append(wants, expected{status, score})
	}
	conn := relaytest.Must(nats.Connect(f.url))
	defer conn.Close()
	ids := f.submit(append(replays, replays[0])...)[:200]

	doomed := f.worker("--jobs", "4")
	relaytest.Until(t, "the first verdicts", func() bool { return strings.Count(doomed.stdout.String(), "\n") >= 20 || doomed.exited() })
	js := relaytest.Must(conn.JetStream())
	count := func(stream string) nats.StreamState { return relaytest.Must(js.StreamInfo(stream)).State }
	relaytest.Until(t, "the worker to have several replays in hand", func() bool {
		_ = doomed.cmd.Process.Signal(syscall.SIGSTOP)
		if count("KV_lockstep1_attempts").Msgs >= count("KV_lockstep1_verdicts").Msgs+3 {
			return true
		}
		return doomed.cmd.Process.Signal(syscall.SIGCONT) != nil
	})
	doomed.kill()
	survivors := []*process{f.worker("--jobs", "2"), f.worker("--jobs", "2")}

	retried := 0
	for i, id := range ids {
		v, want := f.verdict(id), wants[i]
		hasOutcome := want.status == replay.Verified || want.status == replay.WrongOutcome
		if v.Status != want.status || v.Setup == nil || v.Setup.Seed != uint64(i) || hasOutcome && (v.Outcome == nil || v.Outcome.Result != want.score) {
			t.Errorf("replay %d should be %v, and has %+v with the outcome %v", i, want, v, v.Outcome)
		}
		if len(relaytest.Must(f.Attempts(t.Context(), id))) > 1 {
			retried++
		}
	}
	if t.Logf("%d replays were in the worker's hands when it was killed", retried); retried == 0 {
		t.Error("so the test has shown nothing")
	}
	relaytest.Until(t, "the queue to empty", func() bool { return count("lockstep1_jobs").Msgs == 0 })
	// The sequence also counts a verdict that another has replaced.
	if written := count("KV_lockstep1_verdicts").LastSeq; written != 200 || len(lines[store.Verdict](t, "verdicts", "--nats", f.url)) != 200 {
		t.Errorf("%d verdicts were written", written)
	}
	printed := ""
	for _, w := range survivors {
		relaytest.Until(t, "the worker to be ready", func() bool { return strings.Contains(w.stderr.String(), `"ready"`) })
		w.terminate()
		printed += w.exits(0).stdout.String()
	}
	if first, _, _ := strings.Cut(printed, "\n"); !json.Valid([]byte(first)) {
		t.Errorf("a worker prints %q", first)
	}
}

func TestReplaysThatCannotBeRunAreSetAsideWithTheReason(t *testing.T) {
	f := newFarm(t)
	reasons := map[string]string{"endless": "--time-limit of 3s", "exits": "exit status 7"}
	if worker.CanConfine {
		reasons["hungry"] = "--memory-limit of 64 MiB"
	}
	junk, path := store.Entry{ID: store.Digest("junk"), Game: "scores", Version: "1"}, filepath.Join(t.TempDir(), "junk")
	relaytest.Must(0, errors.Join(os.WriteFile(path, []byte("not a replay"), 0o600), f.PutFile(t.Context(), junk, path)))
	ids := map[string]string{}
	for level := range reasons {
		data, _ := record(1, level, 0, 0)
		ids[level] = f.submit(data)[0]
	}
	f.worker("--jobs", "3", "--time-limit", "3s", "--memory-limit", "64")
	for level, reason := range reasons {
		if v := f.verdict(ids[level]); v.Status != store.SetAside || !strings.Contains(v.Reason, reason) {
			t.Errorf("%s: %+v", level, v)
		}
	}
	if v := f.verdict(junk.ID); v.Status != store.Invalid {
		t.Errorf("junk: %+v", v)
	}
}

func TestAReplayThatKillsThreeWorkersIsSetAside(t *testing.T) {
	needSlow(t)
	f := newFarm(t)
	data, _ := record(1, "endless", 0, 0)
	id := f.submit(data)[0]
	for try := range worker.MaxAttempts {
		w := f.worker()
		relaytest.Until(t, "the worker to begin", func() bool { return len(relaytest.Must(f.Attempts(t.Context(), id))) > try })
		w.kill()
	}
	f.worker()
	if v := f.verdict(id); v.Status != store.SetAside || !strings.Contains(v.Reason, "3 tries failed: the worker died") {
		t.Errorf("the verdict is %+v", v)
	}
}
