package main

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

const insideVariable = "ARCADE_TEST_IN_NAMESPACE"

// isolate runs a test's body in a new process, in a network namespace that leads nowhere.
// WebRTC needs that, since it tries every interface that it finds.
func isolate(t *testing.T, body func(isolated bool)) {
	if os.Getenv(insideVariable) == "" {
		runInNamespace(t)
		return
	}
	if addresses, err := net.InterfaceAddrs(); err != nil || len(addresses) > 0 {
		t.Fatalf("the namespace is not new; unset %s", insideVariable)
	}
	run(t, nil, "sh", "-ec", `ip link set lo up
		ip link add name near type veth peer name far
		ip address add 198.51.100.1/24 dev near
		ip link set near up
		ip link set far up
		ip route add default dev near`) // Chromium looks for its address on the default route
	body(true)
}

func runInNamespace(t *testing.T) {
	_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=15m", "-test.run=^"+t.Name()+"$/"+subtests)
	cmd.Env = append(os.Environ(), insideVariable+"=1", "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		Pdeathsig:   syscall.SIGKILL,
	}
	if err := cmd.Run(); err != nil {
		t.Fatal("in a user and network namespace:", err)
	}
}
