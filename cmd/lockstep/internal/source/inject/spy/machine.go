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
	Environ             []string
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

func (m *machine) answer(function string, args []reflect.Value) []reflect.Value {
	switch function {
	case "Getenv":
		value, _ := m.lookup(args[0].String())
		return results(value)
	case "LookupEnv":
		value, found := m.lookup(args[0].String())
		return results(value, found)
	case "UserHomeDir":
		home, _ := m.lookup("HOME")
		return results(home, nil)
	case "UserConfigDir":
		return results(m.ConfigDir, nil)
	case "UserCacheDir":
		return results(m.CacheDir, nil)
	case "ExpandEnv":
		return results(os.Expand(args[0].String(), func(name string) string { value, _ := m.lookup(name); return value }))
	case "Environ":
		return results(slices.Clone(m.Environ))
	case "Getpid":
		return results(m.Pid)
	case "Getppid":
		return results(m.ParentPid)
	case "NumCPU":
		return results(m.CPUs)
	case "GOMAXPROCS":
		return results(m.Procs)
	case "NumGoroutine":
		return results(1)
	}
	return nil
}
