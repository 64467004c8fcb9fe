package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	inspector "github.com/lockstep/lockstep/cmd/lockstep/internal/inspect"
)

type inspectFlags struct {
	gameFlags
	matchFlags
	target string
	port   int
	open   bool
}

func (a *app) inspectCommand() *cobra.Command {
	var f inspectFlags
	cmd := &cobra.Command{
		Use:   "inspect PKG [FILE [OTHER]]",
		Short: "Step through a match in the browser, and see which line wrote each value",
		Long: `Inspect serves a page that goes back and forth in a match, until it is interrupted. FILE is a replay, a crash file or a
desync file, and without one, bots play. With OTHER, or with --on, two runs are shown side by side.

When a source file is saved, the game is built again, and the page shows what the edit changed.`,
		Example: "  lockstep inspect ./game\n  lockstep inspect ./game match.desync --open\n  lockstep inspect ./game match.replay --on arm64",
		Args:    arguments(1, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, name := range []string{"ticks", "seed", "players", "level"} {
				if len(args) > 1 && cmd.Flags().Changed(name) {
					return fmt.Errorf("--%s cannot be used with a replay, which has its own setup and inputs", name)
				}
			}
			if len(args) == 3 && f.target != "" {
				return errors.New("only two runs can be compared; leave out OTHER or --on")
			}
			return a.serveInspector(cmd.Context(), args[0], args[1:], &f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.matchFlags.add(flags)
	flags.StringVar(&f.target, "on", "", "compare with the same match on this `target`, such as arm64")
	flags.IntVar(&f.port, "port", 0, "the `port` to listen on, on 127.0.0.1 (default: a free one)")
	flags.BoolVar(&f.open, "open", false, "open the page in the default browser")
	f.gameFlags.add(flags)
	return cmd
}

func (a *app) serveInspector(ctx context.Context, pkg string, files []string, f *inspectFlags) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(f.port)))
	if err != nil {
		return fmt.Errorf("%w; choose another --port, or leave it out", err)
	}
	defer listener.Close() //nolint:errcheck // the server may have closed it
	scratch, err := os.MkdirTemp("", "lockstep-inspect-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a leftover in the temporary directory harms nothing
	subject := &inspected{app: a, pkg: pkg, flags: f, scratch: scratch}
	defer subject.close()
	config, err := subject.prepare(files)
	if err != nil {
		return err
	}
	session, err := inspector.Start(ctx, config)
	if err != nil {
		return err
	}
	defer session.Close()

	gate := inspector.Gate{Port: listener.Addr().(*net.TCPAddr).Port, Token: rand.Text(), Next: session.Handler()}
	if err := a.announce(gate.Address(), f.open); err != nil {
		return err
	}
	server := &http.Server{Handler: gate, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // nothing is lost with a page's connections
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil // an interrupt is how it ends
}

func (a *app) announce(address string, open bool) error {
	a.progress.clear()
	if open {
		opener := map[string][]string{"darwin": {"open"}, "windows": {"rundll32", "url.dll,FileProtocolHandler"}}[runtime.GOOS]
		if opener == nil {
			opener = []string{"xdg-open"}
		}
		go func() {
			if err := exec.Command(opener[0], append(opener[1:], address)...).Run(); err != nil {
				fmt.Fprintln(a.stderr, "warning: no browser could be opened:", err)
			}
		}()
	}
	if a.json {
		return a.writeJSON(struct {
			OK  bool   `json:"ok"`
			URL string `json:"url"`
		}{true, address})
	}
	_, err := fmt.Fprintf(a.stdout, "Open %s\nSave a source file to see what it changes. Press Ctrl-C to stop.\n", address)
	return err
}
