package cli

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/targets"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

const shownDesyncFields = 8

// addRecordedBuilds makes the comparison one between the builds that a file names: the sides of a desync,
// or a replay's recorder and this machine. It returns what a desync file says happened.
func (c *checker) addRecordedBuilds(ctx context.Context) (desync *report.Finding) {
	file := c.flags.replay.opened
	if file == nil {
		return nil
	}
	builds := []replay.Build{file.Build}
	if file.Desync != nil && len(file.Desync.Sides) > 1 {
		builds, desync = nil, describeDesync(file)
		for _, side := range file.Desync.Sides {
			builds = append(builds, side.Build)
		}
	}
	// Another toolchain is fetched only if it may be what differs.
	sameGo := desync != nil && !slices.ContainsFunc(builds, func(b replay.Build) bool { return b.Go != builds[0].Go })
	var sides []build.Side
	hasHost := desync == nil || len(c.sides) > 0
	add := func(b replay.Build) (built bool) {
		switch side, err := c.recordedSide(ctx, b); {
		case b.Arch == "":
		case err != nil:
			c.skipped = append(c.skipped, report.Skip{Check: report.Check(b.Arch), Why: err.Error()})
		case string(side.Name) == targets.NameOf(c.Host.Arch, "GOAMD64="+c.Host.AMD64) && side.Fuses == c.reference.Fuses:
			hasHost = true
		case !slices.ContainsFunc(slices.Concat(sides, c.sides), func(s build.Side) bool { return s.Name == side.Name }):
			c.progress.show("building for %s", side.Name)
			if side, err = c.BuildSide(ctx, side); err != nil {
				c.skipped = append(c.skipped, report.Skip{Check: side.Name, Why: err.Error()})
				return false
			}
			sides = append(sides, side)
		}
		return true
	}
	for _, b := range builds {
		if sameGo || b.Go == c.Host.Version {
			b.Go = ""
		}
		if !add(b) && b.Go != "" { // its CPU can still be tried with the Go that is here
			b.Go = ""
			add(b)
		}
	}
	// The reference starts the other builds, which WebAssembly cannot.
	if i := slices.IndexFunc(sides, func(s build.Side) bool { return !s.Wasm }); !hasHost && len(sides) > 1 && i >= 0 {
		c.reference, c.request.Self = sides[i], sides[i].Program
		sides = slices.Delete(sides, i, i+1)
	}
	c.sides = append(c.sides, sides...)
	c.request.Peers = build.Peers(c.sides)
	return desync
}

// goBuild reads a release and its experiments from a version such as go1.26.8-X:jsonv2. A vendor may have added to the release's name.
var goBuild = regexp.MustCompile(`^(go1\.\d+(?:\.\d+|rc\d+))(?:[- ].*?)??(?:[- ]X:([\w,]+))?$`)

// recordedSide returns the nearest thing to a recorded build that can be made here.
func (c *checker) recordedSide(ctx context.Context, b replay.Build) (build.Side, error) {
	choices, err := targets.Parse([]string{targets.NameOf(b.Arch, b.Features)})
	if err != nil || len(choices) != 1 {
		return build.Side{}, fmt.Errorf("the file names the CPU %q, which cannot be built for", b.Arch)
	}
	side, err := c.targetSide(ctx, choices[0])
	if b.FusionOff() && side.Fuses {
		side.Variant.NoFMA, side.Fuses, side.Name = true, false, side.Name+" unfused"
	}
	if parts := goBuild.FindStringSubmatch(b.Go); parts != nil {
		side.Variant.Env, side.Name = slices.Clip(side.Variant.Env), side.Name+report.Check(" "+b.Go)
		if release := parts[1]; release != c.Host.Version {
			side.Variant.Env = append(side.Variant.Env, "GOTOOLCHAIN="+release)
		}
		if experiments := parts[2]; experiments != "" {
			side.Variant.Env = append(side.Variant.Env, "GOEXPERIMENT="+experiments)
		}
	}
	side.Where = "on " + string(side.Name)
	return side, err
}

func describeDesync(file *replay.File) *report.Finding {
	d := file.Desync
	var names []string
	for _, side := range d.Sides {
		names = append(names, describeSide(side))
	}
	f := &report.Finding{
		Check: report.Desync, Seed: file.Setup.Seed, Tick: d.Tick, Message: fmt.Sprintf("%s differed at tick %d", strings.Join(names, " and "), d.Tick),
	}
	if a, b := d.Sides[0], d.Sides[1]; a.State != nil && b.State != nil {
		f.SetDiff(a.State.Diff(b.State, shownDesyncFields))
	} else {
		f.Message += "; the file lacks one side's state, so no field can be named"
	}
	if a, b := d.Sides[0].Build.Revision, d.Sides[1].Build.Revision; a != b && a != "" && b != "" {
		f.Advice = fmt.Sprintf("The two were built from different source: %s and %s. Compare them with lockstep check --against.", a, b)
	}
	return f
}

func describeSide(side replay.Side) string {
	who := "a spectator"
	if players := slices.Collect(side.Players.All()); len(players) == 1 {
		who = fmt.Sprint("player ", players[0])
	} else if len(players) > 1 {
		who = "players " + strings.ReplaceAll(strings.Trim(fmt.Sprint(players), "[]"), " ", ", ")
	}
	if side.Build.Arch != "" {
		who += fmt.Sprintf(" (%s, %s)", targets.NameOf(side.Build.Arch, side.Build.Features), side.Build.Go)
	}
	return who
}
