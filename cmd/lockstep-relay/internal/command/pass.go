package command

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/internal/relay/pass"
)

func passCommand() *cobra.Command {
	var claims pass.Claims
	var file string
	var life time.Duration
	cmd := &cobra.Command{
		Use:   "pass --pass-keys FILE",
		Short: "Sign a pass, as a login service would",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if file == "" || life <= 0 {
				return errors.New("a pass needs --pass-keys, and a --for that is more than 0")
			}
			keys, err := pass.ReadKeys(file)
			if err != nil {
				return err
			}
			claims.Expires = float64(time.Now().Add(life).Unix())
			token, err := keys.Sign(claims)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), token)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&file, "pass-keys", "", "the `file` whose first key signs")
	flags.StringVar(&claims.Subject, "subject", "", "the player's `id`, which is stored with their replays")
	flags.StringVar(&claims.Game, "game", "", "the only game that the pass is good for, by its `name`")
	flags.StringVar(&claims.Room, "room", "", "the only room, by its `code`")
	flags.DurationVar(&life, "for", time.Hour, "how long it is good")
	return cmd
}
