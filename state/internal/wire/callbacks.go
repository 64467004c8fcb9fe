package wire

import "strings"

// CallbackPrefix starts the name of the type that a function holds in a sealed build: a pointer to its captures.
const CallbackPrefix = "func "

// variablePrefix starts the name of a pointer to a captured variable.
const variablePrefix = "sealed.Var["

// Callback returns the name of the callback that holds a t.
func (t *Type) Callback() (name string, isCallback bool) {
	return strings.CutPrefix(t.Name, CallbackPrefix)
}

// shortCallback leaves the import path and the captures out of a name.
func shortCallback(name string) string {
	name, _, _ = strings.Cut(name, "{")
	return name[strings.LastIndex(name, "/")+1:]
}
