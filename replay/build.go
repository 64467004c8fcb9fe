package replay

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/lockstep/lockstep/internal/seal"

	"github.com/lockstep/lockstep"
)

// Build describes the program that made a recording. What it did not know is empty.
type Build struct {
	Go       string // as in "go1.26.1"
	OS       string
	Arch     string
	Features string // as in "GOAMD64=v3"
	Flags    string // of the compiler; for a sealed build they start with its revision, as in "sealed=1"
	Revision string // in version control
	Lockstep string // the version of this library
}

// FusionOff reports whether the build was told not to fuse products into sums, as --no-fma tells it.
func (b Build) FusionOff() bool { return b.Sealed() > 0 || strings.Contains(b.Flags, "fmahash=") }

// Sealed returns the revision of sealing, or 0 for a plain build.
func (b Build) Sealed() int { return seal.RevisionIn(b.Flags) }

func (b *Build) texts() []*string {
	return []*string{&b.Go, &b.OS, &b.Arch, &b.Features, &b.Flags, &b.Revision, &b.Lockstep}
}

var libraryPath = reflect.TypeFor[lockstep.Setup]().PkgPath()

var thisBuild = sync.OnceValue(func() Build {
	b := readBuild()
	if seal.On() {
		b.Flags = clip(seal.MarkFlags(b.Flags))
	}
	return b
})

func readBuild() Build {
	b := Build{Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return b
	}
	for _, s := range info.Settings {
		switch {
		case s.Key == "GO"+strings.TrimSuffix(strings.ToUpper(b.Arch), "LE"):
			b.Features = s.Key + "=" + s.Value
		case s.Key == "-gcflags":
			b.Flags = clip(s.Value)
		case s.Key == "vcs.revision":
			b.Revision = s.Value
		case s.Key == "vcs.modified" && s.Value == "true":
			b.Revision += "+modified"
		}
	}
	for _, module := range info.Deps {
		if module.Path == libraryPath && module.Replace == nil {
			b.Lockstep = module.Version
		}
	}
	return b
}

// Change is one way in which this build is not the one that made a recording.
type Change struct {
	What     string `json:"what"`
	Recorded string `json:"recorded"`
	Now      string `json:"now"`
}

func (c Change) String() string {
	return fmt.Sprintf("%s: %q when recorded, %q now", c.What, c.Recorded, c.Now)
}

func changesBetween(then, now Header) (changes []Change) {
	add := func(what, a, b string) {
		if a != b {
			changes = append(changes, Change{what, a, b})
		}
	}
	addIfKnown := func(what, a, b string) {
		if a != "" && b != "" {
			add(what, a, b)
		}
	}
	add("game version", then.Version, now.Version)
	add("tick rate", fmt.Sprint(then.Setup.TickRate), fmt.Sprint(now.Setup.TickRate))
	add("assets", then.Assets, now.Assets)
	if a, b := then.Build, now.Build; a != (Build{}) {
		add("CPU", strings.TrimSpace(a.Arch+" "+a.Features), strings.TrimSpace(b.Arch+" "+b.Features))
		add("system", a.OS, b.OS)
		add("Go", a.Go, b.Go)
		add("compiler flags", a.Flags, b.Flags)
		addIfKnown("revision", a.Revision, b.Revision)
		addIfKnown("Lockstep", a.Lockstep, b.Lockstep)
	}
	return changes
}
