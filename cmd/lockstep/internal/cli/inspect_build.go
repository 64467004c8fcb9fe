package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	inspector "github.com/lockstep/lockstep/cmd/lockstep/internal/inspect"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/targets"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// inspected is the game and the files of one lockstep inspect, which builds them again after each edit.
type inspected struct {
	*app
	pkg     string
	flags   *inspectFlags
	scratch string

	level  []byte
	files  []*inspector.File
	bots   *inspector.File
	opened []*inspector.File
}

// prepare reads the files before anything is built, so that a bad one is refused at once.
func (s *inspected) prepare(names []string) (config inspector.Config, err error) {
	config = inspector.Config{Build: s.build, Why: s.explain}
	if s.level, err = s.flags.validate(); err != nil {
		return config, err
	}
	for _, name := range names {
		file, err := s.openFile(name, name)
		if err != nil {
			return config, err
		}
		s.files = append(s.files, file)
	}
	if s.isDesync() {
		config.Desync = describeDesync(s.files[0].File)
	}
	return config, nil
}

func (s *inspected) isDesync() bool {
	return len(s.files) == 1 && s.flags.target == "" && s.files[0].Desync != nil && len(s.files[0].Desync.Sides) > 1
}

func (s *inspected) openFile(path, name string) (*inspector.File, error) {
	file, err := inspector.OpenFile(path, name, s.scratch)
	if err == nil {
		s.opened = append(s.opened, file)
	}
	return file, err
}

func (s *inspected) close() {
	for _, file := range s.opened {
		_ = file.Close() // it was only read
	}
}

func (s *inspected) build(ctx context.Context) (b *inspector.Build, err error) {
	defer s.progress.clear()
	flags := s.flags.withProbes()
	flags.targets = strings.Fields(s.flags.target)
	p, err := s.open(ctx, s.pkg, flags)
	if err != nil {
		return nil, err
	}
	if b, err = inspector.NewBuild(ctx, p.Workspace, p.timeout); err == nil {
		b.Notices = p.Warnings
		err = s.addMatches(ctx, p, b)
	}
	if err != nil {
		p.Close()
		if strings.Contains(err.Error(), report.Module+"/"+build.InspectHarness) {
			err = errors.New("the library in the game's go.mod is too old to be inspected; " + updateLibrary)
		}
	}
	return b, err
}

func (s *inspected) addMatches(ctx context.Context, p *project, b *inspector.Build) (err error) {
	host := p.hostSide()
	if host.Program, err = p.host(ctx, nil); err != nil {
		return err
	}
	host.Name = report.Check(targets.NameOf(p.Host.Arch, "GOAMD64="+p.Host.AMD64))
	files := s.files
	if len(files) == 0 {
		if err := s.recordBots(ctx, p, host.Peer); err != nil {
			return err
		}
		files = []*inspector.File{s.bots}
	}
	file := files[0]
	switch {
	case s.flags.target != "":
		choices, err := targets.Parse([]string{s.flags.target})
		if err != nil || len(choices) != 1 {
			return errors.New("--on: name one target")
		}
		other, err := p.onTarget(ctx, choices[0])
		b.Matches = []inspector.Match{{Name: string(host.Name), File: file, Side: host}, {Name: string(other.Name), File: file, Side: other}}
		return err
	case s.isDesync():
		for _, side := range file.Desync.Sides[:2] {
			b.Matches = append(b.Matches, inspector.Match{Name: describeSide(side), File: file, Side: p.asRecorded(ctx, side.Build, host, b)})
		}
		if n := len(file.Desync.Sides); n > 2 {
			b.Notices = append(b.Notices, fmt.Sprintf("The desync has %d sides, and the two most widely held are shown.", n))
		}
	case len(files) == 2:
		for _, file := range files {
			b.Matches = append(b.Matches, inspector.Match{Name: file.Name, File: file, Side: p.asRecorded(ctx, file.Build, host, b)})
		}
	default:
		b.Matches = []inspector.Match{{Name: file.Name, File: file, Side: host}}
	}
	return nil
}

// asRecorded builds for the CPU that a recording names, with the Go that is here. If it cannot, the host stands in.
func (p *project) asRecorded(ctx context.Context, recorded replay.Build, host build.Side, b *inspector.Build) build.Side {
	if recorded.Go = ""; recorded.Arch == "" {
		return host
	}
	side, err := (&checker{project: p}).recordedSide(ctx, recorded)
	if err == nil && side.Name == host.Name && side.Fuses == host.Fuses {
		return host
	}
	if i := slices.IndexFunc(b.Matches, func(m inspector.Match) bool { return m.Side.Name == side.Name }); i >= 0 && err == nil {
		return b.Matches[i].Side
	}
	if err == nil {
		p.progress.show("building for %s", side.Name)
		side, err = p.BuildSide(ctx, side)
	}
	if err != nil {
		b.Notices = append(b.Notices, fmt.Sprintf("What was recorded on %s is played on %s, and may go differently: %v", recorded.Arch, host.Name, err))
		return host
	}
	return side
}

// recordBots keeps the first match for all later builds, so that an edit is judged on the same inputs.
// Only one that the game cut short is played again.
func (s *inspected) recordBots(ctx context.Context, p *project, host job.Peer) error {
	f := s.flags
	if s.bots != nil && s.bots.LastTick == f.ticks {
		return nil
	}
	request := job.Record{Ticks: f.ticks, Length: f.ticks, Seed: f.seed, Players: f.players, Level: s.level, Output: filepath.Join(p.Temp, "bots")}
	r, _, err := p.askReplay(ctx, host, job.Replay{Record: &request}, s.progress.ticks(f.ticks))
	if err != nil {
		return err
	}
	var stop *report.Finding
	if len(r.Findings) > 0 {
		stop = &r.Findings[0]
		if _, err := os.Stat(request.Output); err != nil {
			return errors.New(strings.TrimSpace(r.Text()))
		}
		// A hang leaves a file that lacks its last second.
		if file, _, err := inspect(request.Output); err != nil || !file.Complete {
			request.Ticks = max(0, stop.Tick-1)
			if _, _, err := p.askReplay(ctx, host, job.Replay{Record: &request}, s.progress.ticks(request.Ticks)); err != nil {
				return err
			}
		}
	}
	file, err := s.openFile(request.Output, "A match of bots")
	if err == nil {
		s.bots, file.Stop = file, stop
	}
	return err
}
