// Package netns runs tests on a network of their own: an Internet, and homes behind real NATs.
//
// WebRTC tries every interface that it finds. In these namespaces there is none that leads anywhere else.
package netns

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

const (
	// Internet is the network that the test's process and the routers are on.
	Internet = "198.51.100.0/24"
	// Server is the address of the test's process.
	Server = "198.51.100.1"

	insideVariable = "LOCKSTEP_TEST_IN_NAMESPACE"
)

// errOutside is why this process is not in a namespace of its own.
var errOutside = errors.New("TestMain does not call netns.Main")

// Main is a TestMain that runs the test binary again in a new namespace, and returns its exit code.
func Main(m *testing.M) int {
	if os.Getenv(insideVariable) != "" {
		errOutside = nil
		return m.Run()
	}
	self, err := os.Executable()
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), insideVariable+"=1", "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	if errOutside = errors.Join(err, isolate(cmd)); errOutside == nil {
		errOutside = cmd.Start()
	}
	if errOutside != nil {
		return m.Run()
	}
	if cmd.Wait() != nil {
		return 1
	}
	return 0
}

var makeInternet = sync.OnceValue(func() error {
	if errOutside != nil {
		return errOutside
	}
	// Checked, and not taken on trust from a variable.
	if addresses, err := net.InterfaceAddrs(); err != nil || len(addresses) > 0 {
		return fmt.Errorf("the namespace is not new; unset %s", insideVariable)
	}
	return script(exec.Command("sh"), `
		command -v nft nsenter
		ip link set lo up
		ip link add name internet type bridge
		ip address add `+Server+`/24 dev internet
		ip link add name stub type veth peer name stub2
		ip link set stub master internet up
		ip link set stub2 up
		ip link set internet up`) // the stub gives the bridge a carrier
})

// Require must come before any WebRTC in a test.
func Require(t testing.TB) {
	t.Helper()
	if err := makeInternet(); err != nil {
		Skip(t, "this test needs Linux's user and network namespaces, iproute2 and nftables: "+err.Error())
	}
}

// Skip skips a test for something that the machine lacks, or fails it in CI.
func Skip(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}

func script(shell *exec.Cmd, text string) error {
	shell.Stdin = strings.NewReader("set -e\n" + text)
	if output, err := shell.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}
