package hazard

import "strings"

type rows map[string]Row

var table = func() rows {
	t := rows{}
	t.addOrder()
	t.addTime()
	t.addRandom()
	t.addMemory()
	t.addMachine()
	t.addEffects()
	t.addNumbers()
	t.addReplacements()
	return t
}()

func (t rows) add(row Row, owner, names string) {
	for name := range strings.FieldsSeq(names) {
		t[owner+"."+name] = row
	}
}

func (r Row) acting() Row                { r.Acts = true; return r }
func (r Row) when(c Condition) Row       { r.When = c; return r }
func (r Row) declined(reason string) Row { r.Declined = reason; return r }
func (r Row) reaching(reach Reach) Row   { r.Pin.Reach = reach; return r }

func (r Row) pinned(how Method, with string) Row {
	r.Pin.How, r.Pin.With = how, with
	return r
}

func (r Row) answered(with string) Row { return r.pinned(Answered, with) }

func (r Row) replaced(with, instance string) Row {
	r.Pin.Instance = instance
	return r.pinned(Replaced, with)
}

func (t rows) addOrder() {
	order := Row{Fault: Fault{MapOrder, "gives the entries in another order each time", "Collect the keys and sort them, or use an ordered.Map."}, When: OrderUsed}
	for _, name := range []string{"Keys", "Values", "All"} {
		t.add(order.replaced(name, "[map[int]int]"), "maps", name)
	}
	t.add(order.declined("only the loop inside it is pinned"), "golang.org/x/exp/maps", "Keys Values")
	t.add(order.when(OrderFiltered).replaced("DeleteFunc", "[map[int]int]"), "maps", "DeleteFunc")
	t.add(order.when(OrderVisited).answered("SortedRange"), "sync.Map", "Range")
	t.add(order.answered("SortedKeys"), "reflect.Value", "MapKeys")
	t.add(order.answered("SortedIterator"), "reflect.Value", "MapRange")
	t.add(order.answered("SortedSeq").reaching(Drastic), "reflect.Value", "Seq")
	t.add(order.answered("SortedSeq2").reaching(Drastic), "reflect.Value", "Seq2")

	encoded := Row{Fault: Fault{MapOrder, "writes a map's entries in another order each time", "Encode the entries as a slice that is sorted by key, or use encoding/json, which sorts them."}, When: MapEncoded}
	t.add(encoded.declined("the loop is inside the standard library"), "encoding/gob.Encoder", "Encode EncodeValue")

	ties := Row{Fault: Fault{UnstableSort, "may order ties differently in another Go release", "Use the stable sort, or break ties by an id."}, When: Ties}
	ties = ties.reaching(EveryBuild)
	t.add(ties.replaced("Sort", ""), "sort", "Sort")
	t.add(ties.replaced("Slice", ""), "sort", "Slice")
	t.add(ties.replaced("SortFunc", "[[]int]"), "slices", "SortFunc")
	t.add(ties.replaced("SortedFunc", "[int]"), "slices", "SortedFunc")

	scheduler := Row{Fault: UsesScheduler, Acts: true}
	t.add(scheduler.declined("the statement is pinned, as a go statement is"), "sync.WaitGroup", "Go")
	t.add(scheduler.declined("the runtime chooses when it runs"), "context", "AfterFunc")
	t.add(scheduler.declined("the collector chooses when it runs"), "runtime", "SetFinalizer AddCleanup")
}

func (t rows) addTime() {
	clock := Row{Fault: ReadsClock}
	for _, name := range []string{"Now", "Since", "Until"} {
		t.add(clock.pinned(Filtered, name), "time", name)
	}
	timer := clock.reaching(Drastic)
	t.add(timer.acting().answered("FiredChannel"), "time", "After")
	t.add(timer.acting().answered("FiredTimer"), "time", "NewTimer")
	t.add(timer.acting().answered("Never"), "time", "AfterFunc Tick NewTicker")
	t.add(timer.answered("Expired"), "context", "WithTimeout WithDeadline WithTimeoutCause WithDeadlineCause")

	zone := Row{Fault: ReadsMachine}
	t.add(zone.pinned(Filtered, "Zone"), "time", "Local")
	t.add(zone.answered("InZone"), "time.Time", "Local")
	t.add(zone.when(ZoneRead).answered("InZone"), "time", "Unix UnixMilli UnixMicro")
	t.add(zone.declined(sharedByRuns), "time", "LoadLocation")
}

