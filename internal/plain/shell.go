package plain

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// Command writes words so that this system's shell reads each as one, and runs none of them.
func Command(words ...string) string {
	quote := quoteForUnix
	if runtime.GOOS == "windows" {
		quote = quoteForWindows
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

var (
	bareOnUnix    = regexp.MustCompile(`^[\w./,:@+=-]+$`)
	bareOnWindows = regexp.MustCompile(`^[\w./\\:+=-]+$`)
	beforeQuote   = regexp.MustCompile(`(\\*)("|$)`)
)

func quoteForUnix(word string) string {
	if bareOnUnix.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// quoteForWindows uses double quotes, which cmd and PowerShell both take, unless PowerShell would act on what is in them.
func quoteForWindows(word string) string {
	switch {
	case bareOnWindows.MatchString(word):
		return word
	case strings.ContainsAny(word, "$`"):
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return `"` + beforeQuote.ReplaceAllString(word, "$1$1$2$2") + `"`
}

// Arguments takes off the single quotes that Windows's cmd leaves on a program's arguments, and joins the words between them.
func Arguments(args []string) []string {
	if runtime.GOOS != "windows" {
		return args
	}
	return unquote(args)
}

var opensQuote = regexp.MustCompile(`^(--[\w-]+=)?'(.*)$`)

func unquote(args []string) []string {
	words := []string{}
	for i := 0; i < len(args); i++ {
		word := args[i]
		if open := opensQuote.FindStringSubmatch(word); open != nil && !exists(word) {
			text, last := open[2], i
			for !strings.HasSuffix(text, "'") && last+1 < len(args) {
				last++
				text += " " + args[last]
			}
			if inside, closed := strings.CutSuffix(text, "'"); closed {
				word, i = open[1]+inside, last
			}
		}
		words = append(words, word)
	}
	return words
}

// Files expands * and ? in names of files, which Windows's shells leave to the program.
// A name that exists, or that matches nothing, stays as it is.
func Files(names []string) (files []string) {
	for _, name := range names {
		if strings.ContainsAny(name, "*?") && !exists(name) {
			if matches, _ := filepath.Glob(strings.ReplaceAll(name, "[", "[[]")); len(matches) > 0 { // a bad pattern matches nothing
				files = append(files, matches...)
				continue
			}
		}
		files = append(files, name)
	}
	return files
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
