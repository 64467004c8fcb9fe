package replay

import (
	"encoding/binary"
	"math"

	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// nameTable writes each name once in a chunk, and as a number after that.
type nameTable struct {
	numbers map[string]int
	names   []string
}

func (t *nameTable) append(b []byte, name string) []byte {
	if number, known := t.numbers[name]; known {
		return binary.AppendUvarint(b, uint64(number))
	}
	if t.numbers == nil {
		t.numbers = map[string]int{}
	}
	t.numbers[name] = len(t.numbers) + 1
	return chunk.AppendText(append(b, 0), clip(name))
}

func (t *nameTable) read(f *chunk.Fields) string {
	number := f.Uvarint()
	if number == 0 {
		t.names = append(t.names, f.Text(maxTextSize))
		number = uint64(len(t.names))
	}
	if f.Require(number <= uint64(len(t.names)), "a name refers to one that never came"); f.Err() != nil {
		return ""
	}
	return t.names[number-1]
}

func (t *nameTable) appendStack(b []byte, stack []probe.Call) []byte {
	b = binary.AppendUvarint(b, uint64(len(stack)))
	for _, call := range stack {
		b = binary.AppendUvarint(t.append(t.append(b, call.Function), call.File), uint64(call.Line))
	}
	return b
}

func (t *nameTable) readStack(f *chunk.Fields) (stack []probe.Call) {
	for range f.Count("calls in a stack", maxCalls) {
		stack = append(stack, probe.Call{Function: t.read(f), File: t.read(f), Line: int(f.Count("lines in a file", math.MaxInt32))})
	}
	return stack
}

func clip(text string) string { return text[:min(len(text), maxTextSize)] }
