package release

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

// records are the lines of list or verdicts, by id.
type records map[string]map[string]any

func (s server) records(t *testing.T, v version, command string) records {
	t.Helper()
	found := records{}
	for line := range strings.Lines(v.relay(t).Run(t, command, "--nats", s.NATS)) {
		var record map[string]any
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		id, _ := record["id"].(string)
		found[id] = record
	}
	return found
}

func (s server) await(t *testing.T, v version, command string, count int) (found records) {
	t.Helper()
	if !eventually(func() bool { found = s.records(t, v, command); return len(found) == count }) {
		t.Fatalf("the %s's %s gives %d lines, and not %d: %v", v, command, len(found), count, found)
	}
	return found
}

func (s server) fetch(t *testing.T, v version, id string) string {
	t.Helper()
	dir := t.TempDir()
	v.relay(t).In(dir).Run(t, "fetch", "--nats", s.NATS, id)
	return rig.Read(filepath.Join(dir, id+".replay"))
}

// verify runs a worker until it has given a number of verdicts.
func (s server) verify(t *testing.T, v version, count int) {
	t.Helper()
	worker := v.lockstep(t).In(v.game(t)).Start(t, "verify", ".", "--nats", s.NATS, "--json")
	worker.Lines(count)
	worker.Stop()
}

func eventually(done func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

// covers reports whether now has all that old has. An object may gain keys.
func covers(now, old any) bool {
	oldObject, isObject := old.(map[string]any)
	if !isObject {
		return reflect.DeepEqual(now, old)
	}
	object, _ := now.(map[string]any)
	for key, value := range oldObject {
		if !covers(object[key], value) {
			return false
		}
	}
	return true
}

func TestTheNewRelayTakesOverTheReleasesData(t *testing.T) {
	data, player := t.TempDir(), release.player(t)

	// The release leaves a replay with a verdict, one in the queue, its desync file, and one that a crash cut short.
	s := serve(t, release, data)
	a, b := s.room(t, player, player)
	rig.Finish(t, rig.InSync, a, b)
	s.verify(t, release, 1)
	a, b = s.room(t, player, player.With("-faulty"))
	rig.Finish(t, rig.Recovered, a, b)
	oldFiles, oldVerdicts, contents := s.await(t, release, "list", 3), s.await(t, release, "verdicts", 1), map[string]string{}
	for id := range oldFiles {
		contents[id] = s.fetch(t, release, id)
	}
	a, b = s.room(t, player.With("-endless"), player)
	if !eventually(func() bool {
		parts := rig.Must(filepath.Glob(filepath.Join(data, "spool1", "*.part")))
		return len(parts) == 1 && rig.Must(os.Stat(parts[0])).Size() > 1000
	}) {
		t.Fatal("the release wrote none of a running match to disk")
	}
	s.Kill()
	a.Kill()
	b.Kill()

	s = serve(t, tree, data)
	files := s.await(t, tree, "list", 4)
	for id, old := range oldFiles {
		if !covers(files[id], old) || s.fetch(t, tree, id) != contents[id] {
			t.Fatalf("the file %v is now %v, or has other bytes", old, files[id])
		}
	}
	s.verify(t, tree, 2)
	verdicts, statuses := s.await(t, tree, "verdicts", 3), []string{}
	for id, old := range oldVerdicts {
		if !covers(verdicts[id], old) {
			t.Errorf("the verdict %v is now %v", old, verdicts[id])
		}
	}
	for _, verdict := range verdicts {
		status, _ := verdict["status"].(string)
		statuses = append(statuses, status)
	}
	if slices.Sort(statuses); !slices.Equal(statuses, []string{"incomplete", "verified", "verified"}) {
		t.Errorf("the verdicts are %v", verdicts)
	}
}
