package planted

import (
	"fmt"
	"go/format"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

type insert struct {
	spot
	text string
}

func (g *Game) endOf(file string) spot { return spot{file, len(g.sources[file])} }

// apply returns the files that the inserts change.
func (g *Game) apply(inserts []insert) map[string]string {
	files := map[string]string{}
	slices.SortStableFunc(inserts, func(a, b insert) int { return b.offset - a.offset })
	for _, in := range inserts {
		text, changed := files[in.file]
		if !changed {
			text = g.sources[in.file]
		}
		files[in.file] = text[:in.offset] + in.text + text[in.offset:]
	}
	return files
}

// A draft is a fault that has yet to be tried.
type draft struct {
	kind
	place
	inHelper bool // the noise comes from a function of its own
	byBranch bool // it decides a branch, and is not added to the number
}

func marker(fault int) string { return fmt.Sprintf("// planted fault %d", fault+1) }

// inserts writes the draft as the nth fault of a game.
func (d draft) inserts(n int, end spot) []insert {
	prefix := fmt.Sprint("planted", n+1)
	words := strings.NewReplacer("@", prefix, "$x", d.number, "$owner", d.owner, "//!", marker(n))
	var imports []string
	code, decls := d.code, d.decls
	if d.inHelper && !strings.Contains(code, "$") {
		code, decls = "\nnoise = @noise()", decls+"\n\nfunc @noise() (noise int) {"+code+"\nreturn noise\n}"
	}
	// The file may have its own use for a package's name.
	for imported := range strings.FieldsSeq(d.imports) {
		name := path.Base(imported)
		use := regexp.MustCompile(`(^|[^@\w])` + name + `\.`)
		code, decls = use.ReplaceAllString(code, "${1}@"+name+"."), use.ReplaceAllString(decls, "${1}@"+name+".")
		imports = append(imports, fmt.Sprintf("; import @%s %q", name, imported))
	}
	list := []insert{
		{d.header, words.Replace(strings.Join(imports, ""))},
		{d.spot, words.Replace("\n{\nnoise := 0" + code + "\n" + d.effect() + "\n}")},
		{end, words.Replace(decls + "\n")},
	}
	if d.field != "" {
		list = append(list, insert{d.fields, words.Replace("\n" + d.field + "\n")})
	}
	return list
}

// effect changes the number a little, since a large change tends to crash a game. Steady noise has only one
// chance to differ between two runs, so more of it is kept.
func (d draft) effect() string {
	amount := "1 + uint(noise)%3"
	if d.steady {
		amount = "1 + uint(noise)%61"
	}
	switch {
	case d.typeName == "" && d.steady:
		return "for i := uint(0); i < " + amount + "; i++ {\n$x++\n}"
	case d.typeName == "" || d.byBranch && !d.steady:
		return "if noise%2 == 1 {\n$x++\n}"
	case d.isFloat:
		return "$x += " + d.typeName + "(" + d.typeName + "(" + amount + ") / 64)" // converted again, or it could be fused
	}
	return "$x += " + d.typeName + "(" + amount + ")"
}

// write puts the drafts into the source, and finds the lines on which they land.
func (g *Game) write(drafts ...draft) (Planting, error) {
	var inserts []insert
	var p Planting
	for n, d := range drafts {
		inserts = append(inserts, d.inserts(n, g.endOf(d.file))...)
		p.Faults = append(p.Faults, Fault{Kind: d.name})
		if d.on != "" {
			p.Flags = append(p.Flags, "--on", d.on)
		}
	}
	p.Files = g.apply(inserts)
	for _, file := range slices.Sorted(maps.Keys(p.Files)) {
		source, err := format.Source([]byte(p.Files[file]))
		if err != nil {
			return p, fmt.Errorf("%s: %w", file, err)
		}
		p.Files[file] = string(source)
		for i, line := range strings.Split(string(source), "\n") {
			for n := range p.Faults {
				if strings.HasSuffix(line, marker(n)) {
					p.Faults[n].Lines = append(p.Faults[n].Lines, Line{file, i + 1})
				}
			}
		}
	}
	return p, nil
}