func (t rows) addRandom() {
	random := Row{Fault: Fault{GlobalRand, "draws from a generator that the game does not seed", "Keep a generator from Setup.Rand in the state, and draw from that."}}
	const draws = "ExpFloat64 Float32 Float64 Int NormFloat64 Perm Uint32 Uint64 "
	t.add(random.answered("DrawV1"), "math/rand", draws+"Int31 Int31n Int63 Int63n Intn")
	t.add(random.acting().answered("DrawV1"), "math/rand", "Shuffle Read")
	t.add(random.answered("DrawV2"), "math/rand/v2", draws+"Int32 Int32N Int64 Int64N IntN Uint Uint32N Uint64N UintN")
	t.add(random.acting().answered("DrawV2"), "math/rand/v2", "Shuffle")
	t.add(random.replaced("N", "[int]"), "math/rand/v2", "N")

	t.add(random.acting().pinned(Filtered, "Entropy"), "crypto/rand", "Reader")
	t.add(random.acting().answered("EntropyRead"), "crypto/rand", "Read")
	t.add(random.acting().answered("EntropyInt"), "crypto/rand", "Int")
	t.add(random.acting().answered("EntropyText"), "crypto/rand", "Text")
	t.add(random.acting().declined("it mixes in entropy of its own"), "crypto/rand", "Prime")

	t.add(random.answered("FixedSeed"), "hash/maphash", "MakeSeed")
	t.add(random.answered("FixedHash"), "hash/maphash", "String Bytes")
	t.add(random.answered("FixedSum64"), "hash/maphash.Hash", "Sum64")
	t.add(random.answered("FixedSum"), "hash/maphash.Hash", "Sum")
	t.add(random.replaced("Comparable", "[int]"), "hash/maphash", "Comparable")
}

func (t rows) addMemory() {
	address := Row{Fault: UsesAddress}
	t.add(address.answered("NumberedAddress"), "reflect.Value", "Pointer UnsafeAddr")
	t.add(address.declined("only the collector knows whether its object is in use"), "weak.Pointer", "Value")
	printed := address.when(PointerPrinted)
	t.add(printed.answered("NumberedString"), "fmt", "Sprintf Sprint Sprintln")
	t.add(printed.answered("NumberedBytes"), "fmt", "Appendf Append Appendln")
	t.add(printed.answered("NumberedOutput"), "fmt", "Fprintf Fprint Fprintln")

	coroutine := Row{Fault: Fault{Coroutine, "starts a coroutine that outlives the tick, and no snapshot or save can hold its place",
		"Write it as a state machine: keep its variables and a step number in the state, and switch on that number each tick."}, When: Stored}
	t.add(coroutine.declined("a stack cannot be copied"), "iter", "Pull Pull2")

	reused := Row{Fault: Fault{GlobalVar, "returns what an earlier call left behind", "Clear what it returns before it is used."}, When: Reused}
	t.add(reused.pinned(Received, "Emptied"), "sync.Pool", "Get")
}

// Reasons that several rows give for having no pin.
const (
	sharedByRuns  = "it has no answer that is right for every game"
	givesNoAnswer = "it brings nothing into the state"
	aConstant     = "it is pinned as any constant is that differs between two builds"
)

func (t rows) addMachine() {
	machine := Row{Fault: ReadsMachine}
	for _, name := range []string{"Getenv", "LookupEnv", "ExpandEnv", "Environ", "UserHomeDir", "UserConfigDir", "UserCacheDir", "Getpid", "Getppid"} {
		t.add(machine.answered(name), "os", name)
	}
	t.add(machine.answered("LookupEnv"), "syscall", "Getenv")
	t.add(machine.answered("Environ"), "syscall", "Environ")
	t.add(machine.answered("Getpid"), "syscall", "Getpid")
	for _, name := range []string{"NumCPU", "GOMAXPROCS", "NumGoroutine"} {
		row := machine.answered(name)
		row.Varied = name != "NumGoroutine"
		t.add(row, "runtime", name)
	}
	t.add(machine.pinned(Filtered, "Arguments"), "os", "Args")
	t.add(machine.answered("NoStack"), "runtime/debug", "Stack")
	t.add(machine.declined(aConstant), "runtime", "GOOS GOARCH")

	outside := machine.declined(sharedByRuns)
	t.add(outside, "runtime", "Version Caller")
	t.add(outside.acting(), "runtime", "ReadMemStats Stack Callers")
	t.add(outside, "runtime/debug", "ReadBuildInfo")
	t.add(outside, "os", "Stdin Getuid Geteuid Getgid Getpagesize Hostname TempDir")
	files := outside
	files.Shipped = true
	t.add(files, "os", "Getwd Executable ReadFile ReadDir Readlink Open OpenRoot OpenInRoot DirFS Stat Lstat")
	t.add(files.acting(), "os.File", "Read ReadAt")
	listing := Row{Fault: Fault{Environment, "lists a directory in the order that this disk keeps it", "Sort the names, or call os.ReadDir, which does."}, When: OrderUsed}
	t.add(listing.declined(sharedByRuns), "os.File", "Readdir ReadDir Readdirnames")
	t.add(outside, "os/exec", "Command CommandContext LookPath")
	t.add(outside, "os/user", "Current Lookup LookupId")
	t.add(files, "io/ioutil", "ReadFile ReadDir")
	t.add(files, "path/filepath", "Abs Glob EvalSymlinks")
	t.add(files.acting(), "path/filepath", "Walk WalkDir")
	t.add(outside.acting(), "fmt", "Scan Scanf Scanln")
	t.add(outside, "flag", "Arg Args NArg Bool Int Int64 Uint Uint64 Float64 String Duration")
	t.add(outside.acting(), "flag", "BoolVar IntVar Int64Var UintVar Uint64Var Float64Var StringVar DurationVar TextVar Var Func BoolFunc")
	t.add(outside, "net", "Dial DialTimeout DialTCP DialUDP Dialer.Dial Dialer.DialContext Listen ListenPacket ListenTCP ListenUDP "+
		"LookupHost LookupIP LookupAddr Interfaces InterfaceAddrs")
	t.add(outside.acting(), "net", "Conn.Read PacketConn.ReadFrom conn.Read UDPConn.ReadFrom UDPConn.ReadFromUDP")
	t.add(outside, "net/http", "Get Head Client.Do Client.Get Client.Head")
}

