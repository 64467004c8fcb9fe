package planted

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// A kind that did not compile would only be tried at place after place.
func TestEveryKindCompilesAndHasALineToBlame(t *testing.T) {
	const source = "package game\n\ntype world struct{ heat float32 }\n\nfunc step(w *world, time, rand int) {\n\tw.heat++ // warm\n}\n"
	after := func(text string) spot { return spot{"game.go", strings.Index(source, text) + len(text)} }
	at := place{spot: after("heat++"), header: after("package game"), number: "w.heat", isFloat: true, owner: "w", fields: after("struct{")}
	g, fset := &Game{sources: map[string]string{"game.go": source}}, token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", nil)}
	for _, k := range kinds {
		typed := at
		typed.typeName = "float32"
		p, err := g.write(draft{k, typed, true, false}, draft{k, at, false, true})
		if err != nil {
			t.Fatalf("%s: %v", k.name, err)
		}
		file, err := parser.ParseFile(fset, "game.go", p.Files["game.go"], 0)
		if err == nil {
			_, err = config.Check("game", fset, []*ast.File{file}, nil)
		}
		if want := strings.Count(k.decls+k.field+k.code, "//!"); err != nil || want == 0 || len(p.Faults[0].Lines) != want || len(p.Faults[1].Lines) != want {
			t.Errorf("%s: %v, with faults %v in:\n%s", k.name, err, p.Faults, p.Files["game.go"])
		}
	}
}
