package report

// The causes of a finding. Presentation is one too.
const (
	MapOrder     = "map-order"
	Clock        = "clock"
	GlobalRand   = "global-rand"
	GlobalVar    = "global-var"
	Goroutine    = "goroutine"
	Select       = "select"
	Address      = "address"
	Environment  = "environment"
	UnstableSort = "unstable-sort"
	UnsavedState = "unsaved-state"
	FMA          = "fma"
	MathFunc     = "math-func"
	FloatToInt   = "float-to-int"
	IntToFloat   = "int-to-float"
	IntWidth     = "int-width"
	Unknown      = "unknown"
)
