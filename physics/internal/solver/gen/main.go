// Command gen translates the solver's kernel.go to AVX2 assembly.
//
// It runs each kernel symbolically, with every float32 standing for a vector of lanes, and writes down the
// operations in order. It never reorders or fuses arithmetic, so the assembly gives the bits that the Go gives.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"strings"
)

const output = "kernel_amd64.s"

const header = `// Code generated from kernel.go by physics/internal/solver/gen. DO NOT EDIT.

//go:build !purego

#include "go_asm.h"
#include "textflag.h"
`

// A kernel keeps its batch in DI, the frame in SI, the frame's slices in R8 and R9, and a count in CX.
const kernelTemplate = `
// func %[1]sAVX2(batches []batch, f *frame, twoPoints bool)
TEXT ·%[1]sAVX2(SB), 0, $%[2]d-33
	MOVQ batches_base+0(FP), DI
	MOVQ batches_len+8(FP), CX
	MOVQ f+24(FP), SI
	MOVQ frame_velocities(SI), R8
	MOVQ frame_shifts(SI), R9
	CMPB twoPoints+32(FP), $0
	JNE two
%[3]s%[4]s`

const loopTemplate = `
%[1]s:
%[2]s	ADDQ $batch__size, DI
	DECQ CX
	JNZ %[1]s
	VZEROUPPER
	RET
`

func main() {
	text, err := generate(".")
	if err == nil {
		err = os.WriteFile(output, []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate(dir string) (string, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, filepath.Join(dir, "kernel.go"), nil, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	funcs := map[string]*ast.FuncDecl{}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			funcs[f.Name.Name] = f
		}
	}
	var text strings.Builder
	text.WriteString(header)
	for _, name := range []string{"prepare", "warmStart", "push", "relax"} {
		loop := func(label string, twoPoints bool) (string, int) {
			t := translator{files: files, funcs: funcs}
			t.call(funcs[name], []value{place{"DI", "batch", ""}, lane{}, place{"SI", "frame", ""}, twoPoints})
			body, stack := t.code.assemble()
			return fmt.Sprintf(loopTemplate, label, body), stack
		}
		one, stackOne := loop("one", false)
		two, stackTwo := loop("two", true)
		fmt.Fprintf(&text, kernelTemplate, name, max(stackOne, stackTwo), one, two)
	}
	return text.String(), nil
}
