package cover

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/internal/harness/job"
)

// dictionary collects constants, each with how much it matters.
type dictionary struct {
	integers   map[int64]int
	floats     map[float64]int
	texts      map[string]int
	named      map[string]map[int64]int
	namedTexts map[string]map[string]int
}

// How much a constant matters.
const (
	mentioned = 1
	decisive  = 4 // it is compared with something, or is a case or a key

	maxWordSize = 64
	maxWords    = 4096
)

// newDictionary starts with the typed constants that the user's packages declare, since Step may only use them as indexes.
func newDictionary(w *build.Workspace, pkgs []*packages.Package) *dictionary {
	d := &dictionary{map[int64]int{}, map[float64]int{}, map[string]int{}, map[string]map[int64]int{}, map[string]map[string]int{}}
	for _, pkg := range pkgs {
		for _, name := range pkg.Types.Scope().Names() {
			if c, ok := pkg.Types.Scope().Lookup(name).(*types.Const); ok && !w.InModuleCache(pkg.Dir) {
				d.noteNamed(c.Type(), c.Val(), mentioned)
			}
		}
	}
	return d
}

func (d *dictionary) add(info *types.Info, n ast.Node) {
	var deciding []ast.Expr
	switch n := n.(type) {
	case *ast.BasicLit, *ast.Ident, *ast.UnaryExpr, *ast.SelectorExpr:
		d.note(info.Types[n.(ast.Expr)], mentioned)
	case *ast.BinaryExpr:
		if n.Op == token.EQL || n.Op == token.NEQ || n.Op == token.AND {
			deciding = []ast.Expr{n.X, n.Y}
		}
	case *ast.CaseClause:
		deciding = n.List
	case *ast.KeyValueExpr:
		deciding = []ast.Expr{n.Key}
	}
	for _, e := range deciding {
		d.note(info.Types[e], decisive)
	}
}

func raise[K comparable](weights map[K]int, key K, weight int) {
	if len(weights) < maxWords || weights[key] > 0 {
		weights[key] = max(weights[key], weight)
	}
}

func integerOf(value constant.Value) (n int64, ok bool) {
	if value = constant.ToInt(value); value.Kind() != constant.Int {
		return 0, false
	} else if n, ok = constant.Int64Val(value); ok {
		return n, true
	}
	bits, ok := constant.Uint64Val(value)
	return int64(bits), ok
}

func (d *dictionary) note(typed types.TypeAndValue, weight int) {
	value := typed.Value
	if value == nil {
		return
	}
	d.noteNamed(typed.Type, value, weight)
	switch value.Kind() {
	case constant.String:
		if text := constant.StringVal(value); len(text) <= maxWordSize {
			raise(d.texts, text, weight)
			for word := range strings.FieldsSeq(text) {
				raise(d.texts, word, mentioned)
			}
		}
	case constant.Int, constant.Float:
		if n, ok := integerOf(value); ok {
			raise(d.integers, n, weight)
		}
		if x, _ := constant.Float64Val(value); math.Abs(x) < 1<<53 {
			raise(d.floats, x, weight)
		}
	default:
	}
}

func (d *dictionary) noteNamed(t types.Type, value constant.Value, weight int) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return
	}
	name := types.TypeString(named, (*types.Package).Name) // as reflect writes it
	if n, ok := integerOf(value); ok {
		if d.named[name] == nil {
			d.named[name] = map[int64]int{}
		}
		raise(d.named[name], n, min(weight, 2))
	} else if value.Kind() == constant.String && len(constant.StringVal(value)) <= maxWordSize {
		if d.namedTexts[name] == nil {
			d.namedTexts[name] = map[string]int{}
		}
		raise(d.namedTexts[name], constant.StringVal(value), min(weight, 2))
	}
}

func weighted[K int64 | float64 | string](weights map[K]int) (list []K) {
	for _, key := range slices.Sorted(maps.Keys(weights)) {
		list = append(list, slices.Repeat([]K{key}, weights[key])...)
	}
	return list
}

func (d *dictionary) finish() job.Dictionary {
	words := job.Dictionary{
		Integers: weighted(d.integers), Floats: weighted(d.floats), Texts: weighted(d.texts), Named: map[string][]int64{}, NamedTexts: map[string][]string{},
	}
	for name, weights := range d.named {
		words.Named[name] = weighted(weights)
	}
	for name, weights := range d.namedTexts {
		words.NamedTexts[name] = weighted(weights)
	}
	return words
}
