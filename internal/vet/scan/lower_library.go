package scan

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// library lowers a call of a function whose source is not read. It is taken to compute its results from all that it is
// given, to call each function and method that it is given, and to write only where [changedArguments] says.
func (l *lowerer) library(c invocation) []value {
	name, args := fullName(c.callee), l.converted(c)
	if c.receiver != nil {
		args = append([]operand{*c.receiver}, args...)
	}
	switch name {
	case "sync.Once.Do":
		l.once(args[0].value, args[1].value, c)
		return nil
	case "maps.Clone":
		clone := l.alloc(args[0].typ)
		l.store(through(clone), l.load(through(args[0].value), nil, c.at), nil, summary.Building, nil)
		return []value{l.taint(clone, args[0].value)}
	}
	if c.callee.Name() == "Reset" && c.receiver != nil && len(args) == 1 && c.signature.Results().Len() == 0 {
		l.store(through(args[0].value), 0, types.Typ[types.Int], summary.Removing, c.at)
		l.reset(through(args[0].value), summary.Plainly)
		return nil
	}
	if c.callee.Pkg().Path() == "sync/atomic" {
		return l.atomic(c, args)
	}
	input, kept := l.fresh(), l.fresh()
	l.move(input, c.mark, true)
	if under(c.callee.Pkg().Path(), report.Module+"/netplay") {
		l.move(input, l.produce(summary.Op{Kind: summary.Mark, Name: summary.OfSession}, c.at), true)
	}
	for _, arg := range args {
		if isSort(name) && !isInterface(arg.typ) && is[*types.Slice](arg.typ) { // it sees no more than its comparison does
			l.move(kept, l.load(through(arg.value, summary.Element), elementOf(arg.typ), c.at), false)
			l.move(input, kept, true)
		}
		if isScalar(arg.typ) || isSort(name) {
			l.move(input, arg.value, true)
		} else if arg.value != 0 && name != "sync.Pool.Get" {
			l.emit(summary.Op{Kind: summary.Mix, To: input, From: arg.value}, c.at)
		}
	}
	isContainer := c.receiver != nil && under(c.callee.Pkg().Path(), "sync") && is[*types.Pointer](c.receiver.typ) && !strings.HasPrefix(name, "sync.Pool.")
	if isContainer {
		l.move(kept, l.load(through(c.receiver.value, summary.Kept), nil, c.at), false)
		for _, arg := range args[1:] {
			if !isScalar(arg.typ) && !is[*types.Signature](arg.typ) {
				l.store(through(c.receiver.value, summary.Kept), arg.value, arg.typ, summary.Building, nil)
			}
		}
	}
	returned := l.callBack(c, args, input, kept)
	for _, i := range changedArguments(c.callee, len(args)) {
		op := summary.Op{Kind: summary.Change, To: args[i].value, From: input, Scalar: i == 0 || !decodes(c.callee)}
		if isSort(name) {
			op.Manner = summary.Mutating
		} else if strings.HasPrefix(name, "math/rand") {
			op.Name = summary.ADraw
		}
		l.emit(op, c.at)
	}
	var results []value
	for v := range c.signature.Results().Variables() {
		start := len(l.code.Ops)
		results = append(results, l.libraryResult(v.Type(), args, input, returned))
		if oneOf(name, outlets) && !isError(v.Type()) && !l.opensLog(c.at) {
			l.code.Ops[start].Name = summary.AnOutlet
		}
		if isContainer && !isScalar(v.Type()) {
			l.move(results[len(results)-1], kept, false)
		}
	}
	return results
}

const outlets = "os.Create os.CreateTemp os.OpenFile net.Dial net.DialTimeout net.DialTCP net.DialUDP"

func (l *lowerer) libraryResult(t types.Type, args []operand, input, returned value) value {
	result := l.opaque(t)
	if is[*types.Signature](t) {
		l.store(through(result, summary.Kept), returned, nil, summary.Building, nil)
	} else if is[*types.Pointer](t) {
		for _, arg := range args {
			if isInterface(arg.typ) && len(methodNames(arg.typ)) > 0 { // as an encoder keeps its writer
				l.store(through(result, summary.Wrapped), arg.value, arg.typ, summary.Building, nil)
			}
		}
	}
	return l.taint(result, input)
}

