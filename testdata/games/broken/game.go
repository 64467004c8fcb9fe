// Package broken does not compile.
package broken

var Game int = "one"
