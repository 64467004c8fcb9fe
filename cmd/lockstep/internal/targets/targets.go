// Package targets knows the CPUs that a game can be compared on, and how each host can run them.
package targets

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// Target is a CPU to build for.
type Target struct {
	Name     string
	Arch     string
	level    string // the setting that picks a variant of Arch
	emulator string
	Fuses    bool // the compiler may fuse a product into a sum
}

// All lists the targets, in the order in which they are shown.
var All = []Target{
	{"amd64", "amd64", "GOAMD64=v1", "qemu-x86_64", false},
	{"amd64v3", "amd64", "GOAMD64=v3", "qemu-x86_64", true},
	{"386", "386", "GO386=sse2", "", false}, // Go programs crash at start under qemu-i386
	{"arm", "arm", "GOARM=7", "qemu-arm", false},
	{"arm64", "arm64", "GOARM64=v8.0", "qemu-aarch64", true},
	{"loong64", "loong64", "", "qemu-loongarch64", true},
	{"riscv64", "riscv64", "GORISCV64=rva20u64", "qemu-riscv64", true},
	{"ppc64le", "ppc64le", "GOPPC64=power8", "qemu-ppc64le", true},
	{"s390x", "s390x", "", "qemu-s390x", true},
	{"wasm", "wasm", "", "", false},
}

// Choice is a target in a list. One that came only from "all" may be skipped.
type Choice struct {
	Target
	Optional bool
}

// Parse reads names of targets, and "all".
func Parse(names []string) ([]Choice, error) {
	var choices []Choice
	var known []string
	for i := range names {
		names[i] = strings.ToLower(strings.TrimSpace(names[i]))
	}
	for _, t := range All {
		known = append(known, t.Name)
		if named := slices.Contains(names, t.Name); named || slices.Contains(names, "all") {
			choices = append(choices, Choice{t, !named})
		}
	}
	for _, name := range names {
		if name != "all" && !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no target %q; choose from %s, or all", name, strings.Join(known, ", "))
		}
	}
	return choices, nil
}

// Host is what decides how a target can be run.
type Host struct {
	OS, Arch string
	HasV3    bool // the CPU runs amd64v3
	// Find returns the path of a program, given by name or path.
	Find func(program string) (string, error)
	// Wasm is the command that runs a WebAssembly file, given as one more argument.
	Wasm []string
	// LibcRoot is where the user has told qemu to find another CPU's libraries.
	LibcRoot string
}

// ThisHost describes the machine that the command runs on.
func ThisHost(goos, goarch string, wasm []string) Host {
	return Host{goos, goarch, cpuid.CPU.X64Level() >= 3, exec.LookPath, wasm, os.Getenv("QEMU_LD_PREFIX")}
}

// Launcher is how to build and start a program for a target.
type Launcher struct {
	Env      []string // for the go command
	Prefix   []string // before the program's path
	How      string
	Slowdown int
	Loader   string // the dynamic loader to link against, if the program needs one
}

const (
	rosetta      = "/Library/Apple/usr/libexec/oah/libRosettaRuntime"
	emulatorCost = 20
	wasmCost     = 4
)

// On returns the way to run the target on a host, or an error that says what to install.
func (t Target) On(h Host) (Launcher, error) {
	l := Launcher{Env: []string{"CGO_ENABLED=0", "GOOS=" + h.OS, "GOARCH=" + t.Arch}, How: "native"}
	if t.level != "" {
		l.Env = append(l.Env, t.level)
	}
	switch {
	case t.Arch == "wasm":
		l.Env[1], l.Prefix, l.How, l.Slowdown = "GOOS=wasip1", h.Wasm, "wazero", wasmCost
	case t.Arch == h.Arch && (t.Name != "amd64v3" || h.HasV3):
	case t.Arch == "386" && h.Arch == "amd64" && h.OS != "darwin":
	case h.OS == "windows" && h.Arch == "arm64" && (t.Name == "amd64" || t.Name == "386"):
		l.How, l.Slowdown = "Windows emulation", wasmCost
	case h.OS == "darwin" && h.Arch == "arm64" && t.Name == "amd64":
		if _, err := h.Find(rosetta); err != nil && !errors.Is(err, os.ErrPermission) {
			return l, errors.New("it needs Rosetta; install that with: softwareupdate --install-rosetta")
		}
		l.How, l.Slowdown = "Rosetta", wasmCost
	case t.emulator == "":
		return l, errors.New("it runs only on an amd64 machine with Linux or Windows; arm is a 32-bit target too")
	case h.OS != "linux":
		return l, fmt.Errorf("it needs %s, which runs only on Linux; use a Linux container or WSL, and install qemu-user there", t.emulator)
	default:
		return t.emulated(h, l)
	}
	return l, nil
}

func (t Target) emulated(h Host, l Launcher) (Launcher, error) {
	for _, name := range []string{t.emulator, t.emulator + "-static"} {
		if path, err := h.Find(name); err == nil {
			if l.Prefix, l.How, l.Slowdown = []string{path}, t.emulator, emulatorCost; t.Name == "amd64v3" {
				l.Prefix = append(l.Prefix, "-cpu", "max")
			}
			return l, nil
		}
	}
	return l, fmt.Errorf("%s is not on the PATH; install your system's qemu-user package, as in: apt install qemu-user", t.emulator)
}

// HostFuses reports whether the go command's default build for a host may fuse.
func HostFuses(goarch, goamd64 string) bool {
	if goarch == "amd64" {
		return goamd64 >= "v3"
	}
	return goarch != "386" && goarch != "arm"
}

// IsNarrow reports whether an int has 32 bits on a CPU.
func IsNarrow(goarch string) bool { return goarch == "386" || goarch == "arm" }

// NameOf returns the target's name for a GOARCH and a setting such as "GOAMD64=v3".
func NameOf(goarch, level string) string {
	if goarch == "amd64" && level >= "GOAMD64=v3" {
		return "amd64v3"
	}
	return goarch
}
