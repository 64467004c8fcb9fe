//go:build mpfr

// Accuracy measures dmath's error against MPFR, and checks that f32's
// functions of two arguments round correctly. It exits with 1 if either fails.
package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"

	"github.com/lockstep/lockstep/bench/dmath/internal/mpfr"
)

var (
	samples = flag.Int("n", 100_000, "arguments in each region")
	seed    = flag.Uint64("seed", 1, "seed of the arguments")
	only    = flag.String("only", "", "a pattern for the functions to measure, such as ^f32")
)

// measure prints the worst error of f, and reports whether it is below 1 ulp.
func measure(f subject64, r *rand.Rand) bool {
	reference := mpfr.Funcs[f.name]
	var worst, worstX, worstY float64
	var misrounded, total int
	for _, draw := range f.regions {
		for range *samples {
			x, y := draw(r)
			ulps := reference.Ulps(x, y, f.f(x, y))
			if ulps > worst {
				worst, worstX, worstY = ulps, x, y
			}
			if total++; ulps > 0.5 {
				misrounded++
			}
		}
	}
	fmt.Printf("%-9s %9d arguments  %.3f ulp  %6.3f%% not the nearest  worst at %x, %x\n",
		f.name, total, worst, 100*float64(misrounded)/float64(total), worstX, worstY)
	return worst < 1
}

// verify reports whether f gave the nearest float32 every time.
func verify(f subject32, r *rand.Rand) bool {
	reference := mpfr.Funcs[f.name]
	var wrong int
	for _, draw := range f.regions {
		for range *samples {
			a, b := draw(r)
			x, y := float32(a), float32(b)
			got, want := f.f(x, y), reference.Nearest32(x, y)
			if math.Float32bits(got) == math.Float32bits(want) || math.IsNaN(float64(got)) && math.IsNaN(float64(want)) {
				continue
			}
			if wrong++; wrong <= 5 {
				fmt.Printf("f32.%s(%x, %x) = %x, want %x\n", f.name, x, y, got, want)
			}
		}
	}
	fmt.Printf("f32.%-5s %9d arguments  %d wrong\n", f.name, len(f.regions)**samples, wrong)
	return wrong == 0
}

func main() {
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	ok := true
	for _, f := range subjects64 {
		if chosen.MatchString(f.name) {
			ok = measure(f, rand.New(rand.NewPCG(*seed, 0))) && ok
		}
	}
	for _, f := range subjects32 {
		if chosen.MatchString("f32." + f.name) {
			ok = verify(f, rand.New(rand.NewPCG(*seed, 0))) && ok
		}
	}
	if !ok {
		os.Exit(1)
	}
}
