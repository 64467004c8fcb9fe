package build

import (
	"context"

	"github.com/lockstep/lockstep/internal/vet"
)

// Vet reads the game as the harness is built, together with its front end.
func (w *Workspace) Vet(ctx context.Context) (*vet.Report, error) {
	return vet.Run(ctx, vet.Options{Dir: w.dir, Patterns: []string{w.Game.Package}, Env: w.environ(), BuildFlags: w.flags, Game: w.Game.Variable})
}
