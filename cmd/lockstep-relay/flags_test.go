//go:build unix

package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/quic"
)

func TestMistakesAreNamedBeforeAnythingIsServed(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"--max-rooms 0":                         "--max-rooms is 0; it must be from 1",
		"--retention 0s":                        "at least 1s",
		"--http nowhere":                        "has no port",
		"--origin [":                            "not a pattern",
		"--trusted-proxy 10.0.0.1":              "not a network",
		"--advertise-websocket example.com":     "write it as wss://",
		"--tls-cert missing.pem":                "--tls-cert and --tls-key",
		"--pass-keys missing":                   "--pass-keys",
		"--nats-listen 0.0.0.0:0":               "set --nats-token",
		"--nats-listen :0 --nats 127.0.0.1:1":   "leave one out",
		"--replicas 3":                          "as many servers as --replicas",
		"--turn":                                "add --stun",
		"--stun nowhere":                        "has no port",
		"--stun 0.0.0.0:0":                      "set --advertise-stun",
		"--stun :0 --advertise-stun relay:3478": "an IP address and a port",
		"--turn-ports 9-8":                      "write it as 49152-65535",
		"--turn-allow-peer 10.0.0.1":            "not a network",
		"--max-turn-rate 0":                     "--max-turn-rate is 0",
		"--frobnicate":                          "see lockstep-relay --help",
		"list":                                  "say where NATS is",
		"pass":                                  "needs --pass-keys",
	} {
		cmd := self("relay", strings.Fields(args)...)
		cmd.Dir, cmd.Env = t.TempDir(), append(cmd.Env, "LOCKSTEP_RELAY_HTTP="+anyPort)
		if p := launch(t, cmd).exits(2); !strings.Contains(p.stderr.String(), want) || p.stdout.String() != "" {
			t.Errorf("%s: it says %s%s", args, &p.stdout, &p.stderr)
		}
	}
	if got := launch(t, self("relay", "--version")).exits(0).stdout.String(); !strings.HasPrefix(got, "lockstep-relay version ") {
		t.Errorf("--version prints %q", got)
	}
}

func TestWhatLibrariesLogIsJSONToo(t *testing.T) {
	t.Parallel()
	cmd := self("relay", "--http", anyPort, "--data", t.TempDir())
	cmd.Env = append(cmd.Env, "QUIC_GO_LOG_LEVEL=debug")
	r := launch(t, cmd).ready()
	r.terminate()
	log := r.exits(0).stderr.String()
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) {
			t.Errorf("a line is not JSON: %q", line)
		}
	}
	if !strings.Contains(log, "Listening for udp") {
		t.Errorf("quic-go has no line in:\n%s", log)
	}
}

func write(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	relaytest.Must(0, os.WriteFile(path, data, 0o600))
	return path
}

func TestSecretsComeFromTheEnvironmentAndAreAskedFor(t *testing.T) {
	t.Parallel()
	keys := write(t, []byte(rand.Text()+rand.Text()))
	cmd := self("relay", "--http", anyPort, "--data", t.TempDir(), "--nats-listen", anyPort)
	cmd.Env = append(cmd.Env, "LOCKSTEP_RELAY_PASS_KEYS="+keys, "LOCKSTEP_RELAY_NATS_TOKEN=sesame", "LOCKSTEP_RELAY_HTTP=overruled")
	r, plan := launch(t, cmd).ready(), relaytest.Match(5)
	plan.Create(t, r.QUIC).Ends(netplay.ErrRefused, "only players with a pass")
	plan.Pass = strings.TrimSpace(launch(t, self("relay", "pass", "--pass-keys", keys)).exits(0).stdout.String())
	plan.Create(t, r.QUIC).Code()

	launch(t, self("relay", "list", "--nats", r.NATS)).exits(2)
	launch(t, self("relay", "list", "--nats", r.NATS, "--nats-token", "sesame")).exits(0)
	if text := r.stdout.String() + r.stderr.String(); strings.Contains(text, "sesame") || strings.Contains(text, plan.Pass) {
		t.Errorf("a secret is in:\n%s", text)
	}
}

func TestOneCertificateServesBothPorts(t *testing.T) {
	t.Parallel()
	key := relaytest.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: relaytest.Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))})
	private := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: relaytest.Must(x509.MarshalPKCS8PrivateKey(key))})
	r := startRelay(t, t.TempDir(), "--tls-cert", write(t, certificate), "--tls-key", write(t, private))
	if !strings.HasPrefix(r.WebSocket, "wss://") || strings.Contains(r.QUIC, "#") {
		t.Errorf("the addresses are %+v", r.Endpoints)
	}
	for _, address := range []string{r.WebSocket, r.QUIC} {
		relaytest.Match(5).Create(t, address).Ends(netplay.ErrHostLost, "certificate")
	}

	trusting := &tls.Config{RootCAs: x509.NewCertPool()}
	trusting.RootCAs.AppendCertsFromPEM(certificate)
	response := relaytest.Must((&http.Client{Transport: &http.Transport{TLSClientConfig: trusting}}).Get(r.HTTP + "/healthz"))
	if err := response.Body.Close(); err != nil || response.StatusCode != http.StatusOK {
		t.Errorf("/healthz answers %s, %v", response.Status, err)
	}
	session := relaytest.Must(netplay.Join(relaytest.Game, netplay.Config{}, relaytest.Must(quic.NewDialer(r.QUIC, trusting))))
	relaytest.Until(t, "a seat", func() bool { return session.Update(time.Now(), nil) != nil || session.Slots() != 0 })
	if session.Slots() == 0 {
		t.Error(session.Update(time.Now(), nil))
	}
	_ = session.Close()
}
