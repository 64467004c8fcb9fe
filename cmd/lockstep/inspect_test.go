package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

// skirmish returns a module with the game that is inspected, and a level for each of its faults.
func skirmish(t *testing.T) string {
	files := readFiles(t, "testdata/skirmish")
	for _, level := range []string{"wide", "cache", "callback", "panic", "hang"} {
		files[level+".level"] = level
	}
	return userModule(t, files)
}

// inspectPatience limits each wait for the command. Some wait for the compiler.
const inspectPatience = 4 * time.Minute

// inspector is a running lockstep inspect, which a test asks what the page would.
type inspector struct {
	t   *testing.T
	URL string
}

func startInspector(t *testing.T, dir string, args ...string) inspector {
	t.Helper()
	cmd := command(t, dir, append([]string{"inspect", ".", "--json"}, args...)...)
	if cmd.Stderr = t.Output(); runtime.GOOS != "windows" {
		cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, time.Minute
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = cmd.Wait(); runtime.GOOS != "windows" && !cmd.ProcessState.Success() {
			t.Errorf("after an interrupt: %v", cmd.ProcessState)
		}
	})
	tooLate := time.AfterFunc(inspectPatience, func() { _ = out.Close() })
	defer tooLate.Stop()
	i := inspector{t: t}
	if err := json.NewDecoder(out).Decode(&i); err != nil || i.URL == "" {
		t.Fatalf("it printed no address: %v", err)
	}
	return i
}

// sees asks until the answer matches, since the match is played in the background.
func (i inspector) sees(name, question, pattern string) {
	i.t.Helper()
	var answer bytes.Buffer
	client := http.Client{Timeout: inspectPatience}
	for deadline := time.Now().Add(inspectPatience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		response, err := client.Post(i.URL+"api/"+name, "application/json", strings.NewReader(question))
		if err != nil {
			i.t.Fatal(err)
		}
		answer.Reset()
		answer.WriteString(response.Header.Get("Picture"))
		_, err = answer.ReadFrom(response.Body)
		if _ = response.Body.Close(); err == nil && regexp.MustCompile(pattern).Match(answer.Bytes()) {
			return
		}
		if name != "status" && response.StatusCode != http.StatusAccepted {
			break
		}
	}
	i.t.Fatalf("%s %s has no %s in:\n%.3000s", name, question, pattern, &answer)
}

func lineWith(t *testing.T, dir, text string) int {
	before, _, _ := strings.Cut(readFiles(t, dir)["game.go"], text)
	return strings.Count(before, "\n") + 1
}

