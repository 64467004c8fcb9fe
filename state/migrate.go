package state

import (
	"cmp"
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/migrate"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Migrate is [Schema.Unmarshal] for data that another version of the game may have written. version is this build's.
//
// Fields match by name, or by a former name, and numbers widen. New fields are zero. Then, unless the data has this
// version and this layout, the hook runs on the loaded value. A stored value that has no home is an error that names it,
// unless the hook has taken or dropped it. After any error, or a panic in the hook, into is as it was,
// except for what the hook has written to or through skipped fields: those are into's own, and are never put back.
func (s *Schema[T]) Migrate(data []byte, into *T, version string, hook func(*T, *Old) error) error {
	image, err := wire.Parse(data)
	if err != nil {
		return fmt.Errorf("state: cannot load: %w", err)
	}
	if image.Version == version && s.load(image, len(data), into) == nil {
		return nil
	}
	// A new game often holds the same types in its interfaces as a saved one.
	s.saved.encode(address(into))
	if image.Version == version && s.load(image, len(data), into) == nil {
		return nil
	}
	var before Snapshot
	s.Save(into, &before)
	err = s.migrate(into, hook, func(target load.Target) (*migrate.Loader, error) { return migrate.Load(image, len(data), target) })
	if err != nil {
		before.Restore()
		return fmt.Errorf("state: cannot load %s: %w", saveOf(image.Version), err)
	}
	return nil
}

func saveOf(version string) string {
	if version == "" {
		return "a save of an unknown version"
	}
	return fmt.Sprintf("a save of version %q", version)
}

func (s *Schema[T]) migrate(into *T, hook func(*T, *Old) error, start func(load.Target) (*migrate.Loader, error)) error {
	w := s.saved.takeEncoder(address(into))
	defer s.saved.putEncoder(w)
	loader, err := start(load.Target{Compiler: s.saved.compiler, Roots: w.roots, Tables: s.saved.tables()})
	if err != nil {
		return err
	}
	if hook != nil {
		if err := callHook(hook, into, &Old{loader.Version, loader.Root()}); err != nil {
			// A request that failed gave the hook a zero, which is the likelier cause.
			return cmp.Or(loader.Err(), err)
		}
	}
	return loader.Finish()
}

// callHook turns a panic into an error, since a damaged save can hold any index.
func callHook[T any](hook func(*T, *Old) error, into *T, old *Old) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("the hook panics at %s: %v", panicLine(), value)
		}
	}()
	if err := hook(into, old); err != nil {
		return fmt.Errorf("the hook: %w", err)
	}
	return nil
}

// panicLine must be called from a deferred function.
func panicLine() string {
	counters := make([]uintptr, 32)
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		}
	}
}
