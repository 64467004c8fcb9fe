package scan

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

const (
	dmathPath  = report.Module + "/dmath"
	ebitenPath = hazard.Ebitengine
)

func under(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(path, root)
		return ok && (rest == "" || rest[0] == '/')
	})
}

// IsListed reports whether a package outside the standard library is, like it, judged from a list and never read.
func IsListed(path string) bool {
	if own, ok := strings.CutPrefix(path, report.Module+"/"); ok {
		return under(own, "state", "sealed", "probe", "parallel", "replay", "check", "netplay")
	}
	return path == report.Module || under(path, ebitenPath, "github.com/ebitengine", "golang.org/x/sys")
}

// IsContainer reports whether a package of the standard library is read, to follow values through it.
func IsContainer(path string) bool {
	return oneOf(path, "slices maps cmp container/list container/heap container/ring")
}

// isTrusted reports whether a package is read only to learn what it does with its arguments.
func isTrusted(path string) bool {
	return under(path, dmathPath, report.Module+"/ordered", report.Module+"/paged", report.Module+"/internal/pagelog", report.Module+"/loop")
}

// isFollowed reports whether references and values are followed into a function.
func (s *scanner) isFollowed(f *types.Func) bool {
	return f != nil && f.Pkg() != nil && !isAbstract(f) && !isTrusted(f.Pkg().Path()) &&
		(s.functions[f.Origin()] != nil || f.Pkg() != s.pkg && s.summaryOf(f) != nil)
}

func oneOf(name, list string) bool {
	for word := range strings.FieldsSeq(list) {
		if word == name {
			return true
		}
	}
	return false
}

// isOutput reports whether a call only tells the world outside, or takes a lock, and so leaves the state alone.
func (s *scanner) isOutput(call *ast.CallExpr) bool {
	name := s.calleeName(call)
	if strings.HasPrefix(name, "fmt.Fprint") || strings.HasPrefix(name, "os.File.Write") || name == "io.WriteString" {
		return s.isLog(s.arguments(call)[0])
	}
	if f := s.callee(call); f != nil && f.Pkg() != nil && under(f.Pkg().Path(), "log", "runtime/trace", "runtime/pprof", report.Module+"/probe") {
		return true
	}
	return oneOf(name, "print println panic fmt.Print fmt.Printf fmt.Println time.Sleep") || strings.HasPrefix(name, report.Module+".Tick.Emit") ||
		strings.HasPrefix(name, "sync.Mutex.") || strings.HasPrefix(name, "sync.RWMutex.")
}

var logName = regexp.MustCompile(`(?i:^log|debug|trace)|[a-z]Log|^Std(out|err)$`)

// isLog reports whether a writer is a standard stream, or a file that is named as a log.
func (s *scanner) isLog(writer ast.Expr) bool {
	object := s.objectOf(writer)
	return object != nil && typeSymbol(object.Type()) == "os.File" && (logName.MatchString(object.Name()) || s.opensLog(s.lookups[s.variable(writer)]))
}

var logFile = regexp.MustCompile(`(?i)\blog|log\b|debug|trace`)

// opensLog reports whether a call's arguments name a log.
func (s *scanner) opensLog(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return logFile.MatchString(s.stringOf(e) + " " + types.ExprString(e)) })
}

// changedArgument returns which of the receiver and arguments a listed function writes to, or -1.
func changedArgument(f *types.Func) int {
	if f.Pkg() == nil {
		return -1
	}
	name, receiver := fullName(f), f.Signature().Recv()
	switch {
	case oneOf(name, "encoding/json.Unmarshal io.ReadFull"):
		return 1
	case name == "encoding/binary.Read":
		return 2
	case strings.HasPrefix(name, "encoding/binary.") && strings.HasPrefix(f.Name(), "PutUint"):
		return 1
	case isSort(name) && !strings.HasPrefix(name, "slices.Sorted"), strings.HasPrefix(name, "fmt.Fprint"), strings.HasPrefix(name, "container/heap."),
		oneOf(name, "slices.Reverse maps.Copy maps.Insert maps.DeleteFunc io.WriteString io.Copy encoding/binary.Write"):
		return 0
	case strings.HasPrefix(f.Name(), "Load") && !oneOf(f.Name(), "LoadOrStore LoadAndDelete"),
		under(f.Pkg().Path(), "regexp", "time", "reflect", "encoding/base64", "embed", "io/fs", ebitenPath),
		oneOf(name, "sync.Once.Do sync.Pool.Get sync.Pool.Put strings.Replacer.Replace"):
		return -1
	case f.Pkg().Path() == "sync/atomic", receiver != nil && under(f.Pkg().Path(), "math/rand") && !strings.HasPrefix(f.Name(), "Marshal"):
		return 0
	case receiver != nil && isReference(receiver.Type()) && mayChangeReceiver(f):
		return 0
	}
	return -1
}

var changingVerb = regexp.MustCompile(`^(Read|Write|Unread|Push|Pop|Remove|Insert|Move|Scan|Set|Add|Store|Swap|Delete|Seek|Take|Token|Load(Or|And)|CompareAnd)`)

// mayChangeReceiver goes by a method's shape: one that only answers a question changes nothing.
func mayChangeReceiver(f *types.Func) bool {
	results := f.Signature().Results()
	switch {
	case oneOf(f.Name(), "Range Front Back Next Prev Execute ExecuteTemplate Error"):
		return false
	case results.Len() == 0, isError(results.At(results.Len() - 1).Type()):
		return true
	}
	return types.Identical(results.At(0).Type(), f.Signature().Recv().Type()) || changingVerb.MatchString(f.Name())
}

func isSort(name string) bool {
	return strings.HasPrefix(name, "slices.Sort") ||
		oneOf(name, "sort.Sort sort.Stable sort.Slice sort.SliceStable sort.Ints sort.Strings sort.Float64s")
}
