package main

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// coinsPage shows what the program prints. Its function play starts one more player.
const coinsPage = `<!doctype html><p id="status">ready</p><script src="wasm_exec.js"></script><script>
console.log = line => { document.getElementById("status").textContent += "\n" + line };
const compiled = WebAssembly.compileStreaming(fetch("coins.wasm"));
async function play(invite) {
	const go = new Go();
	go.argv = ["coins", invite];
	go.run(await WebAssembly.instantiate(await compiled, go.importObject));
	return true;
}
</script>`

func run(t *testing.T, env []string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

func TestTheCarelessGameSealedInABrowser(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("it is slow, and needs Chromium; set CI=true to run it")
	}
	dir := t.TempDir()
	command, native := filepath.Join(dir, "lockstep.exe"), filepath.Join(dir, "coins.exe")
	run(t, nil, "go", "-C", "../../..", "build", "-o", command, "./cmd/lockstep")
	run(t, nil, command, "build", "-o", native, "./testdata/coins")
	run(t, []string{"GOOS=js", "GOARCH=wasm"}, command, "build", "-o", filepath.Join(dir, "coins.wasm"), "./testdata/coins")
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(coinsPage)) })
	mux.Handle("/coins.wasm", http.FileServer(http.Dir(dir)))
	mux.Handle("/wasm_exec.js", http.FileServer(http.Dir(filepath.Join(run(t, nil, "go", "env", "GOROOT"), "lib", "wasm"))))
	server := httptest.NewServer(mux)
	defer server.Close()
	page := openTab(t, server.URL, "ready")

	host := exec.CommandContext(t.Context(), native)
	host.Stderr = os.Stderr
	out, err := host.StdoutPipe()
	page.must(err)
	page.must(host.Start())
	t.Cleanup(func() { _ = host.Wait() }) // the test's context has ended it by then
	lines := bufio.NewScanner(out)
	lines.Scan()
	invite := lines.Text()
	join := func() {
		_, err := chromedp.Run(page.ctx, chromedp.Evaluate[bool](`play("`+invite+`")`, chromedp.EvalAwaitPromise))
		page.must(err)
	}
	join()
	page.await("under way")
	join()

	var said string
	for lines.Scan() {
		said = lines.Text()
	}
	ending := regexp.MustCompile(`^(ended on \w+ with score [1-9]\d*) after [1-9]\d* rollbacks; the seek took 50 steps$`).FindStringSubmatch(said)
	if ending == nil {
		t.Fatalf("the host says %q, and the page %q", said, page.status())
	}
	shown := page.awaitTimes("ended on", 2)
	if strings.Count(shown, ending[1]+" after") != 2 || strings.Count(shown, "the seek took 50 steps") != 2 || !regexp.MustCompile(`started at tick [1-9]`).MatchString(shown) {
		t.Errorf("the host says %q, and the page %q", said, shown)
	}
	t.Log(said, shown)
}
