// Package lib stands for a dependency with types that its users cannot name.
package lib

import "cases/callbacks/lib/internal/cell"

type counter struct{ n int64 }

func (c *counter) Next() int64 { c.n++; return c.n }

func NewCounter() *counter { return &counter{} }

func NewCell() *cell.Cell { return &cell.Cell{} }

type Wrapper struct{ counter }

// Apply does not keep its function, and Later does.
func Apply(f func() int64) int64 { return f() }

func Later(f func() int64) func() int64 { return func() int64 { return f() + 1 } }

func Zero[T any]() (zero T) { return zero }
