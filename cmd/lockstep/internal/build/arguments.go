package build

import (
	"slices"
	"strconv"
	"strings"
)

// goArguments is a command line of go build, go run or go test.
type goArguments struct {
	flags    []goFlag
	patterns []string
	rest     []string // for the program
}

type goFlag struct{ name, value string }

func (f goFlag) String() string { return "-" + f.name + "=" + f.value }

// The go command's flags. Those of the first kind decide which files are compiled, or how.
var (
	compileFlags = strings.Fields("asmflags buildmode compiler gccgoflags gcflags installsuffix mod modfile p pkgdir tags toolexec")
	valueFlags   = slices.Concat(compileFlags, strings.Fields(`C covermode coverpkg exec ldflags o overlay pgo
		bench benchtime blockprofile blockprofilerate count coverprofile cpu cpuprofile fuzz fuzzminimizetime fuzztime list
		memprofile memprofilerate mutexprofile mutexprofilefraction outputdir parallel run shuffle skip timeout trace vet`))
	compileSwitches = strings.Fields("asan linkshared msan race trimpath")
	switches        = slices.Concat(compileSwitches, strings.Fields("a buildvcs cover json modcacherw n v work x explain h help artifacts benchmem c failfast fullpath short"))
)

// parseGoArguments splits as the go command does. Only go test takes flags after the packages, and hands on those that it does not know.
func parseGoArguments(verb string, args []string) (a goArguments) {
	ended := false // no more packages can follow
	for ; len(args) > 0; args = args[1:] {
		name, value, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		isFlag := strings.HasPrefix(args[0], "-") && (verb == "test" || len(a.patterns) == 0 || verb == "build" && name == "explain")
		if verb == "test" {
			name = strings.TrimPrefix(name, "test.")
		}
		switch {
		case verb == "test" && (args[0] == "--" || isFlag && name == "args"),
			verb == "run" && len(a.patterns) > 0 && (!strings.HasSuffix(args[0], ".go") || !strings.HasSuffix(a.patterns[0], ".go")):
			a.rest = append(a.rest, args...)
			return a
		case args[0] == "--":
		case !isFlag && ended:
			a.rest = append(a.rest, args[0])
		case !isFlag:
			a.patterns = append(a.patterns, args[0])
		case slices.Contains(valueFlags, name) && !hasValue && len(args) > 1:
			a.flags, args = append(a.flags, goFlag{name, args[1]}), args[1:]
		case slices.Contains(valueFlags, name) && hasValue, slices.Contains(switches, name):
			if !hasValue {
				value = "true"
			}
			a.flags = append(a.flags, goFlag{name, value})
		default: // the go command, or the test, knows what to say
			a.rest, ended = append(a.rest, args[0]), verb == "test"
		}
		ended = ended || isFlag && verb == "test" && len(a.patterns) > 0
	}
	return a
}

// value returns what the last use of a flag says, or an empty text.
func (a goArguments) value(name string) string {
	for _, f := range slices.Backward(a.flags) {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

func (a goArguments) isSet(name string) bool {
	set, err := strconv.ParseBool(a.value(name))
	return set && err == nil
}
