package scan

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
)

const (
	dmathPath  = report.Module + "/dmath"
	ebitenPath = "github.com/hajimehoshi/ebiten/v2"
)

func under(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(path, root)
		return ok && (rest == "" || rest[0] == '/')
	})
}

// IsListed reports whether a package outside the standard library is, like it, judged from a list and never read.
func IsListed(path string) bool {
	if own, ok := strings.CutPrefix(path, report.Module+"/"); ok {
		return under(own, "state", "probe", "parallel", "replay", "check", "netplay")
	}
	return path == report.Module || under(path, ebitenPath, "github.com/ebitengine", "golang.org/x/sys")
}

// isTrusted reports whether a package is read only to learn what it does with its arguments.
func isTrusted(path string) bool {
	return under(path, dmathPath, report.Module+"/ordered", report.Module+"/loop")
}

// isFollowed reports whether references and values are followed into a function.
func (s *scanner) isFollowed(f *types.Func) bool {
	return f != nil && f.Pkg() != nil && !isAbstract(f) && !isTrusted(f.Pkg().Path()) &&
		(s.functions[f.Origin()] != nil || f.Pkg() != s.pkg && s.summaryOf(f) != nil)
}

// hazard is a listed name whose result the game's inputs do not decide.
type hazard struct {
	cause, does, advice string
	strict              bool
	acts                bool // it does harm even if its result is dropped
}

var (
	clock       = hazard{cause: report.Clock, does: "reads the clock", advice: "Count time in ticks: Tick.Number and Tick.Rate."}
	globalRand  = hazard{cause: report.GlobalRand, does: "draws from a generator that the game does not seed", advice: "Keep a generator from Setup.Rand in the state."}
	address     = hazard{cause: report.Address, does: "depends on where a value lies in memory", advice: "Give each object an id from a counter in the state."}
	environment = hazard{cause: report.Environment, does: "depends on the machine", advice: "Pass it in through Setup.Level, an embedded file or an input."}
	goroutine   = hazard{cause: report.Goroutine, does: "leaves the order of work to the scheduler", advice: "Use package parallel, or do the work in order.", acts: true}
	mathFunc    = hazard{cause: report.MathFunc, does: "gives different bits on different CPUs", advice: "Build it from the functions of package dmath."}
	intWidth    = hazard{cause: report.IntWidth, does: "differs on 32-bit CPUs", advice: "Use int64 or int32.", strict: true}
)

// inDmath are the functions of package math that dmath has too.
const inDmath = "Sin Cos Sincos Tan Asin Acos Atan Atan2 Exp Exp2 Log Log2 Log10 Pow Hypot Cbrt Sinh Cosh Tanh"

var hazards = func() map[string]hazard {
	table := map[string]hazard{}
	add := func(h hazard, owner, names string) {
		for name := range strings.FieldsSeq(names) {
			table[owner+"."+name] = h
		}
	}
	acting := func(h hazard) hazard { h.acts = true; return h }
	add(clock, "time", "Now Since Until")
	add(acting(clock), "time", "After AfterFunc Tick NewTimer NewTicker")
	add(clock, "context", "WithTimeout WithDeadline WithTimeoutCause WithDeadlineCause")
	add(clock, ebitenPath, "ActualFPS ActualTPS CurrentFPS CurrentTPS Tick")
	for _, path := range []string{"math/rand", "math/rand/v2"} {
		add(globalRand, path, "ExpFloat64 NormFloat64 Float32 Float64 Perm N Int Intn IntN Int31 Int31n Int32 Int32N Int63 Int63n "+
			"Int64 Int64N Uint UintN Uint32 Uint32N Uint64 Uint64N")
		add(acting(globalRand), path, "Shuffle Read")
		add(mathFunc, path, "Rand.NormFloat64 Rand.ExpFloat64 Zipf.Uint64")
		add(intWidth, path, "Rand.Int Rand.Uint")
	}
	add(acting(globalRand), "crypto/rand", "Read Reader Int Prime Text")
	add(globalRand, "hash/maphash", "MakeSeed String Bytes Comparable Hash.Sum64 Hash.Sum")
	add(address, "reflect", "Value.Pointer Value.UnsafeAddr")
	add(address, "weak", "Pointer.Value")
	add(goroutine, "sync", "WaitGroup.Go")
	add(goroutine, "context", "AfterFunc")
	add(goroutine, "runtime", "SetFinalizer AddCleanup")
	add(environment, "time", "Local Time.Local LoadLocation")
	add(environment, "runtime", "NumCPU GOMAXPROCS NumGoroutine Version GOOS GOARCH Caller")
	add(acting(environment), "runtime", "ReadMemStats Stack Callers")
	add(environment, "runtime/debug", "ReadBuildInfo Stack")
	add(environment, "os", "Args Stdin Getenv LookupEnv Environ ExpandEnv Getpid Getppid Getuid Geteuid Getgid Getpagesize Hostname Getwd "+
		"Executable TempDir UserHomeDir UserCacheDir UserConfigDir ReadFile ReadDir Readlink Open OpenRoot OpenInRoot DirFS Stat Lstat")
	add(acting(environment), "os", "File.Read File.ReadAt")
	add(environment, "os/exec", "Command CommandContext LookPath")
	add(environment, "os/user", "Current Lookup LookupId")
	add(environment, "io/ioutil", "ReadFile ReadDir")
	add(environment, "path/filepath", "Abs Glob EvalSymlinks")
	add(acting(environment), "path/filepath", "Walk WalkDir")
	add(acting(environment), "fmt", "Scan Scanf Scanln")
	add(environment, "flag", "Arg Args NArg Bool Int Int64 Uint Uint64 Float64 String Duration")
	add(environment, "syscall", "Getenv Getpid Environ")
	add(environment, "net", "Dial DialTimeout DialTCP DialUDP Dialer.Dial Dialer.DialContext Listen ListenPacket ListenTCP ListenUDP "+
		"LookupHost LookupIP LookupAddr Interfaces InterfaceAddrs")
	add(acting(environment), "net", "Conn.Read PacketConn.ReadFrom conn.Read UDPConn.ReadFrom UDPConn.ReadFromUDP")
	add(environment, "net/http", "Get Head Post PostForm Client.Do Client.Get Client.Head Client.Post Client.PostForm")
	add(environment, ebitenPath, "IsKeyPressed IsMouseButtonPressed IsGamepadButtonPressed IsStandardGamepadButtonPressed CursorPosition "+
		"TouchPosition Wheel GamepadAxisValue StandardGamepadAxisValue AppendInputChars AppendTouchIDs AppendGamepadIDs WindowSize IsFocused")
	add(environment, ebitenPath+"/inpututil", "IsKeyJustPressed IsKeyJustReleased KeyPressDuration AppendPressedKeys AppendJustPressedKeys "+
		"IsMouseButtonJustPressed IsMouseButtonJustReleased IsGamepadButtonJustPressed IsStandardGamepadButtonJustPressed")
	add(mathFunc, "math", inDmath+" Expm1 Log1p Asinh Acosh Atanh Erf Erfc Erfinv Erfcinv Gamma Lgamma J0 J1 Jn Y0 Y1 Yn")
	add(mathFunc, "math/cmplx", "Abs Phase Polar Rect Sqrt Exp Log Log10 Pow Sin Cos Tan Cot Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh")
	add(intWidth, "math", "MaxInt MinInt MaxUint")
	add(intWidth, "math/bits", "UintSize LeadingZeros RotateLeft Reverse ReverseBytes")
	add(intWidth, "strconv", "IntSize")
	return table
}()

