// Command sealed times a sealed build against a plain one: a Step of two games, and a rebuild after an edit of one line.
// Run it from the bench folder.
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

const rounds = 9

const module = `module timed
go 1.26.0
require (
	github.com/ByteArena/box2d v1.0.2
	github.com/lockstep/lockstep v0.0.0
)
replace github.com/lockstep/lockstep => %q
`

// program prints the nanoseconds that a Step takes.
const program = `package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/lockstep/lockstep"
	game %q
)

func main() {
	const ticks = 1200
	sim, err := lockstep.NewSim(game.Game, lockstep.Setup{Seed: 1, Players: 2})
	if err != nil {
		panic(err)
	}
	dice, spent := rand.New(rand.NewPCG(1, 1)), time.Duration(0)
	for range ticks {
		a, b := sim.Bot(0, dice), sim.Bot(1, dice)
		began := time.Now()
		if err := sim.Step(a, b); err != nil {
			panic(err)
		}
		spent += time.Since(began)
	}
	fmt.Print(spent.Nanoseconds() / ticks)
}
`

func main() {
	scratch, err := os.MkdirTemp("", "sealed")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(scratch), os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

// shell runs commands until one fails.
type shell struct {
	dir string
	err error
}

func (s *shell) run(args ...string) (out string, seconds float64) {
	if s.err != nil {
		return "", 0
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = s.dir, os.Stderr
	began := time.Now()
	text, err := cmd.Output()
	s.err = err
	return string(text), time.Since(began).Seconds()
}

func (s *shell) write(name, text string) {
	path := filepath.Join(s.dir, name)
	s.err = errors.Join(s.err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func run(scratch string) error {
	library, err := filepath.Abs("..")
	s, lockstep := &shell{scratch, err}, filepath.Join(scratch, "lockstep.exe")
	s.run("go", "build", "-C", library, "-o", lockstep, "./cmd/lockstep")
	s.write("go.mod", fmt.Sprintf(module, library))
	for _, dir := range []string{"examples/motes", "testdata/games/box2d"} {
		name := filepath.Base(dir)
		s.err = errors.Join(s.err, os.CopyFS(filepath.Join(scratch, name), os.DirFS(filepath.Join(library, dir))))
		s.write(name+"/play/main.go", fmt.Sprintf(program, "timed/"+name))
		s.run("go", "mod", "tidy")
		steps, builds := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(1), math.Inf(1)}
		for round := range 2 * rounds {
			side, played := round%2, filepath.Join(scratch, "play.exe")
			s.write(name+"/edited.go", fmt.Sprintf("package %s\n\nvar Edited = %d\n", name, time.Now().Unix()%1e6*100+int64(round)))
			_, seconds := s.run([]string{"go", lockstep}[side], "build", "-o", played, "./"+name+"/play")
			out, _ := s.run(played)
			nanoseconds, _ := strconv.ParseFloat(out, 64)
			steps[side], builds[side] = min(steps[side], nanoseconds/1000), min(builds[side], seconds)
		}
		if s.err != nil {
			return s.err
		}
		fmt.Printf("%-6s Step: plain %.1f µs, sealed %.1f µs, ratio %.2f   rebuild: go %.2f s, lockstep %.2f s\n",
			name, steps[0], steps[1], steps[1]/steps[0], builds[0], builds[1])
	}
	return nil
}
