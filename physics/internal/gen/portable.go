package main

import (
	"fmt"
	"math"
	"strings"
)

var goFormats = map[opcode]string{
	negate: "-%s", add: "%s + %s", subtract: "%s - %s", multiply: "float32(%s * %s)", divide: "float32(%s / %s)",
	sqrt: "sqrt(%s)", greater: "greater(%s, %s)", lesser: "lesser(%s, %s)", ifPositive: "ifPositive(%s, %s, %s)",
}

// portable writes the program as Go for lane i of batch c. The compiler would not inline this much by itself.
func (p program) portable() string {
	var text strings.Builder
	for i, used := range p.used() {
		if !used {
			continue
		}
		o, name := p[i], fmt.Sprint("n", i)
		var in []any
		for _, n := range o.inputs[:o.arity] {
			in = append(in, fmt.Sprint("n", n))
		}
		pointer := fmt.Sprintf("&%s[%s[i]]", strings.TrimPrefix(o.at.slice.path, "f."), o.at.indices.path)
		switch o.opcode {
		case store:
			fmt.Fprintf(&text, "%s[i] = %s\n", o.at.slice.path, in[0])
		case scatter:
			fmt.Fprintf(&text, "%s := %s\n%[1]s.X, %[1]s.Y, %[1]s.Angle = %[3]s, %s, %s\n", name, pointer, in[0], in[1], in[2])
		case gather:
			fmt.Fprintf(&text, "%s := %s\n", name, pointer)
		case component:
			fmt.Fprintf(&text, "%s := %s.%s\n", name, in[0], components[o.bits])
		case load:
			fmt.Fprintf(&text, "%s := %s[i]\n", name, o.at.slice.path)
		case broadcast:
			fmt.Fprintf(&text, "%s := %s\n", name, o.at.slice.path)
		case constant:
			fmt.Fprintf(&text, "%s := %s\n", name, literal(o.bits))
		default:
			fmt.Fprintf(&text, "%s := %s\n", name, fmt.Sprintf(goFormats[o.opcode], in...))
		}
	}
	return text.String()
}

func literal(bits uint32) string {
	if bits == 1<<31 {
		return "math.Float32frombits(1 << 31)" // no constant is minus zero
	}
	return fmt.Sprintf("float32(%v)", math.Float32frombits(bits))
}
