package planted

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/harness/report"
)

var (
	faultCount = flag.Int("faults", 0, "plant this many faults, and not the quick share")
	firstSeed  = flag.Uint64("seed", 1, "the seed of the first planting; each further one takes the next")
	gameDirs   = flag.String("games", "motes,contraptions,sand", "example games and directories of other games, with commas between")
	onlyKinds  = flag.String("kinds", "", "plant only these kinds, with commas between")
	ticks      = flag.String("ticks", "100", "the length of each match")
	workDir    = flag.String("keep", "", "keep the copies, the places found and the failures in this `directory`")
	program    = flag.String("command", "", "the lockstep `program` to try, and not one built from this tree")
	whyLimit   = flag.Duration("limit", 5*time.Minute, "count a fault as missed if why takes longer")
	plantOnly  = flag.Bool("plant-only", false, "only find the places, for a later run with the same -keep")
)

// whyFlags make why go on until the game passes.
var whyFlags = []string{"--all"}

type trial struct {
	game  string
	seed  uint64
	kinds []string
}

var quickShare = []trial{
	{"motes", 1, []string{"map-range", "counter"}},
	{"contraptions", 2, []string{"clock"}},
	{"sand", 3, []string{"global-rand"}},
}

// trialOf deals games and kinds out in turn, so that a run of any length covers them evenly. Every fifth trial has two faults.
func trialOf(seed uint64, games, names []string) trial {
	round, n := seed/uint64(len(names)), seed%uint64(len(names))
	r := rand.New(rand.NewPCG(round, 0))
	order := r.Perm(len(names))
	t := trial{games[seed%uint64(len(games))], seed, []string{names[order[n]]}}
	if seed%5 == 0 && len(names) > 1 {
		t.kinds = append(t.kinds, names[order[(int(n)+1+r.IntN(len(names)-1))%len(names)]])
	}
	return t
}

type tally struct {
	*testing.T
	options Options
	games   map[string]*Game

	planted, named, wrong, unplanted int
	kinds                            map[string]bool
	times                            []time.Duration
}

func TestWhyNamesPlantedFaults(t *testing.T) {
	if *faultCount == 0 && (testing.Short() || os.Getenv("CI") == "") {
		t.Skip("it is slow; set CI=true to run it")
	}
	s := &tally{T: t, games: map[string]*Game{}, kinds: map[string]bool{}}
	s.options = Options{Work: cmp.Or(*workDir, t.TempDir()), Command: *program, Match: []string{"--ticks", *ticks}}
	if *program == "" {
		s.options.Command = filepath.Join(t.TempDir(), "lockstep.exe")
		if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", s.options.Command, report.Module+"/cmd/lockstep").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	if *faultCount == 0 {
		for _, trial := range quickShare {
			s.run(trial)
		}
		if s.unplanted > 0 {
			t.Error("a fault of the quick share could not be planted")
		}
	}
	games, names := strings.Split(*gameDirs, ","), Kinds()
	if *onlyKinds != "" {
		names = strings.Split(*onlyKinds, ",")
	}
	for seed := *firstSeed; s.planted < *faultCount; seed++ {
		if s.run(trialOf(seed, games, names)); s.unplanted > *faultCount {
			t.Fatal("most faults cannot be planted; choose other games or kinds")
		}
	}
	if *plantOnly {
		t.Skip("why was not run")
	}
	slices.Sort(s.times)
	fmt.Printf("named %d of %d faults of %d kinds, confirmed %d wrong lines; why took a median of %.1f s and at most %.1f s; %d trials were not planted\n",
		s.named, s.planted, len(s.kinds), s.wrong, s.times[len(s.times)/2].Seconds(), slices.Max(s.times).Seconds(), s.unplanted)
	if s.wrong > 0 || s.named*100 < s.planted*95 {
		t.Error("why must name 95% of the faults, and confirm no other line")
	}
}

func (s *tally) open(name string) *Game {
	if s.games[name] == nil {
		options := s.options
		options.Game = name
		if filepath.Base(name) == name {
			options.Game = filepath.Join("../../../../examples", name)
		}
		g, err := Open(s.Context(), options)
		if err != nil {
			s.Fatal(err)
		}
		s.games[name] = g
	}
	return s.games[name]
}

func (s *tally) run(trial trial) {
	g := s.open(trial.game)
	p, err := g.Plant(s.Context(), trial.seed, trial.kinds...)
	if errors.Is(err, ErrNoPlace) {
		s.unplanted++
		fmt.Printf("%4d %-13s not planted: %v\n", trial.seed, g.Name, err)
		return
	} else if err != nil {
		s.Fatal(err)
	}
	s.planted += len(p.Faults)
	if *plantOnly {
		fmt.Printf("%4d %-13s %v\n", trial.seed, g.Name, p.Faults)
		return
	}

	ctx, cancel := context.WithTimeout(s.Context(), *whyLimit)
	defer cancel()
	flags, began := slices.Concat(p.Flags, whyFlags), time.Now()
	r, err := g.Run(ctx, "why", flags...)
	took := time.Since(began)
	if err != nil {
		r = &report.Report{Error: err.Error()}
	}
	outcomes, wrong := g.Score(p, r.Findings)
	s.wrong, s.times = s.wrong+len(wrong), append(s.times, took)
	for i, fault := range p.Faults {
		s.kinds[fault.Kind] = true
		if outcomes[i] != Missed {
			s.named++
		}
		fmt.Printf("%4d %-13s %-22s %-34s %-9s %5.1f s\n", trial.seed, g.Name, fault.Kind, fault.Lines[0], outcomes[i], took.Seconds())
	}
	for _, line := range wrong {
		fmt.Printf("%4d %-13s %-22s %-34s WRONG\n", trial.seed, g.Name, "", line)
	}
	if len(wrong) > 0 || slices.Contains(outcomes, Missed) {
		s.keep(g, trial.seed, flags, r)
	}
}

func (s *tally) keep(g *Game, seed uint64, flags []string, r *report.Report) {
	if *workDir == "" {
		fmt.Printf("%s%s\nRun it with -keep DIR to keep the copy.\n", r.Text(), r.Error)
		return
	}
	dir := filepath.Join(*workDir, "failed", fmt.Sprint(g.Name, "-", seed))
	pkg, err := g.Keep(dir)
	if err == nil {
		err = writeFiles(dir, map[string]string{"why.txt": r.Text() + r.Error})
	}
	if err != nil {
		s.Fatal(err)
	}
	fmt.Printf("     kept: lockstep why %s\n", strings.Join(slices.Concat([]string{pkg}, s.options.Match, flags), " "))
}
