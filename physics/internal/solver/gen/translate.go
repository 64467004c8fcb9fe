package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"strconv"
)

// A value is what an expression stands for: a vector, motion, place, lane, element or bool.
type value any

type (
	motion [3]vector // X, Y and Angle
	lane   struct{}  // the index i

	// A place is an address in the batch or the frame. Its offset is a sum of names from go_asm.h.
	place struct{ register, structName, offset string }
	// An element is the Motion that each lane's index picks from one of the frame's slices.
	element struct{ slice, indices place }
)

type scope map[string]value

type translator struct {
	files *token.FileSet
	funcs map[string]*ast.FuncDecl
	code  program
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
	return t.block(f.Body, names)
}

func (t *translator) block(block *ast.BlockStmt, names scope) []value {
	for _, statement := range block.List {
		switch s := statement.(type) {
		case *ast.ReturnStmt:
			return t.values(s.Results, names)
		case *ast.ExprStmt:
			t.values([]ast.Expr{s.X}, names)
		case *ast.AssignStmt:
			right := s.Rhs
			if s.Tok == token.ADD_ASSIGN {
				right = []ast.Expr{&ast.BinaryExpr{X: s.Lhs[0], Op: token.ADD, Y: right[0]}}
			} else if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
				panic(t.unknown(s))
			}
			for i, v := range t.values(right, names) {
				t.assign(s.Lhs[i], v, names)
			}
		case *ast.IfStmt:
			if s.Init != nil {
				panic(t.unknown(s))
			}
			if t.value(s.Cond, names).(bool) {
				t.block(s.Body, names)
			} else if s.Else != nil {
				t.block(s.Else.(*ast.BlockStmt), names)
			}
		default:
			panic(t.unknown(s))
		}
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
		t.code.effect("VMOVUPS {0}, "+at.operand(0), v.(vector))
	case element:
		t.code.scatter(at, v.(motion))
	default:
		panic(t.unknown(target))
	}
}

// values evaluates a list, in which a call of the file's own functions can give any number of values.
func (t *translator) values(list []ast.Expr, names scope) (results []value) {
	for _, e := range list {
		call, ok := e.(*ast.CallExpr)
		if !ok {
			results = append(results, t.value(e, names))
			continue
		}
		name, args := call.Fun.(*ast.Ident).Name, t.values(call.Args, names)
		if f := t.funcs[name]; f != nil {
			results = append(results, t.call(f, args)...)
		} else {
			results = append(results, t.intrinsic(call, name, args))
		}
	}
	return results
}

func (t *translator) intrinsic(call ast.Node, name string, args []value) vector {
	switch name {
	case "float32":
		return args[0].(vector)
	case "greater":
		return t.code.binary("VMAXPS", args[0].(vector), args[1].(vector))
	case "lesser":
		return t.code.binary("VMINPS", args[0].(vector), args[1].(vector))
	case "ifPositive":
		mask := t.code.binary("VCMPPS $0x1e,", args[0].(vector), t.code.constant(0))
		return t.code.compute("VBLENDVPS {0}, {1}, {2}, {Y}", mask, args[1].(vector), args[2].(vector))
	}
	panic(t.unknown(call))
}

func (t *translator) value(expr ast.Expr, names scope) value {
	switch e := expr.(type) {
	case *ast.Ident:
		return names[e.Name]
	case *ast.ParenExpr:
		return t.value(e.X, names)
	case *ast.CallExpr:
		return t.values([]ast.Expr{e}, names)[0]
	case *ast.BasicLit:
		if x, err := strconv.ParseFloat(e.Value, 32); err == nil {
			return t.code.constant(x)
		}
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return t.address(e.X, names)
		case token.SUB:
			return t.code.binary("VXORPS", t.value(e.X, names).(vector), t.code.constant(math.Copysign(0, -1)))
		}
	case *ast.BinaryExpr:
		opcodes := map[token.Token]string{token.ADD: "VADDPS", token.SUB: "VSUBPS", token.MUL: "VMULPS", token.QUO: "VDIVPS"}
		if opcode, ok := opcodes[e.Op]; ok {
			return t.code.binary(opcode, t.value(e.X, names).(vector), t.value(e.Y, names).(vector))
		}
	case *ast.CompositeLit:
		var m motion
		for _, element := range e.Elts {
			field := element.(*ast.KeyValueExpr)
			m[component(field.Key.(*ast.Ident))] = t.value(field.Value, names).(vector)
		}
		return m
	case *ast.SelectorExpr:
		if m, ok := t.value(e.X, names).(motion); ok {
			return m[component(e.Sel)]
		}
		return t.code.compute("VBROADCASTSS " + t.address(e, names).(place).operand(0) + ", {Y}")
	case *ast.IndexExpr:
		if at, ok := t.address(e, names).(element); ok {
			return t.code.gather(at)
		}
		return t.code.load(t.address(e, names).(place).operand(0))
	}
	panic(t.unknown(expr))
}

func (t *translator) address(expr ast.Expr, names scope) value {
	switch e := expr.(type) {
	case *ast.Ident:
		return names[e.Name]
	case *ast.SelectorExpr:
		// The only struct inside another is batchPoint.
		outer := t.address(e.X, names).(place)
		return place{outer.register, "batchPoint", outer.offset + "+" + outer.structName + "_" + e.Sel.Name}
	case *ast.IndexExpr:
		array := t.address(e.X, names).(place)
		if indices, ok := t.address(e.Index, names).(place); ok {
			return element{array, indices}
		}
		return array
	}
	panic(t.unknown(expr))
}

func component(field *ast.Ident) int { return map[string]int{"X": 0, "Y": 1, "Angle": 2}[field.Name] }

func (p place) operand(bytes int) string {
	offset := p.offset[1:]
	if bytes != 0 {
		offset += fmt.Sprintf("+%d", bytes)
	}
	return fmt.Sprintf("(%s)(%s)", offset, p.register)
}
