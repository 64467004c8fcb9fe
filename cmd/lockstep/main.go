// Command lockstep finds out whether a Go game is deterministic, and where it is not.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/cli"
)

func main() {
	cli.ServeGoVet(os.Args[1:])
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}
