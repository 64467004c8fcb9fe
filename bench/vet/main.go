// Command vet times lockstep vet against go vet, each with an empty build cache, on real games and on generated
// ones of two sizes. Run it from the bench folder.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// system is one of the many parts of a generated game. It has a hazard of three kinds, and calls the one before it.
const system = `
type unit%[1]d struct {
	x, v float64
	hp   int32
}

type System%[1]d struct {
	units map[int32]*unit%[1]d
	total int32
	mass  float64
	inner *System%[2]d
}

func (s *System%[1]d) Step(dt float64) {
	for _, u := range s.units {
		s.total += u.hp
		u.x += u.v * dt
	}
	for _, u := range s.units {
		s.mass += float64(uint8(u.x))
	}
	s.inner.Step(dt)
}
`

const systemsInPackage = 100

func main() {
	scratch, err := os.MkdirTemp("", "vet")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(scratch), os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

func run(scratch string) error {
	lockstep := filepath.Join(scratch, "lockstep.exe")
	if out, err := exec.Command("go", "build", "-C", "..", "-o", lockstep, "./cmd/lockstep").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	type subject struct{ name, dir, pattern string }
	subjects := []subject{{"box2d", "../testdata/games", "./box2d"}}
	for _, packages := range []int{5, 50} {
		dir := filepath.Join(scratch, fmt.Sprint(packages))
		if err := generate(dir, packages); err != nil {
			return err
		}
		subjects = append(subjects, subject{fmt.Sprint(packages*systemsInPackage*strings.Count(system, "\n"), " lines"), dir, "./..."})
	}
	for _, s := range subjects {
		ours, err := cold(scratch, s.dir, 1, lockstep, "vet", s.pattern)
		if err != nil {
			return err
		}
		theirs, err := cold(scratch, s.dir, 0, "go", "vet", s.pattern)
		if err != nil {
			return err
		}
		fmt.Printf("%-14s lockstep vet %5.2f s   go vet %5.2f s   ratio %.2f\n", s.name, ours.Seconds(), theirs.Seconds(), ours.Seconds()/theirs.Seconds())
	}
	return nil
}

// cold times a command that must end with a status.
func cold(scratch, dir string, status int, args ...string) (time.Duration, error) {
	cache, err := os.MkdirTemp(scratch, "cache")
	if err != nil {
		return 0, err
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "GOCACHE="+cache), os.Stderr
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		return 0, errors.Join(fmt.Errorf("%v did not end with status %d", args, status), err)
	}
	return time.Since(start), nil
}

func generate(dir string, packages int) error {
	files := map[string]string{"go.mod": "module game\n\ngo 1.26\n"}
	var imports, steps strings.Builder
	for p := range packages {
		source := fmt.Appendf(nil, "package p%d\n", p)
		for i := range systemsInPackage {
			source = fmt.Appendf(source, system, i, i/2)
			fmt.Fprintf(&steps, "\tnew(p%d.System%d).Step(dt)\n", p, i)
		}
		files[fmt.Sprintf("p%d/p.go", p)] = string(source)
		fmt.Fprintf(&imports, "import \"game/p%d\"\n", p)
	}
	files["game.go"] = fmt.Sprintf("package game\n\n%s\n//lockstep:entry\nfunc Step(dt float64) {\n%s}\n", &imports, &steps)
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			return err
		}
	}
	return nil
}
