package scaffold

import (
	"fmt"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/internal/vet"
)

// Result is what was found and written. Its JSON is the command's --json output.
type Result struct {
	OK      bool     `json:"ok"`
	Package string   `json:"package"` // where the files are, as an argument for the other commands
	Type    string   `json:"type"`
	Update  string   `json:"update"` // its file and line
	Files   []string `json:"files"`
	Reads   []Read   `json:"reads"`
	Unseen  []string `json:"unseen"`
	ToDo    []string `json:"todo"`
}

func (d *draft) result(files map[string][]byte, reads []Read, found *vet.Report) *Result {
	g := d.game
	r := &Result{OK: true, Package: report.ShortPath(g.pkg.Dir), Type: g.String(), Update: d.place(g.update.Pos()), Reads: reads, Unseen: []string{}}
	if filepath.IsAbs(r.Package) {
		r.Package = g.pkg.PkgPath
	} else if r.Package != "." {
		r.Package = "./" + r.Package
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		r.Files = append(r.Files, report.ShortPath(path))
	}
	for i, f := range found.Findings {
		if text, isNew := files[f.File]; isNew && !d.HasLibrary { // vet read a shorter file
			reads[i].Line = 1 + slices.IndexFunc(strings.Split(string(text), "\n"), func(line string) bool { return strings.TrimSpace(line) == f.Source })
		}
		reads[i].File = report.ShortPath(f.File)
	}
	for _, skip := range found.Skipped {
		r.Unseen = append(r.Unseen, skip.Why)
	}
	for _, unseen := range found.Unseen {
		r.Unseen = append(r.Unseen, unseen.Path+": "+unseen.Why)
	}
	r.ToDo = d.toDo(reads)
	return r
}

func (d *draft) place(pos token.Pos) string {
	at := d.game.pkg.Fset.Position(pos)
	return fmt.Sprintf("%s:%d", report.ShortPath(at.Filename), at.Line)
}

// Text writes the result for people.
func (r *Result) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "The game is %s, and its Update is at %s.\n\n", r.Type, r.Update)
	for _, file := range r.Files {
		fmt.Fprintf(&b, "wrote %s\n", file)
	}
	if len(r.Reads) == 0 {
		b.WriteString("\nNothing from outside was seen to reach its state.\n")
	}
	var causes []hazard.Cause
	for _, read := range r.Reads {
		if !slices.Contains(causes, read.Cause) {
			causes = append(causes, read.Cause)
			r.writeCause(&b, read.Cause)
		}
	}
	for _, unseen := range r.Unseen {
		fmt.Fprintf(&b, "\nunseen: %s\n", unseen)
	}
	b.WriteString("\nLeft to do by hand:\n")
	for i, step := range r.ToDo {
		fmt.Fprintf(&b, "  %d. %s\n", i+1, step)
	}
	return plain.Lines(b.String())
}

// shownOfCause keeps a game's hundreds of products from burying the rest. Reads of devices are all shown.
const shownOfCause = 5

func (r *Result) writeCause(b *strings.Builder, cause hazard.Cause) {
	reads := slices.DeleteFunc(slices.Clone(r.Reads), func(read Read) bool { return read.Cause != cause })
	reads = slices.Compact(reads) // one line can hold several products
	fmt.Fprintf(b, "\n%s, in %s:\n", cause, report.Count(len(reads), "place"))
	var advice []string
	for i, read := range reads {
		if i == shownOfCause && cause != hazard.Environment {
			fmt.Fprintf(b, "  and %d more, which lockstep vet lists\n", len(reads)-i)
			break
		}
		text, cure := read.Message, read.Advice
		switch {
		case read.Input != "":
			text, cure = read.Call+" becomes "+read.Input, ""
		case read.Call != "":
			text, cure = read.Call+" has no field yet", "Add what is missing to Input, and fill it in Poll."
		case read.Fixable:
			text, cure = text+" (fixable)", "lockstep vet --fix mends those that are fixable."
		}
		if read.Via != "" {
			text += " (reached from " + read.Via + ")"
		}
		fmt.Fprintf(b, "  %s:%d: %s\n", read.File, read.Line, text)
		if cure != "" && !slices.Contains(advice, cure) {
			advice = append(advice, cure)
		}
	}
	for _, cure := range advice {
		fmt.Fprintf(b, "  %s\n", cure)
	}
}
