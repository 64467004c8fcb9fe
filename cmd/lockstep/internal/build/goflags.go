package build

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// goFlags are those of the user's GOFLAGS that a flag of the harness's build would replace.
type goFlags struct {
	tags   []string
	pgo    string
	ld, gc []packageFlags
	rest   []string
}

// packageFlags is one use of -ldflags or -gcflags. For each package, the last use that matches it counts.
type packageFlags struct {
	pattern string // empty for the package that is being built
	words   []string
	matches []string // the import paths, unless the pattern is empty or "all"
}

func (f packageFlags) covers(pkg string, isMain bool) bool {
	return f.pattern == "all" || f.pattern == "" && isMain || slices.Contains(f.matches, pkg)
}

func (f packageFlags) gcflags(more ...string) string {
	if f.pattern == "" {
		return "-gcflags=" + joinWords(slices.Concat(f.words, more))
	}
	return "-gcflags=" + f.pattern + "=" + joinWords(slices.Concat(f.words, more))
}

// parseGoFlags takes a value that the go command has accepted.
func parseGoFlags(text string) (f goFlags) {
	for _, word := range splitWords(text) {
		switch name, value, _ := strings.Cut(strings.TrimLeft(word, "-"), "="); name {
		case "tags":
			f.tags = splitTags(value)
		case "pgo":
			f.pgo = value
		case "ldflags":
			f.ld = append(f.ld, parsePackageFlags(value))
		case "gcflags":
			f.gc = append(f.gc, parsePackageFlags(value))
		default:
			f.rest = append(f.rest, word)
		}
	}
	return f
}

func parsePackageFlags(value string) (f packageFlags) {
	if value = strings.TrimSpace(value); !strings.HasPrefix(value, "-") {
		f.pattern, value, _ = strings.Cut(value, "=")
	}
	return packageFlags{pattern: strings.TrimSpace(f.pattern), words: splitWords(value)}
}

func splitTags(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// splitWords splits as the go command does: quotes count only around a whole word, and nothing is escaped.
func splitWords(text string) (words []string) {
	const space = " \t\r\n"
	for text = strings.TrimLeft(text, space); text != ""; text = strings.TrimLeft(text, space) {
		var word string
		if quote := text[:1]; quote == `"` || quote == "'" {
			word, text, _ = strings.Cut(text[1:], quote)
		} else if end := strings.IndexAny(text, space); end >= 0 {
			word, text = text[:end], text[end:]
		} else {
			word, text = text, ""
		}
		words = append(words, word)
	}
	return words
}

func joinWords(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		switch {
		case word != "" && !strings.ContainsAny(word, " \t\r\n") && word[0] != '"' && word[0] != '\'':
		case strings.Contains(word, "'"):
			quoted[i] = `"` + word + `"`
		default:
			quoted[i] = "'" + word + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// MergeTags returns a comma-separated list of the tags in a value of GOFLAGS, and of more.
func MergeTags(goflags, more string) string {
	return strings.Join(append(parseGoFlags(goflags).tags, splitTags(more)...), ",")
}

// takeGoFlags moves the flags that have to be merged out of GOFLAGS.
func (w *Workspace) takeGoFlags() {
	w.user = parseGoFlags(w.Host.Flags)
	// An empty GOFLAGS would bring back what go env -w has stored.
	w.env = append(w.env, "GOFLAGS="+joinWords(append(w.user.rest, "-buildvcs=false")))
	if tags := MergeTags(w.Host.Flags, w.options.Tags); tags != "" {
		w.flags = append(w.flags, "-tags="+tags)
	}
}

// matchPatterns finds the packages that each use of -ldflags and -gcflags is for.
func (w *Workspace) matchPatterns(ctx context.Context) error {
	for _, uses := range [][]packageFlags{w.user.ld, w.user.gc} {
		for i := range uses {
			f := &uses[i]
			if f.pattern == "" || f.pattern == "all" {
				continue
			}
			if first, _, _ := strings.Cut(f.pattern, "/"); first == "." || first == ".." {
				f.pattern = w.fromGameDir(f.pattern)
			}
			out, err := w.run(ctx, nil, "go", slices.Concat([]string{"list", "-e", "-find"}, w.flags, []string{f.pattern})...)
			if err != nil {
				return fmt.Errorf("cannot tell which packages %q in GOFLAGS means; give an import path there:\n%w", f.pattern, err)
			}
			f.matches = strings.Fields(string(out))
		}
	}
	return nil
}

// fromGameDir rewrites a pattern that is relative to the working directory, since the go command runs in the game's.
func (w *Workspace) fromGameDir(pattern string) string {
	dir, _ := os.Getwd() // it has been read before
	if w.options.moved != nil {
		dir = w.options.moved.apply(dir)
	}
	rel, err := filepath.Rel(w.dir, filepath.Join(dir, pattern))
	if rel = filepath.ToSlash(rel); err != nil {
		return pattern
	} else if rel == "." || rel == ".." || strings.HasPrefix(rel, "../") {
		return rel
	}
	return "./" + rel
}

// linkerWords returns the user's linker flags for the program that ships.
func (w *Workspace) linkerWords() (words []string) {
	for _, f := range w.user.ld {
		if f.covers(w.Game.Package, true) || slices.ContainsFunc(w.mains, func(main string) bool { return f.covers(main, true) }) {
			words = f.words
		}
	}
	return words
}

// warnOfLostStamps notes each -X that is for a main package which the harness does not link.
func (w *Workspace) warnOfLostStamps() {
	words := w.linkerWords()
	for i, word := range words {
		name, value, inline := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !inline && i+1 < len(words) {
			value = words[i+1]
		}
		if variable, _, _ := strings.Cut(value, "="); name == "X" && strings.HasPrefix(variable, "main.") && w.Game.PackageName != "main" {
			w.Warnings = append(w.Warnings, fmt.Sprintf("-X %s in GOFLAGS has no effect here, because the main package is not linked; "+
				"if the game's Version or rules use it, declare it in %s and stamp it there", variable, w.Game.Package))
		}
	}
}

// toolFlags returns the flags for the compiler and the linker: the user's, with the variant's added.
func (w *Workspace) toolFlags(v Variant) []string {
	link := slices.Concat(w.linkerWords(), []string{"-w"})
	if slices.Contains(v.Env, "CGO_ENABLED=0") {
		link = append(link, "-linkmode=internal") // there is no C linker for another CPU
	}
	if v.Loader != "" {
		link = append(link, "-I", v.Loader)
	}
	flags := []string{"-ldflags=" + joinWords(link), "-pgo=" + cmp.Or(w.profile, "off")}
	var unfused []string
	if v.NoFMA {
		flags, unfused = append(flags, NoFMAFlag), []string{noFMA}
	}
	for _, f := range w.user.gc {
		flags = append(flags, f.gcflags(unfused...))
	}
	own := map[string][]string{}
	for _, pkg := range v.Hasty {
		own[pkg] = []string{"-l", "-dwarf=false"}
	}
	for _, f := range v.Fusion.flags() {
		if !v.NoFMA {
			own[f.pattern] = append(own[f.pattern], f.words...)
		}
	}
	for _, pkg := range slices.Sorted(maps.Keys(own)) {
		merged := packageFlags{pattern: pkg}
		for _, f := range w.user.gc {
			if f.covers(pkg, pkg == w.Game.Package && w.Game.PackageName == "main") {
				merged.words = f.words
			}
		}
		flags = append(flags, merged.gcflags(append(own[pkg], unfused...)...))
	}
	return flags
}