func TestInspect(t *testing.T) {
	t.Parallel()
	dir := skirmish(t)
	output(t, dir, 0, "record", ".", "--ticks", "1300", "-o", "whole.replay")
	whole := readFiles(t, dir)["whole.replay"]

	t.Run("a damaged file opens as far as it goes, beside one that was cut", func(t *testing.T) {
		middle := len(whole) / 2
		writeFiles(t, dir, map[string]string{"damaged.replay": whole[:middle] + string([]byte{^whole[middle]}) + whole[middle+1:], "cut.replay": whole[:len(whole)-20]})
		i := startInspector(t, dir, "damaged.replay", "cut.replay")
		i.sees("status", "{}", `"first":null,"field":null,"inputs":null,"done":true.*cut.replay was cut short.*damaged.replay: the replay is damaged.*shown up to tick \d00`)
		i.sees("tick", `{"run":1,"tick":207,"path":"units[2].hp"}`, `"value":"87"`)
		i.sees("tick", `{"run":1,"tick":1200}`, `there is no tick 1200`)
		i.sees("source", `{"run":1,"path":"game.go"}`, `takes health`)
		for _, other := range []string{"go.mod", "files/main.go", "../my game/game.go", filepath.Join(dir, "whole.replay")} {
			i.sees("source", fmt.Sprintf(`{"run":1,"path":%q}`, other), `^{"text":"","found":false}`)
		}
		i.sees("edits", `{"edits":[{"player":2,"from":1,"to":2}]}`, `there is no player 2`)
		i.sees("edits", `{"edits":[{"from":1,"to":2,"fields":[{"name":"dx","text":"1"}]}]}`, `^{}`)
		i.sees("save", `{"name":"../outside.replay"}`, `must end in .replay, and lie in or under`)
		i.sees("save", `{"name":"whole.replay"}`, `no file is ever overwritten`)
		if readFiles(t, dir)["whole.replay"] != whole {
			t.Error("a file was overwritten")
		}
	})
	t.Run("a file that is no replay is refused", func(t *testing.T) {
		_, stderr := output(t, dir, 2, "inspect", ".", "game.go")
		contains(t, stderr, "game.go: the file is not a replay")
	})
	t.Run("a panic shows its stack, and the ticks before it", func(t *testing.T) {
		i := startInspector(t, dir, "--level", "panic.level")
		i.sees("status", "{}", fmt.Sprintf(`"last":74,.*Step panics at tick 75: runtime error: index out of range.*"file":"game.go","line":%d,`, lineWith(t, dir, "// panics")))
		i.sees("tick", `{"run":1,"tick":74,"path":"units[2].hp"}`, `"value":"95"`)
	})
	t.Run("so does a hang that an edit brings", func(t *testing.T) {
		source := readFiles(t, dir)["game.go"]
		t.Cleanup(func() { writeFiles(t, dir, map[string]string{"game.go": source}) }) // after the command has ended
		i := startInspector(t, dir, "whole.replay", "--timeout", "3s")
		writeFiles(t, dir, map[string]string{"game.go": strings.Replace(source, `w.fault == "hang" && `, "", 1)})
		i.sees("status", "{}", fmt.Sprintf(`"last":74,"surveyed":74,"done":true.*Step did not return within 3s at tick 75.*"line":%d,`, lineWith(t, dir, "// hangs")))
		i.sees("tick", `{"run":2,"tick":74,"path":"units[2].hp"}`, `"value":"95"`)
	})
	t.Run("a state that cannot be saved goes back, and has its writes traced", func(t *testing.T) {
		i := startInspector(t, dir, "--level", "callback.level", "--ticks", "1300")
		i.sees("tick", `{"run":1,"tick":1250,"path":"units[2].hp"}`, `"value":"52"`)
		i.sees("tick", `{"run":1,"tick":1249,"path":"units[2].hp"}`, `"value":"50"`)
		i.sees("writer", `{"run":1,"tick":1200,"path":"hits"}`, fmt.Sprintf(`"tick":1197,.*"file":"game.go","line":%d,`, lineWith(t, dir, "w.hits++")))
		i.sees("writer", `{"run":1,"tick":1200,"path":"units[2].team"}`, `"found":false`)
		i.sees("writer", `{"run":1,"tick":1200,"path":"units"}`, `"tick":1200,.*further inside this value`)
	})
	t.Run("keyframes that lose a skipped field are not used", func(t *testing.T) {
		i := startInspector(t, dir, "--level", "cache.level", "--ticks", "1300")
		i.sees("status", "{}", `"done":true`)
		i.sees("tick", `{"run":1,"tick":1250,"path":"hits"}`, `"note":"",.*"value":"1250"`)
	})
	t.Run("a million elements open a page at a time", func(t *testing.T) {
		i := startInspector(t, dir, "--level", "wide.level", "--ticks", "20")
		i.sees("tick", `{"run":1,"tick":9,"open":[{"path":"ground","from":999999}]}`, `"total":1000000,"nodes":\[{"path":"ground\[999999\]",[^}]*"value":"9",[^}]*"was":"8"}\]`)
	})
}

// With no display, the picture is the reason why there is none.
func TestInspectAGameWithEbitengineAndArk(t *testing.T) {
	needSlow(t)
	t.Parallel()
	i := startInspector(t, "../../examples/guides/rules", "--ticks", "100")
	i.sees("picture", `{"run":1,"tick":90}`, `width%22:[1-9]|where%20Ebitengine%20can%20open%20a%20window`)
	i.sees("search", `{"run":1,"tick":90,"text":"columns[0].data.Value[0]"}`, `"path":"entities.storage.tables\[1\]`)
}

// The tests of the page are in its own directory, and in its own language.
func TestInspectInABrowser(t *testing.T) {
	const web = "internal/inspect/web"
	need(t, "chromium", "node")
	if _, err := os.Stat(web + "/node_modules"); err != nil && os.Getenv("CI") == "" {
		t.Skip("run npm ci in cmd/lockstep/" + web)
	}
	t.Parallel()
	dir := skirmish(t)
	browser, _ := exec.LookPath("chromium") // need has found it
	self := command(t, dir)
	ctx, cancel := context.WithTimeout(t.Context(), 5*inspectPatience)
	defer cancel()
	files := exec.CommandContext(ctx, "go", "run", "-mod=mod", "-tags=lockstep_probe", "./files")
	tests := exec.CommandContext(ctx, "node", "--test", "test/jobs.test.js")
	files.Dir, tests.Dir, tests.Env = dir, web, self.Env
	tests.Env = append(tests.Env, "LOCKSTEP_COMMAND="+self.Path, "LOCKSTEP_GAME="+dir, "LOCKSTEP_CHROMIUM="+browser)
	for _, cmd := range []*exec.Cmd{files, tests} {
		cmd.WaitDelay = time.Minute // a child that outlives it may hold its output open
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
	}
}
