package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep/internal/plain"
)

// hint writes a run of this command for the user to paste.
func hint(args ...string) string {
	// The go command runs a module's tool from its build cache, where the shell will not find it.
	dir, name := filepath.Split(strings.TrimSuffix(os.Args[0], ".exe"))
	if _, err := exec.LookPath("lockstep"); err != nil && name == "lockstep" && strings.Contains(dir, "go-build") {
		return "go tool lockstep " + plain.Command(args...)
	}
	return "lockstep " + plain.Command(args...)
}

// commandLine is a hint with the flags that the user gave, apart from some, and then more.
func commandLine(cmd *cobra.Command, name string, args, without []string, more ...string) string {
	words := append([]string{name}, args...)
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch {
			case f.Name == "json" || f.Name == "format" || slices.Contains(without, f.Name):
			case f.Value.Type() != "bool":
				words = append(words, "--"+f.Name, value)
			case value == "true":
				words = append(words, "--"+f.Name)
			}
		}
	})
	return hint(append(words, more...)...)
}
