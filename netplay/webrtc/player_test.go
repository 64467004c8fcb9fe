//go:build !wasm

package webrtc_test

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay/webrtc/internal/netns"
)

func builder(name string, env ...string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		path := filepath.Join(built, name)
		cmd := exec.Command("go", "build", "-ldflags=-s -w", "-buildvcs=false", "-o", path, "./internal/player")
		cmd.Env = append(os.Environ(), env...)
		if output, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, output)
		}
		return path, nil
	})
}

var buildNative, buildWasm = builder("player"), builder("player.wasm", "GOOS=js", "GOARCH=wasm")

// platform returns the command that runs a player with some arguments. It may add to the player's control server.
type platform func(t *testing.T, home netns.Machine, mux *http.ServeMux, role, control, address string) *exec.Cmd

func native(_ *testing.T, home netns.Machine, _ *http.ServeMux, role, control, address string) *exec.Cmd {
	return home.Command(relaytest.Must(buildNative()), role, control, address)
}

const page = `<script src="wasm_exec.js"></script><script>
const go = new Go();
go.argv = ["player", %q, %q, %q];
WebAssembly.instantiateStreaming(fetch("player.wasm"), go.importObject).then(r => go.run(r.instance));
</script>`

func browser(t *testing.T, home netns.Machine, mux *http.ServeMux, role, control, address string) *exec.Cmd {
	if _, err := exec.LookPath("chromium"); err != nil {
		netns.Skip(t, "chromium is not on the PATH")
	}
	root := strings.TrimSpace(string(relaytest.Must(exec.Command("go", "env", "GOROOT").Output())))
	for name, path := range map[string]string{"/player.wasm": relaytest.Must(buildWasm()), "/wasm_exec.js": filepath.Join(root, "lib/wasm/wasm_exec.js")} {
		mux.HandleFunc(name, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
	}
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, page, role, control, address) })
	profile := relaytest.Must(os.MkdirTemp(built, "profile"))
	// In its user namespace, Chromium is root, and so cannot have its sandbox.
	cmd := home.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--no-proxy-server",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-crash-reporter",
		"--disable-features=WebRtcHideLocalIpsWithMdns,MediaRouter", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE "+netns.Server,
		"--enable-logging=stderr", "--remote-debugging-port=0", "--user-data-dir="+profile, control)
	cmd.Env = append(os.Environ(), "HOME="+profile)
	return cmd
}

// player is a running internal/player.
type player struct {
	t           *testing.T
	says, hears chan string
}

func startPlayer(t *testing.T, on platform, line netns.Line, role, address string) *player {
	t.Helper()
	if testing.Short() {
		t.Skip("a short run starts no other programs")
	}
	home := netns.NewHome(t, line)
	p, mux := &player{t, make(chan string, 4), make(chan string, 4)}, http.NewServeMux()
	mux.HandleFunc("POST /say", func(_ http.ResponseWriter, r *http.Request) { p.says <- string(relaytest.Must(io.ReadAll(r.Body))) })
	mux.HandleFunc("GET /hear", func(w http.ResponseWriter, r *http.Request) {
		select {
		case text := <-p.hears:
			fmt.Fprint(w, text)
		case <-r.Context().Done():
		}
	})
	socket, control := relaytest.Must(net.Listen("tcp", netns.Server+":0")), &http.Server{Handler: mux}
	go control.Serve(socket) //nolint:errcheck // it returns when it is closed
	t.Cleanup(func() { _ = control.Close() })

	var output strings.Builder
	cmd := on(t, home, mux, role, "http://"+socket.Addr().String(), address)
	cmd.Env = append(cmd.Environ(), "NO_PROXY=*")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = cmd.Wait(); t.Failed() || testing.Verbose() {
			t.Logf("the %s wrote:\n%s", role, &output)
		}
	})
	return p
}

func (p *player) next() string {
	p.t.Helper()
	select {
	case text := <-p.says:
		return text
	case <-time.After(3 * time.Minute):
		p.t.Fatal("a player says nothing")
		return ""
	}
}

// finish checks that a match ended in one state, and that both players were told its path.
func finish(t *testing.T, host, guest *player, path string) {
	t.Helper()
	atGuest := guest.next()
	if !regexp.MustCompile("^" + cmp.Or(path, "(direct|relayed)") + " [0-9a-f]{8,}$").MatchString(atGuest) {
		t.Fatalf("want a %s match, and the guest says: %s", path, atGuest)
	}
	if atHost := host.next(); atHost != atGuest {
		t.Errorf("the host says %q, and the guest %q", atHost, atGuest)
	}
}
