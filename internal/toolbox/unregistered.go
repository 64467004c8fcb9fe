package toolbox

// UnregisteredType is a type that another process could not load.
type UnregisteredType struct {
	Package string `json:"package,omitempty"` // its import path; empty for a type such as map[string]int
	// Name is its name in that package, without type arguments, or the whole of a type that has no name.
	Name string `json:"name"`
	// Nameable is set if the package of the state's type can write the type, given an import of Package.
	Nameable bool `json:"nameable"`
	// Rule is Go source that registers it and changes no checksum. In that package it needs no import but state.
	Rule string `json:"rule"`
}
