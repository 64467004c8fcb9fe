package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

//go:embed index.html
var index string

var page = template.Must(template.New("").Parse(index))

// site is the page and its relay. All that it builds and stores is in a scratch directory.
type site struct {
	Relay   string
	Seconds int

	url, scratch string
	relay        *exec.Cmd
	server       *http.Server
}

const library = "github.com/lockstep/lockstep"

func open(ctx context.Context, address string, seconds int) (*site, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port with --http", err)
	}
	s := &site{Seconds: seconds, url: "http://" + listener.Addr().String()}
	if err := s.start(ctx, listener); err != nil {
		s.close()
		_ = listener.Close() // nothing has used it
		return nil, err
	}
	return s, nil
}

func (s *site) start(ctx context.Context, listener net.Listener) (err error) {
	goCommand := func(env []string, args ...string) string {
		if err != nil {
			return ""
		}
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
		out, failure := cmd.Output()
		if failure != nil {
			err = fmt.Errorf("go %s: %w", strings.Join(args, " "), failure)
		}
		return strings.TrimSpace(string(out))
	}
	s.scratch, err = os.MkdirTemp("", "arcade-")
	wasm, relay := filepath.Join(s.scratch, "arcade.wasm"), filepath.Join(s.scratch, "relay.exe")
	goCommand([]string{"GOOS=js", "GOARCH=wasm"}, "build", "-ldflags=-s -w", "-o", wasm, library+"/examples/arcade")
	goCommand(nil, "-C", goCommand(nil, "list", "-m", "-f", "{{.Dir}}", library), "build", "-o", relay, "./cmd/lockstep-relay")
	support := filepath.Join(goCommand(nil, "env", "GOROOT"), "lib", "wasm", "wasm_exec.js")
	if err != nil {
		return err
	}
	if err := s.startRelay(relay, listener.Addr().(*net.TCPAddr).Port); err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.servePage)
	mux.HandleFunc("GET /arcade.wasm", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, wasm) })
	mux.HandleFunc("GET /wasm_exec.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, support) })
	s.server = &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go s.server.Serve(listener) //nolint:errcheck // it ends when the server is closed
	return nil
}

// servePage takes the length of a match from the address, as in /?seconds=30.
func (s *site) servePage(w http.ResponseWriter, r *http.Request) {
	settings := site{Relay: s.Relay, Seconds: s.Seconds}
	if seconds, err := strconv.Atoi(r.FormValue("seconds")); err == nil && seconds > 0 {
		settings.Seconds = seconds
	}
	_ = page.Execute(w, settings) // the browser may have gone
}

func (s *site) startRelay(program string, pagePort int, flags ...string) error {
	cmd := exec.Command(program, "--http", "127.0.0.1:0", "--data", filepath.Join(s.scratch, "data"), "--log-level", "warn",
		"--origin", fmt.Sprintf("127.0.0.1:%d,localhost:%[1]d", pagePort))
	cmd.Args, cmd.Stderr = append(cmd.Args, flags...), os.Stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	s.relay = cmd
	var addresses struct{ WebSocket string }
	if err := json.NewDecoder(out).Decode(&addresses); err != nil {
		return fmt.Errorf("the relay did not start: %w", err)
	}
	s.Relay = addresses.WebSocket
	return nil
}

// close ignores its errors: all of it is scratch, and the relay may have gone with the same Ctrl-C.
func (s *site) close() {
	if s.server != nil {
		_ = s.server.Close()
	}
	if s.relay != nil {
		_ = s.relay.Process.Kill()
		_ = s.relay.Wait()
	}
	_ = os.RemoveAll(s.scratch)
}
