package lockstep_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var (
	listedFunction   = regexp.MustCompile(`^(\S+) STEXT`)
	fusedInstruction = regexp.MustCompile(`\(([^()]+:\d+)\)\s+FN?M(?:ADD|SUB)[SD]\s`)
)

// fusedPlaces compiles packages for arm64, which fuses every form, and lists where it did.
func fusedPlaces(t *testing.T, patterns ...string) []string {
	cmd := exec.Command("go", append([]string{"build", "-gcflags=-S", "-o", os.DevNull}, patterns...)...)
	cmd.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, listing)
	}
	var places []string
	function := ""
	for line := range strings.Lines(string(listing)) {
		if match := listedFunction.FindStringSubmatch(line); match != nil {
			function = match[1]
		} else if match := fusedInstruction.FindStringSubmatch(line); match != nil {
			places = append(places, function+" at "+match[1])
		}
	}
	return places
}

func TestSimulationPackagesHoldNoFusedInstruction(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds for arm64")
	}
	// dmath.Fuses asks for the only one, which also shows that the listing is read correctly.
	places := fusedPlaces(t, ".", "./dmath", "./dmath/f32", "./ordered", "./physics/...", "./examples/...", "./internal/input")
	if len(places) != 1 || !strings.Contains(places[0], "/dmath.multiplyAdd at ") {
		t.Errorf("fused instructions are in:\n%s", strings.Join(places, "\n"))
	}
}
