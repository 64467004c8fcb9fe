package spy

import (
	"encoding/json"
	"math/big"
	randv1 "math/rand"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Func returns f, the standard function of this name, in a form that can be pinned.
func Func[F any](site int, name string, f F) F {
	if quick, ok := withoutReflection(site, name, f).(F); ok {
		return quick
	}
	original := reflect.ValueOf(f)
	call := original.Call
	if original.Type().IsVariadic() {
		call = original.CallSlice
	}
	return reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value {
		if hit(site) {
			return pinned(name, args, call, original)
		}
		if name == "time.Now" && config.Now != 0 {
			return results(time.Now().Add(clockShift()))
		}
		if shift := clockShift(); config.Now != 0 && (name == "time.Since" || name == "time.Until") {
			args = results(args[0].Interface().(time.Time).Add(-shift))
		}
		return call(args)
	}).Interface().(F)
}

func results(values ...any) []reflect.Value {
	list := make([]reflect.Value, len(values))
	for i, v := range values {
		if list[i] = reflect.ValueOf(v); v == nil {
			list[i] = reflect.Zero(reflect.TypeFor[error]())
		}
	}
	return list
}

var printedAddress = regexp.MustCompile(`0x[0-9a-f]{5,}`)

// pinned gives an answer that is the same in every run. A name that it does not know cannot be pinned.
func pinned(name string, args []reflect.Value, call func([]reflect.Value) []reflect.Value, original reflect.Value) []reflect.Value {
	dot := strings.LastIndex(name, ".")
	switch owner, function := name[:dot], name[dot+1:]; {
	case name == "time.Now":
		return results(pinnedNow())
	case name == "time.Since":
		return results(pinnedNow().Sub(args[0].Interface().(time.Time)))
	case name == "time.Until":
		return results(args[0].Interface().(time.Time).Sub(pinnedNow()))
	case name == "time.Time.Local", owner == "time" && strings.HasPrefix(function, "Unix"):
		return results(call(args)[0].Interface().(time.Time).In(host.zone))
	case owner == "math/rand":
		return reflect.ValueOf(randv1.New(randv1.NewSource(pinnedDice(name).Int64()))).MethodByName(function).Call(args)
	case owner == "math/rand/v2":
		return reflect.ValueOf(pinnedDice(name)).MethodByName(function).Call(args)
	case owner == "crypto/rand":
		return pinnedCrypto(function, args)
	case owner == "os" || owner == "runtime":
		if answer := host.answer(function, args); answer != nil {
			return answer
		}
	case owner == "fmt":
		return results(printedAddress.ReplaceAllStringFunc(call(args)[0].String(), func(address string) string {
			return "0x" + big.NewInt(int64(addressNumber(address))).Text(16)
		}))
	case name == "reflect.Value.Pointer" || name == "reflect.Value.UnsafeAddr":
		return results(addressNumber(call(args)[0].Interface()))
	case name == "reflect.Value.MapKeys":
		keys := call(args)[0].Interface().([]reflect.Value)
		slices.SortFunc(keys, func(a, b reflect.Value) int { return compare(a, b, orderDepth) })
		return results(keys)
	case name == "sync.Map.Range":
		rangeInOrder(original.Interface().(func(func(key, value any) bool)), args[0].Interface().(func(key, value any) bool))
		return nil
	case strings.HasPrefix(owner, "math"):
		return pinnedMath(name, args, call)
	}
	return call(args)
}

// The pinned clock advances with each reading, so that a loop which waits for it ends.
func pinnedNow() time.Time {
	tick, count := use("time")
	return time.Unix(0, config.Now).Add(time.Duration(tick)*time.Millisecond + time.Duration(count)*50*time.Microsecond).In(host.zone)
}

// clockShift puts each run at another time, so that a clock shows even if it is read in whole seconds or hours.
func clockShift() time.Duration {
	mu.Lock()
	defer mu.Unlock()
	run := call.Run % 2
	if host.inherited {
		run = 2
	}
	return time.Duration(run) * (25*time.Hour + 61*time.Second + 7*time.Millisecond)
}

func pinnedDice(name string) *rand.Rand {
	tick, count := use(name)
	return rand.New(rand.NewPCG(uint64(tick), uint64(count)))
}

func pinnedCrypto(function string, args []reflect.Value) []reflect.Value {
	dice := randv1.New(randv1.NewSource(pinnedDice("crypto").Int64()))
	switch function {
	case "Read":
		n, err := dice.Read(args[0].Bytes())
		return results(n, err)
	case "Int":
		return results(new(big.Int).Rand(dice, args[1].Interface().(*big.Int)), nil)
	}
	return results(strings.Repeat(string(rune('A'+dice.Intn(26))), 26))
}

// N stands for rand.N.
func N[T integer](site int, n T) T {
	if hit(site) {
		return T(pinnedDice("N").Uint64N(uint64(n)))
	}
	return rand.N(n)
}

// Zone stands for time.Local.
func Zone(site int, local *time.Location) *time.Location {
	if hit(site) {
		return host.zone
	}
	return local
}

var addresses map[any]uintptr

// Address stands for a pointer turned into a number.
func Address[T ~uintptr](site int, address T) T {
	if address != 0 && hit(site) {
		return T(addressNumber(uintptr(address)))
	}
	return address
}

func addressNumber(address any) uintptr {
	mu.Lock()
	defer mu.Unlock()
	if addresses == nil {
		addresses = map[any]uintptr{}
	}
	if addresses[address] == 0 {
		addresses[address] = uintptr(len(addresses)+1) * 16
	}
	return addresses[address]
}

// machine is what the first harness found, and what a pinned site tells the processes that it starts.
type machine struct {
	Environ             []string
	CPUs, Procs, Offset int
	Pid, ParentPid      int

	zone      *time.Location
	inherited bool
}

const machineVariable = "LOCKSTEP_SPY_MACHINE"

var host = func() (m machine) {
	if m.inherited = json.Unmarshal([]byte(os.Getenv(machineVariable)), &m) == nil; !m.inherited && config.Now != 0 {
		m.Environ = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "LOCKSTEP_") })
		m.CPUs, m.Procs, m.Pid, m.ParentPid = runtime.NumCPU(), runtime.GOMAXPROCS(0), os.Getpid(), os.Getppid()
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
