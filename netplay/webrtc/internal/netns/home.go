package netns

import (
	"fmt"
	"os/exec"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

// NAT is how a router maps its home's ports.
type NAT string

const (
	// Ordinary keeps a socket's port for all destinations, and lets in only replies.
	Ordinary NAT = "masquerade"
	// Symmetric takes a new random port for each destination, so what STUN finds is of no use to another player.
	Symmetric NAT = "masquerade fully-random"
)

// Line is a home's way to the Internet.
type Line struct {
	NAT   NAT
	Delay time.Duration // each way
	Loss  float64       // of UDP packets, each way
	Spare int           // private addresses that lead nowhere, as those of a VPN or of containers do
}

// Machine is a network namespace, which lasts as long as its test.
type Machine struct {
	t   testing.TB
	pid string
}

func newMachine(t testing.TB) Machine {
	t.Helper()
	holder := exec.CommandContext(t.Context(), "sleep", "3600")
	bind(holder, true)
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = holder.Wait() }) // the context has killed it
	return Machine{t, strconv.Itoa(holder.Process.Pid)}
}

// Command returns a command that runs on the machine, until the test ends.
func (m Machine) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.t.Context(), "nsenter", append([]string{"--target", m.pid, "--net", name}, args...)...)
	bind(cmd, false)
	return cmd
}

var homes atomic.Int32

// NewHome returns a machine behind a router of its own.
func NewHome(t testing.TB, line Line) Machine {
	t.Helper()
	Require(t)
	n, router, machine := homes.Add(1), newMachine(t), newMachine(t)
	near, far := fmt.Sprint("home", n), fmt.Sprint("wan", n)
	var err error
	if line.Delay > 0 || line.Loss > 0 {
		err = slowCable(t, near, far, line)
	} else {
		err = script(exec.Command("sh"), "ip link add name "+near+" type veth peer name "+far)
	}
	if err != nil {
		Skip(t, "this test needs veth and /dev/net/tun: "+err.Error())
	}
	for _, step := range []struct {
		shell *exec.Cmd
		text  string
	}{
		{exec.Command("sh"), fmt.Sprintf(`
			ip link set %s netns %s name wan
			ip link set %s master internet up`, far, router.pid, near)},
		// The drop in input matters: a stray packet that was let in would take the port that the reply needs.
		// An unanswered port closes after 5 seconds, and not 30, so that a test need not wait long for that.
		{router.Command("sh"), fmt.Sprintf(`
			ip link add name lan type veth peer name eth0 netns %[2]s
			ip address add 198.51.100.%[4]d/24 dev wan
			ip address add 192.168.%[1]d.1/24 dev lan
			ip link set wan up
			ip link set lan up
			echo 1 > /proc/sys/net/ipv4/ip_forward
			nft 'table ip router {
				chain outward { type nat hook postrouting priority srcnat; oifname wan %[3]s; };
				chain through { type filter hook forward priority filter; iifname wan ct state != established drop; };
				chain input { type filter hook input priority filter; iifname wan drop; };
			}'
			echo 5 > /proc/sys/net/netfilter/nf_conntrack_udp_timeout`, n, machine.pid, line.NAT, 1+n)},
		{machine.Command("sh"), fmt.Sprintf(`
			ip link set lo up
			ip address add 192.168.%[1]d.2/24 dev eth0
			for i in $(seq %[2]d); do ip address add 172.$((16+i)).%[1]d.1/24 dev eth0; done
			ip link set eth0 up
			ip route add default via 192.168.%[1]d.1`, n, line.Spare)},
	} {
		if err := script(step.shell, step.text); err != nil {
			Skip(t, "this test needs nftables' NAT: "+err.Error())
		}
	}
	return machine
}