// calledByReflection are the methods that some packages look for in any value.
var calledByReflection = map[string]string{
	"fmt": "String Error", "encoding/json": "MarshalJSON UnmarshalJSON MarshalText UnmarshalText",
	"encoding/xml": "MarshalXML UnmarshalXML", "encoding/gob": "GobEncode GobDecode MarshalBinary UnmarshalBinary",
}

// callBack calls the functions and methods among some arguments, and returns what they return.
func (l *lowerer) callBack(c invocation, args []operand, input, kept value) (returned value) {
	var calls []summary.Op
	for _, arg := range args {
		if signature, ok := core(arg.typ).(*types.Signature); ok {
			op := summary.Op{Kind: summary.CallValue, From: arg.value}
			for param := range signature.Params().Variables() {
				op.Args = append(op.Args, l.taint(l.opaque(param.Type()), input))
				l.move(op.Args[len(op.Args)-1], kept, isScalar(param.Type()))
			}
			calls = append(calls, op)
		} else if isInterface(arg.typ) && arg.value != 0 {
			for _, name := range slices.Concat(methodNames(arg.typ), strings.Fields(calledByReflection[c.callee.Pkg().Path()])) {
				calls = append(calls, summary.Op{Kind: summary.Invoke, From: arg.value, Name: summary.Symbol(name), Index: input, Manner: summary.Building})
			}
		}
	}
	if len(calls) == 0 {
		return 0
	}
	returned = l.fresh()
	defer l.under(input)()
	for _, op := range calls {
		op.Results = []value{returned}
		l.emit(op, c.at)
	}
	l.move(input, l.whole(returned, nil), true)
	return returned
}

// atomic lowers a call of package atomic as the load and the store that it is.
func (l *lowerer) atomic(c invocation, args []operand) (results []value) {
	place, name, last := through(args[0].value), c.callee.Name(), args[len(args)-1]
	if !strings.HasPrefix(name, "Store") {
		results = []value{l.load(place, c.signature.Results().At(0).Type(), c.at)}
	}
	if !strings.HasPrefix(name, "Store") && !strings.HasPrefix(name, "Swap") {
		last.value = l.taint(last.value, results[0])
	}
	if len(args) > 1 {
		l.store(place, last.value, last.typ, summary.Plainly, c.at)
		if call, ok := c.at.(*ast.CallExpr); ok && l.drains(call.Args[len(call.Args)-1], call) {
			l.markDraining(len(l.code.Ops) - 1)
		}
	}
	return results
}

// once lowers sync.Once.Do as the test of a flag that it is.
func (l *lowerer) once(once, action value, c invocation) {
	done, start := through(once, summary.OnceFlag), len(l.code.Ops)
	defer l.under(l.load(done, types.Typ[types.Bool], c.at))()
	l.code.Ops[len(l.code.Ops)-1].Index = value(start)
	l.store(done, 0, types.Typ[types.Bool], summary.Plainly, c.at)
	l.emit(summary.Op{Kind: summary.CallValue, From: action, Manner: summary.Once}, c.at)
}

func decodes(f *types.Func) bool {
	return strings.HasPrefix(f.Name(), "Decode") || strings.HasPrefix(f.Name(), "Unmarshal")
}

// changedArguments lists which of the receiver and arguments a listed function may write through.
func changedArguments(f *types.Func, count int) (changed []int) {
	row, _ := hazard.Lookup(fullName(f))
	fills := row.Acts || f.Name() == "Read" || strings.Contains(f.Name(), "Scan") || strings.Contains(f.Name(), "scan") ||
		oneOf(f.Name(), "Decode Unmarshal") || under(f.Pkg().Path(), "flag")
	params := parameters(f.Signature())
	for i := range count {
		t := params[min(i, len(params)-1)].Type()
		isSource := decodes(f) && is[*types.Slice](t)
		isWriter := isInterface(t) && slices.Contains(methodNames(t), "Write") && !strings.HasPrefix(f.Name(), "New")
		if i == changedArgument(f) || isWriter || fills && !isSource && isReference(t) {
			changed = append(changed, i)
		}
	}
	return changed
}
