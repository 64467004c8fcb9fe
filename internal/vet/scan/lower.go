package scan

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

type value = summary.Value

// lowerer reduces one function to operations.
type lowerer struct {
	*scanner
	code       *summary.Code
	syntax     ast.Node // variables declared outside it are captured
	signature  *types.Signature
	typeParams []*types.TypeParam

	variables map[*types.Var]value
	depths    map[*types.Var]int // of the block that declares each local, for as long as it can be renewed
	depth     int
	captures  []*types.Var
	guard     value
	targets   []target
	exits     []exit
	keys      keyIndex
}

func (s *scanner) newLowerer(symbol summary.Symbol, name string, syntax ast.Node, typeParams []*types.TypeParam) *lowerer {
	code := &summary.Code{Name: name, File: s.position(syntax.Pos()).File, At: s.span(syntax), Globals: map[value]summary.Symbol{}, Names: map[value]string{}}
	s.out.Code[symbol] = code
	return &lowerer{scanner: s, code: code, syntax: syntax, typeParams: typeParams, variables: map[*types.Var]value{}, depths: map[*types.Var]int{}}
}

// lower writes the code of a declared function or an initializer.
func (f *function) lower() {
	l := f.newLowerer(f.symbol, f.name, f.cursor.Node(), typeParameters(f.signature))
	if spec, ok := f.body.(*ast.ValueSpec); ok {
		l.declaration(spec)
		return
	}
	l.code.Declared, l.code.Entry = true, f.entries[f.symbol]
	l.function(f.signature, f.body.(*ast.BlockStmt))
}

func (l *lowerer) function(signature *types.Signature, body *ast.BlockStmt) {
	l.declareSignature(parameters(signature), signature)
	l.statements(body.List)
	l.keys.resolve(l.code)
}

func (l *lowerer) declareSignature(params []*types.Var, signature *types.Signature) {
	l.signature, l.code.Plain = signature, true
	for i, v := range slices.AppendSeq(slices.Clone(params), signature.Results().Variables()) {
		if l.variables[v] = l.fresh(); i < len(params) {
			l.code.Params, l.depths[v] = append(l.code.Params, l.variables[v]), 1
		} else {
			l.code.Results = append(l.code.Results, l.variables[v])
		}
		l.code.Types, l.code.Plain = append(l.code.Types, l.typeOf(v.Type())), l.code.Plain && isPlain(v.Type())
	}
}

// literal returns a closure of a function literal.
func (l *lowerer) literal(n *ast.FuncLit) value {
	symbol := l.symbolAt(n.Pos())
	inner := l.newLowerer(symbol, literalName(l.code.Name), n, l.typeParams)
	inner.function(l.info.TypeOf(n).(*types.Signature), n.Body)
	var captured []value
	for _, v := range inner.captures {
		captured = append(captured, l.slot(v))
		l.code.Names[l.slot(v)] = v.Name()
	}
	return l.produce(summary.Op{Kind: summary.Closure, Name: symbol, Args: captured}, n)
}

func (l *lowerer) fresh() value {
	l.code.Values++
	return value(l.code.Values)
}

func (l *lowerer) emit(op summary.Op, at ast.Node) {
	if op.Guard = l.guard; at != nil {
		op.At = l.span(at)
	}
	l.code.Ops = append(l.code.Ops, op)
}

// produce emits an operation with a new value as its result.
func (l *lowerer) produce(op summary.Op, at ast.Node) value {
	op.To = l.fresh()
	l.emit(op, at)
	return op.To
}

// move copies a value whatever the guard. It is for what is not visible outside that guard.
func (l *lowerer) move(to, from value, scalar bool) {
	if to != 0 && from != 0 {
		l.code.Ops = append(l.code.Ops, summary.Op{Kind: summary.Copy, To: to, From: from, Scalar: scalar})
	}
}

// join returns a number, text or truth that is computed from some values.
func (l *lowerer) join(values ...value) value {
	values = slices.DeleteFunc(values, func(v value) bool { return v == 0 })
	switch len(values) {
	case 0:
		return 0
	case 1:
		return values[0]
	}
	joined := l.fresh()
	for _, v := range values {
		l.move(joined, v, true)
	}
	return joined
}

// whole is join for a value that may have parts.
func (l *lowerer) whole(v value, t types.Type) value {
	if v == 0 || isScalar(t) {
		return v
	}
	return l.produce(summary.Op{Kind: summary.Mix, From: v, Direct: true}, nil)
}