func oneOf(name, list string) bool {
	for word := range strings.FieldsSeq(list) {
		if word == name {
			return true
		}
	}
	return false
}

// isOutput reports whether a call only tells the world outside, or takes a lock, and so leaves the state alone.
func (s *scanner) isOutput(call *ast.CallExpr) bool {
	name := s.calleeName(call)
	if strings.HasPrefix(name, "fmt.Fprint") {
		return oneOf(fullName(s.objectOf(call.Args[0])), "os.Stdout os.Stderr")
	}
	if f := s.callee(call); f != nil && f.Pkg() != nil && under(f.Pkg().Path(), "log", "runtime/trace", "runtime/pprof", report.Module+"/probe") {
		return true
	}
	return oneOf(name, "print println panic fmt.Print fmt.Printf fmt.Println time.Sleep") || name == report.Module+".Tick.Emit" ||
		strings.HasPrefix(name, "sync.Mutex.") || strings.HasPrefix(name, "sync.RWMutex.")
}

// changedArgument returns which of the receiver and arguments a listed function writes to, or -1.
func changedArgument(f *types.Func) int {
	if f.Pkg() == nil {
		return -1
	}
	name, receiver := fullName(f), f.Signature().Recv()
	switch {
	case oneOf(name, "encoding/json.Unmarshal io.ReadFull"):
		return 1
	case name == "encoding/binary.Read":
		return 2
	case strings.HasPrefix(name, "encoding/binary.") && strings.HasPrefix(f.Name(), "PutUint"):
		return 1
	case isSort(name) && !strings.HasPrefix(name, "slices.Sorted"), strings.HasPrefix(name, "fmt.Fprint"), strings.HasPrefix(name, "container/heap."),
		oneOf(name, "slices.Reverse maps.Copy maps.Insert maps.DeleteFunc io.WriteString io.Copy encoding/binary.Write"):
		return 0
	case strings.HasPrefix(f.Name(), "Load") && !oneOf(f.Name(), "LoadOrStore LoadAndDelete"),
		under(f.Pkg().Path(), "regexp", "time", "reflect", "encoding/base64", "embed", "io/fs", ebitenPath),
		oneOf(name, "sync.Once.Do sync.Pool.Get sync.Pool.Put strings.Replacer.Replace"):
		return -1
	case f.Pkg().Path() == "sync/atomic", receiver != nil && under(f.Pkg().Path(), "math/rand") && !strings.HasPrefix(f.Name(), "Marshal"):
		return 0
	case receiver != nil && isReference(receiver.Type()) &&
		!oneOf(f.Name(), "Len Cap String Error Bytes Front Back Next Prev Range Cmp Sign Int64 Uint64 Sum Sum32 Sum64 Bounds At RGBA RGBAAt NRGBAAt GrayAt Has Size"):
		return 0
	}
	return -1
}

func isSort(name string) bool {
	return strings.HasPrefix(name, "slices.Sort") ||
		oneOf(name, "sort.Sort sort.Stable sort.Slice sort.SliceStable sort.Ints sort.Strings sort.Float64s")
}

func isMapSequence(name string) bool {
	name = strings.TrimPrefix(name, "golang.org/x/exp/")
	return oneOf(name, "maps.Keys maps.Values maps.All reflect.Value.MapKeys reflect.Value.MapRange")
}
