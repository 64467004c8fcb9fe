package planted

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The harness ends with os.Exit, so a count is written down whenever it reaches a power of two.
const counterSource = `
var plantedRuns [%d]uint32

func plantedCount(place int) {
	if n := plantedAtomic.AddUint32(&plantedRuns[place], 1); n&(n-1) == 0 {
		if file, err := plantedOS.OpenFile(%q, plantedOS.O_WRONLY|plantedOS.O_APPEND|plantedOS.O_CREATE, 0600); err == nil {
			plantedFmt.Fprintln(file, place, n)
			file.Close()
		}
	}
}
`

// countRuns plays one match with a counter at each place, and drops the places that never ran.
func (g *Game) countRuns(ctx context.Context) error {
	log := filepath.Join(g.root, "runs.txt")
	var inserts []insert
	hasCounter := map[string]bool{}
	for i, p := range g.places {
		inserts = append(inserts, insert{p.spot, fmt.Sprintf("; plantedCount(%d)", i)})
		if dir := filepath.Dir(p.file); !hasCounter[dir] {
			hasCounter[dir] = true
			inserts = append(inserts,
				insert{p.header, `; import (plantedAtomic "sync/atomic"; plantedFmt "fmt"; plantedOS "os")`},
				insert{g.endOf(p.file), fmt.Sprintf(counterSource, len(g.places), log)})
		}
	}
	if err := g.put(g.apply(inserts)); err != nil {
		return err
	}
	r, err := g.record(ctx)
	if err != nil {
		return err
	}
	if !r.OK {
		return fmt.Errorf("%s cannot play a match; mend this first:\n%s", g.Name, r.Text())
	}
	g.checksum = r.Checksum
	counts, _ := os.ReadFile(log) // there is none if no place ran
	for line := range strings.Lines(string(counts)) {
		var i, runs int
		if _, err := fmt.Sscan(line, &i, &runs); err != nil {
			return err
		}
		g.places[i].runs = max(g.places[i].runs, runs)
	}
	g.places = slices.DeleteFunc(g.places, func(p place) bool { return p.runs == 0 })
	if len(g.places) == 0 {
		return errors.New("the match runs no statement that sets a number; play more ticks, or give the game a Bot")
	}
	return os.Remove(log)
}
