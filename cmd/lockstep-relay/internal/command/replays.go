package command

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/replay"
)

// onStore makes a subcommand that connects to NATS before it runs.
func onStore(use, short string, args cobra.PositionalArgs, run func(*cobra.Command, *store.Store, []string) error) *cobra.Command {
	config := store.Config{Log: slog.New(slog.DiscardHandler)}
	cmd := &cobra.Command{
		Use: use, Short: short, Args: args,
		RunE: func(cmd *cobra.Command, args []string) error {
			if config.URL == "" {
				return errors.New("say where NATS is with --nats; a relay that embeds it prints the address if it has --nats-listen")
			}
			s, err := store.Open(cmd.Context(), config, nil)
			if err != nil {
				return err
			}
			defer s.Close()
			return run(cmd, s, args)
		},
	}
	store.AddFlags(cmd.Flags(), &config, "the `URL` of the relays' NATS")
	return cmd
}

func submitCommand() *cobra.Command {
	var subject string
	cmd := onStore("submit FILE...", "Store replays, and queue them to be verified", cobra.MinimumNArgs(1), func(cmd *cobra.Command, s *store.Store, paths []string) (failed error) {
		for _, path := range plain.Files(paths) {
			e, err := describe(path, subject)
			if err == nil {
				err = s.PutFile(cmd.Context(), e, path)
			}
			if err != nil {
				failed = errors.Join(failed, fmt.Errorf("%s was not submitted: %w", path, err))
			} else if err := printJSON(cmd, map[string]string{"id": e.ID, "file": path}); err != nil {
				return err
			}
		}
		return failed
	})
	cmd.Flags().StringVar(&subject, "subject", "", "the `id` of the player who sent them, which the verdicts repeat")
	return cmd
}

// maxSubmitted is several times the largest replay that a relay makes by default.
const maxSubmitted = 64 << 20

func describe(path, subject string) (e store.Entry, err error) {
	file, err := os.Open(path)
	if err != nil {
		return e, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	info, err := file.Stat()
	if err != nil {
		return e, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSubmitted {
		return e, fmt.Errorf("it must be a file of at most %d MiB; check a larger one with lockstep verify", maxSubmitted>>20)
	}
	opened, err := replay.NewFile(file, info.Size())
	if err != nil {
		return e, err
	}
	if e = (store.Entry{Game: opened.Game, Version: opened.Version}); subject != "" {
		e.Players = []store.Player{{Subject: subject, Slots: lockstep.Slots(1)<<opened.Setup.Players - 1}}
	}
	e.ID, err = store.ContentID(file)
	return e, err
}

func listCommand() *cobra.Command {
	return onStore("list", "List the stored replays and desync files, as lines of JSON", cobra.NoArgs, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		files, err := s.Files(cmd.Context())
		for _, file := range files {
			err = cmp.Or(err, printJSON(cmd, file))
		}
		return err
	})
}

func fetchCommand() *cobra.Command {
	return onStore("fetch ID...", "Save stored files here, each as ID.replay", cobra.MinimumNArgs(1), func(cmd *cobra.Command, s *store.Store, ids []string) error {
		return forEachID(ids, func(id string) error {
			partial := id + ".part" // so that a failure leaves an earlier copy as it was
			if err := s.GetFile(cmd.Context(), id, partial); err != nil {
				_ = os.Remove(partial) // it may not exist
				return err
			}
			return os.Rename(partial, id+".replay")
		})
	})
}

func retryCommand() *cobra.Command {
	return onStore("retry ID...", "Queue replays that were set aside once more", cobra.MinimumNArgs(1), func(cmd *cobra.Command, s *store.Store, ids []string) error {
		return forEachID(ids, func(id string) error { return s.Retry(cmd.Context(), id) })
	})
}

func forEachID(ids []string, do func(id string) error) (failed error) {
	for _, id := range ids {
		if err := store.CheckID(id); err != nil {
			failed = errors.Join(failed, err)
		} else if err := do(id); err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", id, err))
		}
	}
	return failed
}

func verdictsCommand() *cobra.Command {
	var follow bool
	cmd := onStore("verdicts", "List the workers' verdicts, as lines of JSON", cobra.NoArgs, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		err := s.Verdicts(cmd.Context(), follow, func(v store.Verdict) error { return printJSON(cmd, v) })
		if follow && cmd.Context().Err() != nil {
			return nil //nolint:nilerr // a signal is how following ends
		}
		return err
	})
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on with new ones")
	return cmd
}
