package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// server is a relay that runs Go code on one core.
type server struct {
	WebSocket, QUIC, HTTP string

	cmd *exec.Cmd
	dir string
}

func startServer(program string, more []string) (s *server, err error) {
	s = new(server)
	if s.dir, err = os.MkdirTemp("", "relay-bench"); err != nil {
		return nil, err
	}
	s.cmd = exec.Command(program, append([]string{
		"--http=127.0.0.1:0", "--data=" + s.dir, "--log-level=warn", "--max-per-address=5000", "--max-connections=5000", "--max-rooms=5000",
	}, more...)...)
	s.cmd.Env, s.cmd.Stderr = append(os.Environ(), "GOMAXPROCS=1"), os.Stderr
	out, err := s.cmd.StdoutPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err == nil {
		err = json.NewDecoder(out).Decode(s)
	}
	if err != nil {
		s.stop()
		return nil, fmt.Errorf("the relay did not start; build it, and name it with -relay: %w", err)
	}
	return s, nil
}

func (s *server) stop() {
	if s.cmd.Process != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
	}
	_ = os.RemoveAll(s.dir)
}

// sample is the relay's metrics by name.
type sample map[string]float64

func (s *server) sample() (sample, error) {
	response, err := (&http.Client{Timeout: 10 * time.Second}).Get(s.HTTP + "/metrics")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	values, lines := sample{}, bufio.NewScanner(response.Body)
	for lines.Scan() {
		name, text, _ := strings.Cut(lines.Text(), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			values[name] = value
		}
	}
	values.addMachine()
	values.addPackets()
	return values, lines.Err()
}