func (t rows) addEffects() {
	effect := Row{Fault: ActsOutside}.declined(givesNoAnswer)
	t.add(effect, "os", "WriteFile Create CreateTemp Mkdir MkdirAll MkdirTemp Remove RemoveAll Rename Truncate Symlink Link Setenv Unsetenv Chdir")
	t.add(effect, "os.File", "Write WriteAt WriteString Truncate")
	t.add(effect, "io/ioutil", "WriteFile")
	t.add(effect, "os/exec.Cmd", "Run Start")
	t.add(effect, "net", "Conn.Write PacketConn.WriteTo conn.Write UDPConn.WriteTo UDPConn.WriteToUDP")
	t.add(effect, "net/http", "Post PostForm Client.Post Client.PostForm")
	for _, beep := range []string{"github.com/faiface/beep", "github.com/gopxl/beep", "github.com/gopxl/beep/v2"} {
		t.add(effect, beep+"/speaker", "Play Clear")
	}
}

func (t rows) addNumbers() {
	inexact := Row{Fault: Fault{MathFunc, "gives different bits on different CPUs", "Build it from the functions of package dmath."}}.reaching(EveryBuild)
	twin := func(name string) Row {
		row := inexact
		row.InDmath, row.Advice = true, "Use dmath."+name+"."
		return row
	}
	for name := range strings.FieldsSeq("Sin Cos Sincos Tan Asin Acos Atan Atan2 Exp Exp2 Log Log2 Log10 Pow Hypot Cbrt Sinh Cosh Tanh") {
		t.add(twin(name).pinned(Twinned, ""), "math", name)
	}
	coarse := inexact.answered("Coarse")
	t.add(coarse, "math", "Expm1 Log1p Asinh Acosh Atanh Erf Erfc Erfinv Erfcinv Gamma Lgamma J0 J1 Jn Y0 Y1 Yn")
	t.add(coarse, "math/cmplx", "Abs Phase Polar Rect Sqrt Exp Log Log10 Pow Sin Cos Tan Cot Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh")
	for _, name := range []string{"NormFloat64", "ExpFloat64"} {
		t.add(coarse, "math/rand.Rand", name)
		t.add(twin(name).answered("Coarse"), "math/rand/v2.Rand", name)
	}

	width := Row{Fault: UsesIntWidth}.reaching(EveryBuild)
	for _, path := range []string{"math/rand", "math/rand/v2"} {
		t.add(inexact.declined("its result is a whole number, with no last bits to round away"), path, "Zipf.Uint64")
		t.add(width.answered("Low31Bits"), path, "Rand.Int")
	}
	t.add(width.answered("Low31Bits"), "math/rand/v2", "Rand.Uint")
	t.add(width.declined(aConstant), "math", "MaxInt MinInt MaxUint")
	t.add(width.declined(aConstant), "math/bits", "UintSize")
	t.add(width.declined(aConstant), "strconv", "IntSize")
	t.add(width.declined(sharedByRuns), "math/bits", "LeadingZeros RotateLeft Reverse ReverseBytes")
}
