package hazard

import "strings"

// The packages that hold replacements.
const (
	SealedPackage = "github.com/lockstep/lockstep/sealed"
	dmathPackage  = "github.com/lockstep/lockstep/dmath"
)

// companions are no hazards themselves, but a sealed build must replace them along with one.
var companions = rows{
	"math/rand.Seed": {Fault: Fault{Cause: GlobalRand}, Sealed: SealedPackage + ".V1Seed"},
	"sync.Pool.Put":  {Fault: Fault{Cause: GlobalVar}, Sealed: SealedPackage + ".PoolPut"},
}

// Replacement returns the function that a sealed build calls for a name, or an empty text, and the cause that this mends.
func Replacement(name string) (function string, cause Cause) {
	row, listed := table[name]
	if !listed {
		row = companions[name]
	}
	return row.Sealed, row.Cause
}

// IsReplaced reports whether a sealed build calls another function for a name.
func IsReplaced(name string) bool { return table[name].Sealed != "" }

// replace gives each name a function that is called the same, after a prefix.
func (t rows) replace(owner, names, prefix string) {
	for name := range strings.FieldsSeq(names) {
		t.replaceOne(owner+"."+name, prefix+name)
	}
}

func (t rows) replaceOne(name, with string) {
	row := t[name]
	row.Sealed = with
	t[name] = row
}

func (t rows) addReplacements() {
	const sealed = SealedPackage + "."
	for name, row := range t {
		short := name[strings.LastIndex(name, ".")+1:]
		switch {
		case row.InDmath:
			t.replaceOne(name, dmathPackage+"."+short)
		case row.Cause == GlobalRand && strings.HasPrefix(name, "math/rand."):
			t.replaceOne(name, sealed+"V1"+short)
		case row.Cause == GlobalRand && strings.HasPrefix(name, "math/rand/v2."):
			t.replaceOne(name, sealed+"V2"+short)
		}
	}
	t.replace("math", "Expm1 Log1p Asinh Acosh Atanh", sealed)
	t.replace("math/cmplx", "Abs Phase Polar Rect Sqrt Exp Log Pow", sealed+"Complex")
	t.replace("math/rand.Rand", "Int NormFloat64 ExpFloat64", sealed+"V1Rand")
	t.replace("math/rand/v2.Rand", "Int Uint", sealed+"V2Rand")
	t.replace("time", "Now Since Until", sealed)
	t.replace("maps", "Keys Values All DeleteFunc", sealed+"Maps")
	t.replace("sync.Map", "Range", sealed+"SyncMap")
	t.replace("sync.Pool", "Get", sealed+"Pool")
	t.replace("reflect.Value", "MapKeys", sealed+"Reflect")
	t.replaceOne("sort.Sort", "sort.Stable")
	t.replaceOne("sort.Slice", "sort.SliceStable")
	t.replaceOne("slices.SortFunc", "slices.SortStableFunc")
	t.replaceOne("slices.SortedFunc", "slices.SortedStableFunc")
}
