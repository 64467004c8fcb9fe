package scaffold

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// constructor is the body of the game's New.
type constructor struct {
	Body    string
	Imports map[string]string // paths by local name
	todo    string            // what the user must look over
}

// constructors returns ways to make the game, the most faithful first. Only the last is sure to compile.
func (g *game) constructors() (all []constructor) {
	if g.start != nil {
		if c, ok := g.copyStart(); ok {
			all = append(all, c)
		}
	}
	var makers []*types.Func
	for _, name := range g.pkg.Types.Scope().Names() {
		if f, ok := g.pkg.Types.Scope().Lookup(name).(*types.Func); ok && g.isMadeBy(f) {
			makers = append(makers, f)
		}
	}
	slices.SortStableFunc(makers, func(a, b *types.Func) int { return a.Signature().Params().Len() - b.Signature().Params().Len() })
	for _, maker := range makers {
		all = append(all, g.call(maker))
	}
	name := g.named.Obj().Name()
	return append(all, constructor{
		Body: fmt.Sprintf("// TODO: Set the game up as your program does.\nreturn new(%s), nil", name),
		todo: fmt.Sprintf("It returns an empty %s, since no way to set one up could be copied. Set it up as your program does.", name),
	})
}

func (g *game) isMadeBy(f *types.Func) bool {
	results := f.Signature().Results()
	if results.Len() == 0 || results.Len() > 2 || results.Len() == 2 && !isError(results.At(1).Type()) {
		return false
	}
	made := results.At(0).Type()
	isNamedForIt := strings.EqualFold(f.Name(), "new"+g.named.Obj().Name()) || f.Name() == "New"
	return g.isPointer(made) || g.isValue(made) || types.IsInterface(made) && isNamedForIt
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// call gives a constructor zero for each argument.
func (g *game) call(maker *types.Func) constructor {
	c := constructor{Imports: map[string]string{}}
	var zeros, names []string
	signature := maker.Signature()
	for i := range signature.Params().Len() {
		if param := signature.Params().At(i); !signature.Variadic() || i < signature.Params().Len()-1 {
			zeros, names = append(zeros, c.zero(param.Type(), g.pkg.Types)), append(names, param.Name())
		}
	}
	c.todo = fmt.Sprintf("It calls %s. See that your program sets the game up in the same way.", maker.Name())
	if len(zeros) > 0 {
		c.todo = fmt.Sprintf("It calls %s with zero for %s. Pass what your program does.", maker.Name(), strings.Join(names, ", "))
		c.Body = "// TODO: Pass what your program does.\n"
	}
	made := fmt.Sprintf("%s(%s)", maker.Name(), strings.Join(zeros, ", "))
	if signature.Results().Len() == 2 {
		c.Body += fmt.Sprintf("made, err := %s\nif err != nil {\nreturn nil, err\n}\n", made)
		made = "made"
	}
	c.Body += g.returning(made, signature.Results().At(0).Type())
	return c
}

func (c constructor) zero(t types.Type, from *types.Package) string {
	switch under := t.Underlying().(type) {
	case *types.Basic:
		if under.Info()&types.IsBoolean != 0 {
			return "false"
		} else if under.Info()&types.IsString != 0 {
			return `""`
		}
		return "0"
	case *types.Struct, *types.Array:
		return types.TypeString(t, func(pkg *types.Package) string {
			if pkg == from {
				return ""
			}
			c.Imports[pkg.Name()] = pkg.Path()
			return pkg.Name()
		}) + "{}"
	}
	return "nil"
}

// returning ends New with an expression that is the game, a pointer to it, or an interface that holds one.
func (g *game) returning(expression string, t types.Type) string {
	switch {
	case g.isPointer(t):
		return fmt.Sprintf("return %s, nil", expression)
	case g.isValue(t):
		return fmt.Sprintf("initial := %s\nreturn &initial, nil", expression)
	}
	return fmt.Sprintf("return %s.(*%s), nil", expression, g.named.Obj().Name())
}
