package main

import (
	"fmt"
	"go/ast"
	exact "go/constant"
	"go/token"
	"go/types"
)

// A value is what an expression stands for: a number, motion, place, lane, element, variant or bool.
type value any

type (
	motion  [4]number // or any other struct of four floats
	lane    struct{}  // the index i
	variant uint64
)

var components = []string{"X", "Y", "Angle"}

type scope map[string]value

// translator runs a kernel symbolically for one variant.
type translator struct {
	*source
	code program
}

func (t *translator) unknown(n ast.Node) string {
	return fmt.Sprintf("%s: gen cannot translate this", t.files.Position(n.Pos()))
}

func (t *translator) call(f *ast.FuncDecl, args []value) []value {
	names := scope{}
	for _, field := range f.Type.Params.List {
		for _, name := range field.Names {
			names[name.Name], args = args[0], args[1:]
		}
	}
	return t.run(f.Body, names)
}

// run returns nil unless the statement returns.
func (t *translator) run(statement ast.Stmt, names scope) []value {
	switch s := statement.(type) {
	case nil:
	case *ast.BlockStmt:
		for _, inner := range s.List {
			if results := t.run(inner, names); results != nil {
				return results
			}
		}
	case *ast.ReturnStmt:
		return t.values(s.Results, names)
	case *ast.ExprStmt:
		t.values([]ast.Expr{s.X}, names)
	case *ast.AssignStmt:
		right := s.Rhs
		if op, ok := map[token.Token]token.Token{token.ADD_ASSIGN: token.ADD, token.SUB_ASSIGN: token.SUB}[s.Tok]; ok {
			right = []ast.Expr{&ast.BinaryExpr{X: s.Lhs[0], Op: op, Y: right[0]}}
		} else if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
			panic(t.unknown(s))
		}
		for i, v := range t.values(right, names) {
			t.assign(s.Lhs[i], v, names)
		}
	case *ast.IfStmt:
		t.run(s.Init, names)
		if t.value(s.Cond, names).(bool) {
			return t.run(s.Body, names)
		}
		return t.run(s.Else, names)
	default:
		panic(t.unknown(s))
	}
	return nil
}

func (t *translator) assign(target ast.Expr, v value, names scope) {
	if name, ok := target.(*ast.Ident); ok {
		names[name.Name] = v
		return
	}
	switch at := t.address(target, names).(type) {
	case place:
		t.code.append(operation{opcode: store, at: element{slice: at}}, v.(number))
	case element:
		m := v.(motion)
		t.code.append(operation{opcode: scatter, at: at}, m[:len(components)]...)
	default:
		panic(t.unknown(target))
	}
}

var intrinsics = map[string]opcode{"greater": greater, "lesser": lesser, "ifPositive": ifPositive, "sqrt": sqrt, "abs": abs}

// values evaluates a list, in which a call of the package's own functions can give any number of values.
func (t *translator) values(list []ast.Expr, names scope) (results []value) {
	for _, e := range list {
		call, ok := e.(*ast.CallExpr)
		if !ok {
			results = append(results, t.value(e, names))
			continue
		}
		name, args := call.Fun.(*ast.Ident).Name, t.values(call.Args, names)
		switch code, isIntrinsic := intrinsics[name]; {
		case name == "float32":
			results = append(results, args[0])
		case isIntrinsic:
			var inputs []number
			for _, arg := range args {
				inputs = append(inputs, arg.(number))
			}
			results = append(results, t.code.compute(code, inputs...))
		case t.funcs[name] != nil:
			results = append(results, t.call(t.funcs[name], args)...)
		default:
			panic(t.unknown(call))
		}
	}
	return results
}

func (t *translator) value(expr ast.Expr, names scope) value {
	if known := t.info.Types[expr]; known.Value != nil {
		if known.Type == types.Typ[types.Float32] {
			x, _ := exact.Float32Val(known.Value)
			return t.code.constant(x)
		}
		bits, _ := exact.Uint64Val(known.Value)
		return variant(bits)
	}
	switch e := expr.(type) {
	case *ast.Ident:
		return names[e.Name]
	case *ast.ParenExpr:
		return t.value(e.X, names)
	case *ast.CallExpr:
		return t.values([]ast.Expr{e}, names)[0]
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return t.address(e.X, names)
		case token.SUB:
			return t.code.compute(negate, t.value(e.X, names).(number))
		}
	case *ast.BinaryExpr:
		return t.binary(e, t.value(e.X, names), t.value(e.Y, names))
	case *ast.CompositeLit:
		var m motion
		for i, field := range e.Elts {
			m[i] = t.value(field.(*ast.KeyValueExpr).Value, names).(number)
		}
		if len(e.Elts) >= len(components) {
			return m
		}
	case *ast.SelectorExpr:
		if m, ok := t.value(e.X, names).(motion); ok {
			return m[t.info.Selections[e].Index()[0]]
		}
		return t.code.append(operation{opcode: broadcast, at: element{slice: t.address(e, names).(place)}})
	case *ast.IndexExpr:
		at, ok := t.address(e, names).(element)
		if !ok {
			return t.code.append(operation{opcode: load, at: element{slice: t.address(e, names).(place)}})
		}
		var m motion
		whole := t.code.append(operation{opcode: gather, at: at})
		for i := range m {
			m[i] = t.code.append(operation{opcode: component, bits: uint32(i)}, whole)
		}
		return m
	}
	panic(t.unknown(expr))
}

func (t *translator) binary(e *ast.BinaryExpr, x, y value) value {
	switch e.Op {
	case token.AND:
		return x.(variant) & y.(variant)
	case token.EQL, token.NEQ:
		return (x.(variant) == y.(variant)) == (e.Op == token.EQL)
	}
	if code, ok := map[token.Token]opcode{token.ADD: add, token.SUB: subtract, token.MUL: multiply, token.QUO: divide}[e.Op]; ok {
		return t.code.compute(code, x.(number), y.(number))
	}
	panic(t.unknown(e))
}

func (t *translator) address(expr ast.Expr, names scope) value {
	switch e := expr.(type) {
	case *ast.Ident:
		return names[e.Name]
	case *ast.SelectorExpr:
		at, selection := t.address(e.X, names).(place), t.info.Selections[e]
		owner := selection.Recv()
		if pointer, ok := owner.(*types.Pointer); ok {
			owner = pointer.Elem()
		}
		for _, index := range selection.Index() { // more than one if the field is promoted
			field := owner.Underlying().(*types.Struct).Field(index)
			at.offset += "+" + owner.(*types.Named).Obj().Name() + "_" + field.Name()
			owner = field.Type()
		}
		at.path += "." + e.Sel.Name
		return at
	case *ast.IndexExpr:
		array := t.address(e.X, names).(place)
		if indices, ok := t.address(e.Index, names).(place); ok {
			return element{array, indices}
		}
		return array
	}
	panic(t.unknown(expr))
}
