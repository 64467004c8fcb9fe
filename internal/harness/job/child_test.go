package job

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// The test binary plays a parent and its child too. The child holds a connection to the test for as long as it lives.
const (
	roleVariable    = "LOCKSTEP_TEST_ROLE"
	addressVariable = "LOCKSTEP_TEST_ADDRESS"
	patience        = time.Minute
)

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		os.Exit(m.Run())
	case "parent":
		_ = RunChild(inRole("child"))
	case "careless parent":
		_ = inRole("watchful child").Run()
	case "watchful child":
		go exitWhenOrphaned(os.Getppid())
		holdConnection()
	case "child":
		EndWithParent()
		holdConnection()
	}
}

func inRole(role string) *exec.Cmd {
	self, _ := os.Executable() // starting it fails then
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func holdConnection() {
	if conn, err := net.Dial("tcp", os.Getenv(addressVariable)); err == nil {
		fmt.Fprintln(conn, "running")
		_, _ = io.Copy(io.Discard, conn)
	}
}

func TestAChildEndsWhenItsParentIsKilled(t *testing.T) {
	roles := []string{"parent"}
	if runtime.GOOS != "windows" { // where an orphan keeps its parent's id
		roles = append(roles, "careless parent")
	}
	for _, role := range roles {
		t.Run(role, func(t *testing.T) {
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			if err != nil {
				t.Fatal(err)
			}
			defer listener.Close() //nolint:errcheck // the test is over
			t.Setenv(addressVariable, listener.Addr().String())
			parent := inRole(role)
			if err := parent.Start(); err != nil {
				t.Fatal(err)
			}
			_ = listener.SetDeadline(time.Now().Add(patience))
			conn, err := listener.Accept()
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close() //nolint:errcheck // it ends a child that was left
			_ = conn.SetDeadline(time.Now().Add(patience))
			if _, err := bufio.NewReader(conn).ReadString('\n'); err != nil {
				t.Fatal(err)
			}
			_, _ = parent.Process.Kill(), parent.Wait()
			if _, err := conn.Read(make([]byte, 1)); os.IsTimeout(err) {
				t.Error("the child is still running")
			}
		})
	}
}
