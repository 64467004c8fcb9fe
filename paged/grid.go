package paged

import "fmt"

// Grid is an [Array] in rows of one width. The zero Grid has no cells. It must not be copied.
type Grid[T any] struct {
	width, height int
	cells         Array[T]
}

// NewGrid returns a grid of zero cells. It panics as [NewArray] does.
func NewGrid[T any](width, height int) *Grid[T] {
	if !isSize(width, height) {
		panic(fmt.Sprintf("paged: there cannot be a grid of %d by %d cells; they must take from 0 bytes to 2 GiB", width, height))
	}
	g := &Grid[T]{width: width, height: height}
	g.cells.allocate(int64(width) * int64(height))
	return g
}

func isSize(width, height int) bool {
	return min(width, height) >= 0 && int64(max(width, height)) <= maxBytes
}

// Width returns the number of cells in a row.
func (g *Grid[T]) Width() int { return g.width }

// Height returns the number of rows.
func (g *Grid[T]) Height() int { return g.height }

// In reports whether the grid has a cell at x, y. The other methods panic where it has none.
func (g *Grid[T]) In(x, y int) bool { return uint(x) < uint(g.width) && uint(y) < uint(g.height) }

func (g *Grid[T]) index(x, y int) int {
	if !g.In(x, y) {
		panic(outsideError{x, y, g.width, g.height})
	}
	return y*g.width + x
}

// outsideError is a type, and not a call that formats, so that index can be inlined.
type outsideError struct{ x, y, width, height int }

func (o outsideError) Error() string {
	return fmt.Sprintf("paged: the cell %d, %d is outside a grid of %d by %d; test it with In first", o.x, o.y, o.width, o.height)
}

// At returns a cell.
func (g *Grid[T]) At(x, y int) T { return g.cells.cells[g.index(x, y)] }

// Set replaces a cell.
func (g *Grid[T]) Set(x, y int, value T) { g.cells.Set(g.index(x, y), value) }

// Edit returns a cell to be changed during this tick.
func (g *Grid[T]) Edit(x, y int) *T { return g.cells.Edit(g.index(x, y)) }

// ReadRow returns a row without copying it. It must not be changed.
func (g *Grid[T]) ReadRow(y int) []T {
	start := g.index(0, y)
	return g.cells.Read(start, start+g.width)
}

// WriteRow returns a row to be changed during this tick. All of it counts as written.
func (g *Grid[T]) WriteRow(y int) []T {
	start := g.index(0, y)
	return g.cells.Write(start, start+g.width)
}

// gridForm is a Grid without its methods. It shares the grid's memory, so a checksum still finds the log of the cells.
type gridForm[T any] Grid[T]

// StateForm is for package state.
func (g *Grid[T]) StateForm() (name string, form any) { return "paged.Grid/1", (*gridForm[T])(g) }

// LoadStateForm is for package state.
func (g *Grid[T]) LoadStateForm(form any) error {
	from, ok := form.(*gridForm[T])
	if !ok || from == nil {
		return fmt.Errorf("paged: cannot load a %T from this %T; pass a non-nil form of the type that its StateForm returns", g, form)
	}
	if !isSize(from.width, from.height) || int64(from.width)*int64(from.height) != int64(from.cells.Len()) {
		return fmt.Errorf("paged: a grid of %d by %d cannot have %d cells; the data is damaged", from.width, from.height, from.cells.Len())
	}
	if err := g.cells.LoadStateForm(&from.cells.cells); err != nil {
		return err
	}
	g.width, g.height = from.width, from.height
	return nil
}
