package report

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/probe"
)

// Frame is one call in a stack.
type Frame = probe.Call

// ShortFunction returns the name of a frame's function without its import path.
func ShortFunction(f Frame) string {
	return f.Function[strings.LastIndex(strings.Split(f.Function, "[")[0], "/")+1:]
}

// Module is this project's module path.
const Module = "github.com/lockstep/lockstep"

const maxFrames = 24

var framePattern = regexp.MustCompile(`(?m)^(\S.*)\(.*\)\n\t(.+):(\d+)(?: .*)?$`)

// ParseStack returns the game's part of one goroutine's stack, as the runtime prints it.
func ParseStack(text string) []Frame {
	var frames []Frame
	for _, match := range framePattern.FindAllStringSubmatch(text, -1) {
		line, _ := strconv.Atoi(match[3])
		if match[1] == "panic" {
			frames = nil // all above is the handler
		} else {
			frames = append(frames, Frame{Function: match[1], File: match[2], Line: line})
		}
	}
	return GameFrames(frames)
}

// GameFrames cuts a stack off where Lockstep called the game, and drops the runtime's frames.
func GameFrames(frames []Frame) []Frame {
	frames = slices.DeleteFunc(frames, func(f Frame) bool { return strings.HasPrefix(f.Function, "runtime.") })
	caller := slices.IndexFunc(frames, func(f Frame) bool { return strings.HasPrefix(f.Function, Module+".(*Sim[") || InHarness(f) })
	if caller > 0 {
		frames = frames[:caller]
	}
	return frames[:min(len(frames), maxFrames)]
}

// InHarness reports whether a call is the harness's own. A game may require a release that had those packages elsewhere.
func InHarness(f Frame) bool {
	return slices.ContainsFunc([]string{"/internal/harness/", "/internal/trial.", "/internal/nettest/"}, func(path string) bool {
		return strings.HasPrefix(f.Function, Module+path)
	})
}

// SetStack records a stack, and its innermost line that is not in the standard library or in Lockstep.
func (f *Finding) SetStack(frames []Frame) {
	f.Stack = frames
	for _, frame := range slices.Backward(frames) {
		if f.File == "" || isGames(frame) {
			f.File, f.Line = frame.File, frame.Line
		}
	}
}

var runtimeFile = regexp.MustCompile(`/src/(?:runtime|internal/runtime/\w+)/[^/]+$`)

func isGames(f Frame) bool {
	pkg := f.Function
	slash := strings.LastIndex(strings.SplitN(pkg, "[", 2)[0], "/") + 1
	if dot := strings.Index(pkg[slash:], "."); dot >= 0 {
		pkg = pkg[:slash+dot]
	}
	top, _, _ := strings.Cut(pkg, "/")
	// The runtime defines some functions of other packages, such as internal/sync.fatal, under their names.
	inGoRoot := strings.Contains(f.File, "/src/"+pkg+"/") || runtimeFile.MatchString(f.File)
	trimmed := top == "internal" || strings.HasPrefix(f.File, "runtime/")
	standard := !strings.Contains(top, ".") && pkg != "main" && (inGoRoot || trimmed)
	own := strings.HasPrefix(pkg, Module) && !strings.Contains(pkg, "/examples/") && !strings.Contains(f.File, "_test.go") &&
		!strings.Contains(f.File, "/testdata/")
	return !standard && !own
}
