// Speed times dmath and f32 side by side with package math.
package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

var (
	rounds = flag.Int("rounds", 100, "passes over the arguments; the fastest counts")
	sorted = flag.Bool("sorted", false, "sort the arguments, so that every branch is predicted")
)

// calls is large enough that the branch predictor cannot learn the arguments.
const calls = 1 << 16

type float interface{ float32 | float64 }

// race holds one pass over the same arguments for each side.
type race struct {
	name         string
	ours, theirs func()
}

type distribution func(*rand.Rand) float64

func uniform(from, to float64) distribution {
	return func(r *rand.Rand) float64 { return from + (to-from)*r.Float64() }
}

func arguments[F float](d distribution, seed uint64) []F {
	r, xs := rand.New(rand.NewPCG(seed, 0)), make([]F, calls)
	for i := range xs {
		xs[i] = F(d(r))
	}
	if *sorted {
		slices.Sort(xs)
	}
	return xs
}

func unary[F float](name string, ours, theirs func(F) F, d distribution) race {
	xs, out := arguments[F](d, 1), make([]F, calls)
	pass := func(f func(F) F) {
		for i, x := range xs {
			out[i] = f(x)
		}
	}
	return race{name, func() { pass(ours) }, func() { pass(theirs) }}
}

func paired[F float](name string, ours, theirs func(F) (F, F), d distribution) race {
	xs, out := arguments[F](d, 1), make([][2]F, calls)
	pass := func(f func(F) (F, F)) {
		for i, x := range xs {
			out[i][0], out[i][1] = f(x)
		}
	}
	return race{name, func() { pass(ours) }, func() { pass(theirs) }}
}

func binary[F float](name string, ours, theirs func(F, F) F, first, second distribution) race {
	xs, ys, out := arguments[F](first, 1), arguments[F](second, 2), make([]F, calls)
	if *sorted {
		slices.Reverse(ys[:calls/2]) // or each x would meet a y of the same rank
	}
	pass := func(f func(F, F) F) {
		for i, x := range xs {
			out[i] = f(x, ys[i])
		}
	}
	return race{name, func() { pass(ours) }, func() { pass(theirs) }}
}

func nanosPerCall(pass func()) float64 {
	start := time.Now()
	pass()
	return float64(time.Since(start).Nanoseconds()) / calls
}

// report alternates the two sides, so that other load hits both alike.
func report(title string, races []race) {
	fmt.Printf("%-8s %8s %8s %6s\n", title, "ns", "math ns", "ratio")
	var logSum float64
	for _, r := range races {
		ours, theirs := math.Inf(1), math.Inf(1)
		for range *rounds {
			ours, theirs = min(ours, nanosPerCall(r.ours)), min(theirs, nanosPerCall(r.theirs))
		}
		fmt.Printf("%-8s %8.1f %8.1f %6.2f\n", r.name, ours, theirs, ours/theirs)
		logSum += math.Log(ours / theirs)
	}
	fmt.Printf("%-26s %6.2f\n\n", "geometric mean", math.Exp(logSum/float64(len(races))))
}

func main() {
	flag.Parse()
	report("dmath", float64Races())
	report("f32", float32Races())
}
