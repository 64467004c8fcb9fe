//go:build mpfr

// Proof checks f32's functions of one argument on every float32. It exits with
// 1 if any result is not the correctly rounded one.
package main

import (
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"time"

	"github.com/lockstep/lockstep/bench/dmath/internal/mpfr"
)

var (
	only   = flag.String("only", "", "a pattern for the functions to check, such as ^Log")
	stride = flag.Uint("stride", 1, "check every nth block only, which is a quick look and no proof")
)

const (
	signBit   = 1 << 31
	nanBits   = 0x7fc00000
	blockSize = 1 << 14
)

// block holds the bits of the results for consecutive float32s.
type block [blockSize]uint32

type tally struct{ checked, wrong uint64 }

func (t *tally) compare(name string, f func(float32) float32, first uint32, want *block) {
	for i, w := range want {
		x := math.Float32frombits(first + uint32(i))
		if got := f(x); math.Float32bits(got) != w {
			if t.wrong++; t.wrong <= 5 {
				fmt.Printf("%s(%x) = %x, want %x\n", name, x, got, math.Float32frombits(w))
			}
		}
	}
	t.checked += blockSize
}

// prove runs the code under test on both signs. Only the oracle uses symmetry.
func prove(s subject) bool {
	start := time.Now()
	truth := oracle{subject: s, exact: mpfr.Funcs[s.name]}
	tallies := make([]tally, len(s.versions))
	var want block
	check := func(first uint32) {
		for i, v := range s.versions {
			tallies[i].compare(v.name, v.f, first, &want)
		}
	}
	for first := uint64(0); first < signBit; first += blockSize * uint64(max(*stride, 1)) {
		truth.fill(&want, uint32(first))
		check(uint32(first))
		truth.mirror(&want, uint32(first))
		check(uint32(first) | signBit)
	}
	ok := true
	for i, t := range tallies {
		fmt.Printf("%-12s %10d arguments  %d wrong\n", s.versions[i].name, t.checked, t.wrong)
		ok = ok && t.wrong == 0
	}
	fmt.Printf("  %d calls of MPFR, which put the estimate within 2^%.1f; %s\n",
		truth.exactCalls, math.Log2(truth.worstEstimate), time.Since(start).Round(time.Second))
	if !(truth.worstEstimate <= margin/16) {
		fmt.Println("  the estimate is too close to its margin to be trusted")
		return false
	}
	return ok
}

func main() {
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	failed := false
	for _, s := range subjects {
		if chosen.MatchString(s.name) && !prove(s) {
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}