// slot returns the value that stands for a variable.
func (l *lowerer) slot(v *types.Var) value {
	if known, ok := l.variables[v]; ok {
		return known
	}
	slot := l.fresh()
	switch l.variables[v] = slot; {
	case isPackageVar(v):
		l.code.Globals[slot] = l.symbolOf(v)
	case !within(v.Pos(), l.syntax):
		l.captures, l.code.Free = append(l.captures, v), append(l.code.Free, slot)
	}
	return slot
}

// mark returns the value that stands for the site at a node, or zero if there is none.
func (l *lowerer) mark(n ast.Node, of value) value {
	if symbol, ok := l.marks[n]; ok {
		return l.produce(summary.Op{Kind: summary.Mark, Name: symbol, From: of}, n)
	}
	return 0
}

// location is memory that an expression denotes.
type location struct {
	base   value
	direct bool // base is the memory, and not a pointer to it
	path   []summary.Symbol
	index  value
	shared bool // base is a variable that other functions can see
}

func (p location) then(step summary.Symbol) location {
	p.path = append(slices.Clip(p.path), step)
	return p
}

func through(pointer value, path ...summary.Symbol) location {
	return location{base: pointer, path: path}
}

func (p location) isLocal() bool { return p.direct && !p.shared && len(p.path) == 0 }

func (l *lowerer) load(p location, t types.Type, at ast.Node) value {
	if p.isLocal() || p.base == 0 {
		return l.join(p.base, p.index)
	}
	return l.produce(summary.Op{Kind: summary.Load, From: p.base, Direct: p.direct, Path: p.path, Index: p.index, Scalar: isScalar(t)}, at)
}

func (l *lowerer) store(p location, v value, t types.Type, manner summary.Manner, at ast.Node) {
	switch {
	case p.base == 0:
	case p.isLocal():
		l.emit(summary.Op{Kind: summary.Copy, To: p.base, From: v, Scalar: isScalar(t)}, nil)
	default:
		l.emit(summary.Op{Kind: summary.Store, To: p.base, Direct: p.direct, Path: p.path, Index: p.index, From: v, Scalar: isScalar(t), Manner: manner}, at)
	}
}

func (l *lowerer) reset(p location, manner summary.Manner) {
	if !p.isLocal() && p.index == 0 {
		l.emit(summary.Op{Kind: summary.Reset, To: p.base, Direct: p.direct, Path: p.path, Manner: manner}, nil)
	}
}

func (l *lowerer) address(p location, at ast.Node) value {
	if !p.direct && len(p.path) == 0 {
		return p.base
	}
	maps.DeleteFunc(l.depths, func(v *types.Var, _ int) bool { return p.direct && l.variables[v] == p.base })
	return l.produce(summary.Op{Kind: summary.Address, From: p.base, Direct: p.direct, Path: p.path, Index: p.index}, at)
}

func (l *lowerer) alloc(t types.Type) value {
	op := summary.Op{Kind: summary.Alloc}
	if is[*types.Map](t) {
		op.Name = summary.AMap
	}
	return l.produce(op, nil)
}

func (l *lowerer) opaque(t types.Type) value {
	if isScalar(t) {
		return l.fresh()
	}
	return l.produce(summary.Op{Kind: summary.Opaque, Types: []summary.Type{l.typeOf(t)}}, nil)
}

// convert makes the conversion that an assignment implies.
func (l *lowerer) convert(v value, from, to types.Type) value {
	if from == nil || to == nil || !isInterface(to) || isInterface(from) {
		return v
	}
	if basic, ok := types.Unalias(from).(*types.Basic); ok && basic.Kind() != types.UnsafePointer {
		return v // it has no methods, and leads nowhere
	}
	return l.box(v, from)
}

func (l *lowerer) box(v value, t types.Type) value {
	op := summary.Op{Kind: summary.Box, From: v, Types: []summary.Type{l.typeOf(t)}}
	if holdsMap(t, map[types.Type]bool{}) {
		op.Name = summary.AMap
	}
	return l.produce(op, nil)
}

func (l *lowerer) assert(v value, t types.Type, at ast.Node) value {
	return l.produce(summary.Op{Kind: summary.Assert, From: v, Types: []summary.Type{l.typeOf(t)}}, at)
}
