package rewrite

import (
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// hazardous is what is known of a name in the standard library.
type hazardous struct {
	kind  Kind
	cause string
	// standIn is the function of package spy that is called instead. With none, the function's value is wrapped.
	standIn  string
	instance string // type arguments that make the name a value
}

// variableStandIns are the functions of package spy that the listed variables are passed through.
var variableStandIns = map[string]string{"time.Local": "Zone", "crypto/rand.Reader": "Entropy"}

var standard = func() map[string]hazardous {
	table := map[string]hazardous{
		"maps.Keys":               {Hazard, report.MapOrder, "Keys", "[map[int]int]"},
		"maps.Values":             {Hazard, report.MapOrder, "Values", "[map[int]int]"},
		"maps.All":                {Hazard, report.MapOrder, "All", "[map[int]int]"},
		"maps.DeleteFunc":         {Hazard, report.MapOrder, "DeleteFunc", "[map[int]int]"},
		"hash/maphash.Comparable": {Hazard, report.GlobalRand, "Comparable", "[int]"},
		"math/rand/v2.N":          {Hazard, report.GlobalRand, "N", "[int]"},
		"sort.Sort":               {Arithmetic, report.UnstableSort, "Sort", ""},
		"sort.Slice":              {Arithmetic, report.UnstableSort, "Slice", ""},
		"slices.SortFunc":         {Arithmetic, report.UnstableSort, "SortFunc", "[[]int]"},
		"slices.SortedFunc":       {Arithmetic, report.UnstableSort, "SortedFunc", "[int]"},
	}
	add := func(kind Kind, cause, owner, names string) {
		for name := range strings.FieldsSeq(names) {
			table[owner+"."+name] = hazardous{kind: kind, cause: cause}
		}
	}
	const draws = "ExpFloat64 Float32 Float64 Int NormFloat64 Perm Shuffle Uint32 Uint64 "
	add(Hazard, report.Clock, "time", "Now Since Until")
	add(Hazard, report.GlobalRand, "math/rand", draws+"Int31 Int31n Int63 Int63n Intn Read")
	add(Hazard, report.GlobalRand, "math/rand/v2", draws+"Int32 Int32N Int64 Int64N IntN Uint Uint32N Uint64N UintN")
	add(Hazard, report.GlobalRand, "crypto/rand", "Read Reader Int Text")
	add(Hazard, report.GlobalRand, "hash/maphash", "MakeSeed String Bytes Hash.Sum64")
	add(Hazard, report.MapOrder, "sync.Map", "Range")
	add(Hazard, report.MapOrder, "reflect.Value", "MapKeys MapRange")
	add(Hazard, report.Address, "reflect.Value", "Pointer UnsafeAddr")
	add(Hazard, report.Address, "fmt", "Sprintf Sprint Sprintln Appendf Append Appendln Fprintf Fprint Fprintln")
	add(Hazard, report.Environment, "time", "Local Unix UnixMilli UnixMicro Time.Local")
	add(Hazard, report.Environment, "os", "Getenv LookupEnv Environ Getpid Getppid UserHomeDir UserConfigDir UserCacheDir ExpandEnv")
	add(Hazard, report.Environment, "runtime", "NumCPU GOMAXPROCS NumGoroutine")

	add(Arithmetic, report.MathFunc, "math", "Sin Cos Sincos Tan Asin Acos Atan Atan2 Exp Exp2 Expm1 Log Log2 Log10 Log1p Pow Hypot Cbrt "+
		"Sinh Cosh Tanh Asinh Acosh Atanh Erf Erfc Erfinv Erfcinv Gamma Lgamma J0 J1 Jn Y0 Y1 Yn")
	add(Arithmetic, report.MathFunc, "math/cmplx", "Abs Phase Polar Rect Sqrt Exp Log Log10 Pow Sin Cos Tan Cot Asin Acos Atan Sinh Cosh Tanh")
	for _, generator := range []string{"math/rand.Rand", "math/rand/v2.Rand"} {
		add(Arithmetic, report.MathFunc, generator, "NormFloat64 ExpFloat64")
		add(Arithmetic, report.IntWidth, generator, "Int")
	}

	add(Drastic, report.Clock, "time", "After AfterFunc Tick NewTimer NewTicker")
	add(Drastic, report.Clock, "context", "WithTimeout WithDeadline")

	add(Drastic, report.MapOrder, "reflect.Value", "Seq Seq2")
	add(Unpinnable, report.Environment, "os", "Hostname Getwd Executable ReadFile ReadDir Open Stat")
	add(Unpinnable, report.Environment, "runtime", "ReadMemStats Version")
	return table
}()
