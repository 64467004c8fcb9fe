// Package usage makes the help of both commands read like that of other Go tools.
package usage

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// bare hides a value's IsBoolFlag method, for which pflag prints "[=true|false]". Parsing does not depend on it.
type bare struct{ pflag.Value }

// Simplify has the help of a command, and of all below it, show each boolean flag by its name alone.
func Simplify(root *cobra.Command) {
	show := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		for _, flags := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
			flags.VisitAll(func(f *pflag.Flag) {
				if f.Value.Type() == "bool" {
					f.Value = bare{f.Value}
				}
			})
		}
		return show(cmd)
	})
}
