package page

import (
	"fmt"
	"slices"
	"strings"
)

// plot is how many values differ at each tick, in the page's SVG coordinates.
type plot struct {
	Points      string
	First, Last int // how many differ
	Ticks       int
	Rows, Marks []label
}

type label struct {
	At   float64
	Text int64
}

// The plot's area, inside the viewBox that page.html gives it.
const (
	plotLeft, plotRight = 56.0, 860.0
	plotTop, plotBottom = 14.0, 190.0
)

func newPlot(tick int64, growth []int) *plot {
	if len(growth) < 2 {
		return nil
	}
	p, most := &plot{First: growth[0], Last: growth[len(growth)-1], Ticks: len(growth) - 1}, max(1, slices.Max(growth))
	rowStep := roundStep(most, 4)
	top := (most + rowStep - 1) / rowStep * rowStep
	x := func(i int) float64 { return plotLeft + (plotRight-plotLeft)*float64(i)/float64(p.Ticks) }
	y := func(n int) float64 { return plotBottom - (plotBottom-plotTop)*float64(n)/float64(top) }
	var points []string
	for i, n := range growth {
		points = append(points, fmt.Sprintf("%.1f,%.1f", x(i), y(n)))
	}
	p.Points = strings.Join(points, " ")
	for n := 0; n <= top; n += rowStep {
		p.Rows = append(p.Rows, label{y(n), int64(n)})
	}
	for i := 0; i <= p.Ticks; i += roundStep(p.Ticks, 8) {
		p.Marks = append(p.Marks, label{x(i), tick + int64(i)})
	}
	return p
}

// roundStep returns 1, 2 or 5 times a power of ten that covers a span in at most so many steps.
func roundStep(span, steps int) int {
	for power := 1; ; power *= 10 {
		for _, step := range []int{power, 2 * power, 5 * power} {
			if step*steps >= span {
				return step
			}
		}
	}
}
