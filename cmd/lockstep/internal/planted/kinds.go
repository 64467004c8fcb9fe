package planted

// A kind is one sort of fault, as source. In it, @ stands for the fault's own prefix for names, $x for the number that
// the fault changes, and $owner for the struct that holds that number. A line to be blamed ends in //!.
type kind struct {
	name    string
	imports string // paths, which the source calls by their last element
	decls   string
	field   string // added to the struct of $owner
	code    string // sets the int called noise
	on      string // the target that shows it, if one machine does not
	steady  bool   // the noise stays the same for a whole run, so one pass through the place is enough
	slow    bool   // too slow for an inner loop
}

var kinds = []kind{
	// The order of a map, in the game's code and inside the standard library.
	{name: "map-range", decls: table, code: `
for key := range @table { //!
	noise = key
	break
}`},
	{name: "map-keys", imports: "maps slices", decls: table, slow: true, code: `
noise = slices.Collect(maps.Keys(@table))[0] //!`},
	{name: "map-callback", imports: "maps", decls: table, code: `
maps.EqualFunc(@table, @table, func(a, _ int) bool { noise = a; return false }) //!`},
	{name: "map-gob", imports: "bytes encoding/gob hash/crc32", decls: table, slow: true, code: `
var encoded bytes.Buffer
_ = gob.NewEncoder(&encoded).Encode(@table) //!
noise = int(crc32.ChecksumIEEE(encoded.Bytes()) >> 8)`},
	{name: "sync-map", imports: "sync", slow: true, code: `
var entries sync.Map
for key := 0; key < 12; key++ {
	entries.Store(key, true)
}
entries.Range(func(key, _ interface{}) bool { noise = key.(int); return false }) //!`},

	// Time and chance.
	{name: "clock", imports: "time", code: `
noise = time.Now().Nanosecond() / 100 //!`},
	{name: "log-stamp", imports: "bytes hash/crc32 log", slow: true, code: `
var line bytes.Buffer
log.New(&line, "", log.Lmicroseconds).Print("event") //!
noise = int(crc32.ChecksumIEEE(line.Bytes()) >> 8)`},
	{name: "global-rand", imports: "math/rand", code: `
noise = rand.Intn(1000) //!`},
	{name: "key-pair", imports: "crypto/ed25519", slow: true, code: `
public, _, _ := ed25519.GenerateKey(nil) //!
noise = int(public[0])`},
	{name: "hash-seed", imports: "hash/maphash", steady: true, decls: `
var @seed = maphash.MakeSeed() //!`, code: `
noise = int(maphash.String(@seed, "name") >> 40) //!`},

	// Memory and the scheduler.
	{name: "printed-address", imports: "fmt hash/crc32", slow: true, code: `
label := fmt.Sprintf("%p", new([3]string)) //!
noise = int(crc32.ChecksumIEEE([]byte(label)) >> 8)`},
	{name: "address", imports: "unsafe", decls: `
//go:noinline
func @node() *[5]string { return new([5]string) }`, code: `
noise = int(uintptr(unsafe.Pointer(@node())) >> 4 & 0xffff) //!`},
	{name: "goroutines", imports: "time", slow: true, code: `
results := make(chan int, 8)
for worker := 0; worker < 8; worker++ {
	go func(n int) { time.Sleep(time.Microsecond); results <- n }(worker) //!
}
for worker := 0; worker < 8; worker++ {
	noise = (noise*31 + <-results) % 1009
}`},
	{name: "select", code: `
left, right := make(chan bool, 1), make(chan bool, 1)
select { //!
case left <- true:
	noise = 1
case right <- true:
	noise = 2
}`},
	{name: "finalizer", imports: "runtime time", slow: true, code: `
freed := make(chan int, 1)
runtime.SetFinalizer(new([4]string), func(*[4]string) { freed <- 1 }) //!
go runtime.GC() //!
time.Sleep(300 * time.Microsecond)
noise = len(freed) //!`},

	// The process and the machine.
	{name: "pid", imports: "os", steady: true, code: `
noise = os.Getpid() //!`},
	{name: "cpu-count", imports: "runtime", steady: true, code: `
noise = runtime.GOMAXPROCS(0) //!`},
	{name: "variable", imports: "os", steady: true, code: `
noise = len(os.Getenv("USER")) //!`},
	{name: "time-zone", imports: "time", steady: true, code: `
noise = time.Unix(1e9, 0).Hour() //!`},
	{name: "memory-stats", imports: "runtime", slow: true, code: `
var stats runtime.MemStats
runtime.ReadMemStats(&stats) //!
noise = int(stats.Mallocs % 1009)`},
	{name: "runtime-metrics", imports: "runtime/metrics", slow: true, code: `
samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
metrics.Read(samples) //!
noise = int(samples[0].Value.Uint64() % 1009)`},
	{name: "temp-name", imports: "hash/crc32 os", slow: true, code: `
if file, err := os.CreateTemp("", "scratch"); err == nil { //!
	noise = int(crc32.ChecksumIEEE([]byte(file.Name())) >> 8) //!
	_, _ = file.Close(), os.Remove(file.Name())
}`},

	// Memory that outlives the tick and is not in the state.
	{name: "counter", decls: `
var @count int //!`, code: `
@count++ //!
noise = @count * 7 % 11 //!`},
	{name: "counter-behind-pointer", decls: `
var @registry = &struct{ next *int }{new(int)} //!`, code: `
next := @registry.next //!
*next++ //!
noise = *next * 7 % 11 //!`},
	{name: "atomic-counter", imports: "sync/atomic", decls: `
var @count atomic.Int32 //!`, code: `
noise = int(@count.Add(1)) * 7 % 11 //!`},
	{name: "captured-variable", decls: `
var @next = func() func() int {
	count := 0 //!
	return func() int {
		count++ //!
		return count * 7 % 11 //!
	}
}()`, code: `
noise = @next() //!`},
	{name: "cache", imports: "math", steady: true, decls: `
var @cache = map[string]int{} //!`, code: `
if _, known := @cache["first"]; !known { //!
	@cache["first"] = int(math.Float64bits(float64($x)) % 1009) //!
}
noise = @cache["first"] //!`},
	{name: "shared-generator", imports: "math/rand", decls: `
var @dice = rand.New(rand.NewSource(1)) //!`, code: `
noise = @dice.Intn(1000) //!`},
	{name: "shared-buffer", imports: "bytes", decls: `
var @journal bytes.Buffer //!`, code: `
@journal.WriteByte('.') //!
noise = @journal.Len() * 7 % 11 //!`},
	{name: "stale-pool", imports: "sync", decls: `
var @pool = sync.Pool{New: func() interface{} { return new(int) }} //!`, code: `
scratch := @pool.Get().(*int) //!
*scratch++ //!
noise = *scratch * 7 % 11 //!
@pool.Put(scratch) //!`},
	{name: "coroutine", imports: "iter", slow: true, decls: `
var @next func() (int, bool) //!

func @script(yield func(int) bool) {
	for n := 0; yield(n * 7 % 11); n++ { //!
	}
}`, code: `
if @next == nil { //!
	@next, _ = iter.Pull(@script) //!
}
noise, _ = @next() //!`},
	{name: "skipped-field", field: "@streak int `lockstep:\"-\"` //!", code: `
$owner.@streak++ //!
noise = $owner.@streak * 7 % 11 //!`},

	// Other CPUs.
	{name: "int-width", on: "386", steady: true, code: `
noise = 1 << 30
noise = noise * 8 / (1 << 20) //!`},
	{name: "math-func", on: "386", imports: "math", code: `
grown := math.Exp(math.Mod(float64($x), 5) + 0.37) //!
noise = int(math.Float64bits(grown) % 1009)`},
	{name: "fma", on: "amd64v3", imports: "math", code: `
base := float64($x) + 0.37
scaled := base*-1.1 + base //!
noise = int(math.Float64bits(scaled) % 1009)`},
}

const table = `
var @table = map[int]int{0: 0, 1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 10, 11: 11}`

// Kinds lists the names of the faults that can be planted.
func Kinds() (names []string) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

// How often a place may run in a match, as powers of two.
const (
	leastRuns    = 4 // so that two runs are unlikely to draw the same noise throughout
	mostRuns     = 18
	mostSlowRuns = 9
)

func (k kind) fits(p place) bool {
	return (k.steady || p.runs >= 1<<leastRuns) && p.runs <= 1<<mostRuns && (!k.slow || p.runs <= 1<<mostSlowRuns) &&
		(k.field == "" || p.owner != "")
}
