// Package cell has a type that only its parent can name.
package cell

type Cell struct{ N int64 }
