package spy

import (
	"encoding/json"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"
)

// machine is what the first harness found, and what a pinned site tells the processes that it starts.
type machine struct {
	Environ, Args       []string
	CPUs, Procs, Offset int
	Pid, ParentPid      int
	ConfigDir, CacheDir string

	zone      *time.Location
	inherited bool
}

const machineVariable = "LOCKSTEP_SPY_MACHINE"

var host = func() (m machine) {
	if m.inherited = json.Unmarshal([]byte(os.Getenv(machineVariable)), &m) == nil; !m.inherited && config.Now != 0 {
		m.Environ = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "LOCKSTEP_") })
		m.CPUs, m.Procs, m.Pid, m.ParentPid = runtime.NumCPU(), runtime.GOMAXPROCS(0), os.Getpid(), os.Getppid()
		m.Args = os.Args
		m.ConfigDir, _ = os.UserConfigDir() // empty is as good an answer as any
		m.CacheDir, _ = os.UserCacheDir()
		_, m.Offset = time.Now().Zone()
		encoded, _ := json.Marshal(m)                   // plain data
		_ = os.Setenv(machineVariable, string(encoded)) // if this fails, pinning does not end the divergence
	}
	m.zone = time.FixedZone("pinned", m.Offset)
	return m
}()

func (m *machine) lookup(name string) (string, bool) {
	for _, entry := range m.Environ {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value, true
		}
	}
	return "", false
}

func (m *machine) get(name string) string {
	value, _ := m.lookup(name)
	return value
}

// Arguments stands for os.Args.
func Arguments(site int, args []string) []string {
	if hit(site) {
		return slices.Clone(host.Args)
	}
	return args
}

// Getenv answers as the first process would.
func Getenv(c Invocation) []reflect.Value { return results(host.get(c.args[0].String())) }

// LookupEnv answers as the first process would.
func LookupEnv(c Invocation) []reflect.Value { return results(host.lookup(c.args[0].String())) }

// ExpandEnv answers as the first process would.
func ExpandEnv(c Invocation) []reflect.Value { return results(os.Expand(c.args[0].String(), host.get)) }

// Environ answers as the first process would.
func Environ(Invocation) []reflect.Value { return results(slices.Clone(host.Environ)) }

// UserHomeDir answers as the first process would.
func UserHomeDir(Invocation) []reflect.Value { return results(host.get("HOME"), nil) }

// UserConfigDir answers as the first process would.
func UserConfigDir(Invocation) []reflect.Value { return results(host.ConfigDir, nil) }

// UserCacheDir answers as the first process would.
func UserCacheDir(Invocation) []reflect.Value { return results(host.CacheDir, nil) }

// Getpid answers as the first process would.
func Getpid(Invocation) []reflect.Value { return results(host.Pid) }

// Getppid answers as the first process would.
func Getppid(Invocation) []reflect.Value { return results(host.ParentPid) }

// NumCPU answers as the first process would.
func NumCPU(Invocation) []reflect.Value { return results(host.CPUs) }

// GOMAXPROCS answers as the first process would.
func GOMAXPROCS(Invocation) []reflect.Value { return results(host.Procs) }

// NumGoroutine is always one.
func NumGoroutine(Invocation) []reflect.Value {
	return results(1)
}

// NoStack gives a stack with no calls, goroutine numbers or addresses.
func NoStack(Invocation) []reflect.Value {
	return results([]byte("goroutine 1 [running]:\n"))
}
