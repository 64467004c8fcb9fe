package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/nettest"
	"github.com/lockstep/lockstep/internal/harness/report"
)

func playNettest(t *testing.T, dir string, status int, args ...string) nettest.Result {
	t.Helper()
	stdout, _ := output(t, dir, status, append([]string{"nettest", "--json", "--rtt", "30ms"}, args...)...)
	r := nettest.Result{Report: new(report.Report)}
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		t.Fatalf("%v in:\n%s", err, stdout)
	}
	if status == 0 && (len(r.Checksums) < 2 || strings.Join(r.Checksums, "") != strings.Repeat(r.Checksum, len(r.Checksums)) ||
		r.PayloadBytesPerTick <= 8 || r.WireBytesPerTick <= r.PayloadBytesPerTick) || (status == 1) != (len(r.Findings) == 1) {
		t.Fatalf("exit status %d with:\n%s", status, stdout)
	}
	return r
}

func TestNettestPlaysAGameInPackageMainFromABareModule(t *testing.T) {
	t.Parallel()
	dir := userModule(t, map[string]string{"main.go": readFiles(t, filepath.Join(games, "shipped"))["main.go"]})
	r := playNettest(t, dir, 0, ".", "--mode", "lockstep", "--transport", "websocket", "--players", "3", "--loss", "0.05", "--ticks", "60")
	if r.Rollbacks != 0 || len(r.Checksums) != 3 || r.Ticks != 60 || len(readFiles(t, dir)) != 2 {
		t.Errorf("%+v, and the module has %d files", r, len(readFiles(t, dir)))
	}
}

func TestNettestKeepsMotesInSyncAcrossCPUs(t *testing.T) {
	needOtherCPUs(t, "qemu-aarch64")
	t.Parallel()
	if r := playNettest(t, "../..", 0, "./examples/motes", "--on", "arm64", "--ticks", "120"); r.Rollbacks == 0 || r.Targets[1].How != "qemu-aarch64" {
		t.Errorf("%+v on %+v", r, r.Targets)
	}
}

func TestNettestRefusesABuildThatRoundsDifferently(t *testing.T) {
	needOtherCPUs(t, "qemu-aarch64")
	t.Parallel()
	r := playNettest(t, games, 1, "./fma", "--on", "arm64")
	contains(t, string(r.Findings[0].Check)+": "+r.Findings[0].Message, "handshake: ", "round differently", "arm64", "amd64")
}

func TestNettestCatchesALateFaultAndWhyNamesItsLine(t *testing.T) {
	needOtherCPUs(t, "qemu-aarch64")
	t.Parallel()
	kept := filepath.Join(t.TempDir(), "kept")
	f := playNettest(t, games, 1, "./latefma", "--on", "arm64", "--desyncs", kept).Findings[0]
	if f.Check != report.Desync || f.Tick != 150 || f.Path != "x" || filepath.Dir(f.DesyncFile) != kept {
		t.Fatalf("%+v", f)
	}
	output(t, games, 0, "dump", "./latefma", f.DesyncFile)
	if why := reportOf(t, games, 1, "why", "./latefma", f.DesyncFile).Findings[0]; why.Cause != "fma" || why.Line != 24 || why.Tick != 150 {
		t.Errorf("%+v", why)
	}
}

func TestNettestOverQUICSavesADesyncThatWhyExplains(t *testing.T) {
	t.Parallel()
	dir, lines := smallGame(t, `"math/rand"`, `
	if t.Number == 70 {
		w.b = rand.Int63() // after the self-test
	}`)
	f := playNettest(t, dir, 1, ".", "--transport", "quic", "--mode", "rollback", "--ticks", "120", "--desyncs", t.TempDir()).Findings[0]
	if f.Check != report.Desync || f.Tick != 70 || f.Path != "b" {
		t.Fatalf("%+v", f)
	}
	if why := reportOf(t, dir, 1, "why", ".", f.DesyncFile).Findings[0]; why.Cause != "global-rand" || why.Line != lines["after the self-test"] {
		t.Errorf("%+v", why)
	}
}

func TestNettestRefusesFlagsThatMakeNoSense(t *testing.T) {
	for phrase, args := range map[string][]string{
		"write 5% as 0.05": {"--loss", "5"}, "lockstep or rollback": {"--mode", "p2p"}, "quic or websocket": {"--transport", "udp"}, "0 to 1s": {"--rtt", "-1s"},
	} {
		_, stderr := output(t, games, 2, append([]string{"nettest", "./fma"}, args...)...)
		contains(t, stderr, phrase)
	}
}
