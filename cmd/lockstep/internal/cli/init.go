package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/scaffold"
)

func (a *app) initCommand() *cobra.Command {
	var options scaffold.Options
	cmd := &cobra.Command{
		Use:   "init PKG",
		Short: "Write a Game, an input struct and a test for an existing Ebitengine game",
		Long: `Init finds the Ebitengine game in the package PKG, and lists what its Update reads from outside.
It writes a lockstep.Game, an input struct, a main loop and a test in new files,
and says what is left to do by hand. It does not run the game, and changes no file that exists.`,
		Example: "  lockstep init .\n  lockstep init ./game --type World",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Package, options.Tags = args[0], withOwnTags(cmd.Context(), options.Tags)
			a.progress.show("reading %s", args[0])
			r, err := scaffold.Run(cmd.Context(), options)
			if a.progress.clear(); err != nil {
				return err
			}
			if a.json {
				return a.writeJSON(r)
			}
			_, err = fmt.Fprintf(a.stdout, "%s\nTo see how far you are: %s\n", r.Text(), commandLine(cmd, "check", []string{r.Package}, []string{"type"}))
			return err
		},
	}
	cmd.Flags().StringVar(&options.Type, "type", "", "the `name` of the game's type, if several could be it")
	cmd.Flags().StringVar(&options.Tags, "tags", "", "build `tags`, as for go build")
	return cmd
}
