package scan

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Steps of a place's path that are not fields.
const (
	deref     = "*"
	backRef   = "^" // a pointer to something that others share, such as the world or a target
	addressOf = "&"
	element   = "[]"
	loopKey   = "[key]" // the element under the key of the loop that is being judged
)

// place is memory, as a variable and the way from it. The zero place is a temporary.
type place struct {
	root *types.Var
	path []string
}

func (p place) then(steps ...string) place {
	path := slices.Clone(p.path)
	for _, step := range steps {
		if last := len(path) - 1; last >= 0 && path[last] == addressOf && isIndirect(step) {
			if path = path[:last]; !isIndex(step) {
				continue
			}
		}
		path = append(path, step)
	}
	return place{p.root, path}
}

func isIndex(step string) bool    { return step[0] == '[' }
func isIndirect(step string) bool { return step == deref || step == backRef || isIndex(step) }
func isField(step string) bool    { return !isIndirect(step) && step != addressOf }

// placeOf returns the memory that an expression denotes. An index that is one of keys gets that key's step.
func (s *scanner) placeOf(e ast.Expr, keys map[*types.Var]string) place {
	if v := s.variable(e); v != nil {
		return place{root: v}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		p := s.placeOf(e.X, keys)
		for _, step := range s.fieldsOf(e) {
			if is[*types.Pointer](step.owner) {
				p = p.then(deref)
			}
			if p = p.then(string(fieldSymbol(step.owner, step.field))); step.exempt {
				return place{}
			}
			if isShared(step.field, typeSymbol(step.owner)) {
				p = p.then(backRef, addressOf)
			}
		}
		return p
	case *ast.IndexExpr:
		return s.placeOf(e.X, keys).then(cmp.Or(s.gridStep(keys, e), s.indexStep(keys, e.Index)))
	case *ast.SliceExpr:
		return s.placeOf(e.X, keys)
	case *ast.TypeAssertExpr:
		return s.placeOf(e.X, keys)
	case *ast.StarExpr:
		return s.placeOf(e.X, keys).then(deref)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return s.placeOf(e.X, keys).then(addressOf)
		}
	case *ast.CallExpr:
		return s.placeOfResult(e, keys)
	}
	return place{}
}

// placeOfResult takes a call for a lookup in its first argument, unless it builds its result or is named as if it did.
func (s *scanner) placeOfResult(call *ast.CallExpr, keys map[*types.Var]string) place {
	arguments := s.arguments(call)
	if s.isConversion(call) || s.calleeName(call) == "append" {
		return s.placeOf(arguments[0], keys)
	}
	callee := s.callee(call)
	if len(arguments) == 0 || !s.isFollowed(callee) && s.receiver(call) == nil || callee == nil || fullName(callee) == "sync.Pool.Get" {
		return place{}
	}
	if t := s.info.TypeOf(call); (is[*types.Slice](t) || is[*types.Map](t)) && s.isFollowed(callee) && s.summaryOf(callee).Builds {
		return place{}
	}
	name := strings.ToLower(callee.Name())
	if slices.ContainsFunc([]string{"new", "make", "clone", "copy", "create"}, func(verb string) bool { return strings.HasPrefix(name, verb) }) {
		return place{}
	}
	if s.receiver(call) == nil && !isReference(s.info.TypeOf(arguments[0])) {
		return place{}
	}
	return s.placeOf(arguments[0], keys).then(deref, fullName(callee), s.indexStep(keys, arguments[1:]...))
}

func (s *scanner) indexStep(keys map[*types.Var]string, indices ...ast.Expr) string {
	for _, index := range indices {
		index = ast.Unparen(index)
		if call, ok := index.(*ast.CallExpr); ok && s.isConversion(call) {
			index = call.Args[0]
		}
		if selector, ok := index.(*ast.SelectorExpr); ok && isIdentity(selector.Sel.Name) {
			if v := s.variable(selector.X); v != nil && keys[v] == ownValue {
				return loopKey
			}
		}
		if v := s.variable(index); v != nil && isIndexKey(keys[v]) {
			return keys[v]
		}
	}
	return element
}

// gridStep returns a key's step for an element like grid[p.x][p.y], which all the fields of that key select.
func (s *scanner) gridStep(keys map[*types.Var]string, e *ast.IndexExpr) string {
	var key *types.Var
	fields := map[string]bool{}
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CompositeLit:
			return ""
		case *ast.BinaryExpr:
			if n.Op != token.MUL && (n.Op != token.ADD || s.isConstant(n.Y)) {
				return ""
			}
		case *ast.SelectorExpr:
			if v := s.variable(n.X); v != nil && isIndexKey(keys[v]) && is[*types.Struct](v.Type()) {
				key, fields[n.Sel.Name] = v, true
			}
		}
	}
	if key == nil || !s.uses(e.Index, key) {
		return ""
	}
	if t, ok := key.Type().Underlying().(*types.Struct); !ok || t.NumFields() != len(fields) {
		return ""
	}
	return keys[key]
}

func isIndexKey(step string) bool { return step != "" && step != ownValue }

// ownValue marks the loop's value among the keys, whose id is as good as the key.
const ownValue = "value"

// isIdentity reports whether a field is named as something that no two objects share.
func isIdentity(name string) bool {
	return oneOf(strings.ToLower(name), "id uid uuid key name index idx seq serial handle")
}

// isShared reports whether a field evidently points to what other objects point to as well:
// to a struct that mentions the field's owner, or by its name.
func isShared(field *types.Var, owner summary.Symbol) bool {
	pointer, ok := field.Type().Underlying().(*types.Pointer)
	return ok && (slices.Contains(namedIn(pointer.Elem().Underlying()), owner) ||
		oneOf(strings.ToLower(field.Name()), "owner parent player team faction group squad leader target home base world game shared"))
}

// overlap reports whether two places can be the same memory. Different variables may lead to one object,
// so it is enough that the paths agree from some field onwards.
func overlap(a, b place) bool {
	if a.root == b.root && agree(a.path, b.path) {
		return true
	}
	return startsWithin(a.path, b.path) || startsWithin(b.path, a.path)
}

func startsWithin(short, long []string) bool {
	first := slices.IndexFunc(short, isField)
	if first <= 0 { // a variable's own fields are its alone
		return false
	}
	at := slices.Index(long, short[first])
	return at > 0 && agree(short[first:], long[at:])
}

// agree reports whether one path is the other, or a part of it that lies behind no further pointer.
func agree(a, b []string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for i, step := range a {
		if step != b[i] && (!isIndirect(step) || !isIndirect(b[i])) {
			return false
		}
	}
	return !slices.ContainsFunc(b[len(a):], isIndirect)
}

// builds reports whether nothing that a function returns is, or starts as, a part of its arguments or of a package variable.
func (f *function) builds() bool {
	for c := range f.cursor.Preorder((*ast.ReturnStmt)(nil)) {
		for _, result := range c.Node().(*ast.ReturnStmt).Results {
			root := f.placeOf(result, nil).root
			if root != nil && f.defined[root] != nil {
				root = f.placeOf(f.defined[root], nil).root
			}
			if root != nil && (isPackageVar(root) || f.params[root].owner != nil || f.ranged[root] != nil) {
				return false
			}
		}
	}
	return true
}
