package vet

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The store has 1,100 kinds of object, so that a thousand reads of it pass the limit for a library.
const storeSource = `package store

type Value struct{ N int }
type World struct{ all []*Value }
type Kind struct{ uses int }

func NewKind() *Kind { return &Kind{} }

func New() *World {
	w := &World{}
	%s
	return w
}

func (k *Kind) Get(w *World) *Value { return w.all[k.uses] }
func (k *Kind) Count()              { k.uses++ }

func (w *World) Run() {
	%s
}
`

const storeUserSource = `package game

import (
	"os"

	"store"
)

var health, counted = store.NewKind(), store.NewKind()

type world struct{ store *store.World }

//lockstep:entry
func start() *world { return &world{store.New()} }

//lockstep:entry
func step(w *world) {
	w.store.Run()
	counted.Count()
	counted.Get(w.store).N++
	if os.Getenv("CHEAT") != "" {
		health.Get(w.store).N++
	}
	%s
}
`

func vetStoreUser(t *testing.T, inLibrary, inGame string) *Report {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":         "module game\ngo 1.26\nrequire store v0.0.0\nreplace store => ./store\n",
		"game.go":        fmt.Sprintf(storeUserSource, strings.Repeat(inGame, 1000)),
		"store/go.mod":   "module store\ngo 1.26\n",
		"store/store.go": fmt.Sprintf(storeSource, strings.Repeat("w.all[0] = &Value{}\n", 1100), strings.Repeat(inLibrary, 1000)),
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	r, err := Run(t.Context(), Options{Dir: dir, Patterns: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{"os.Getenv", "counted."} {
		if !slices.ContainsFunc(r.Findings, func(f Finding) bool { return strings.Contains(f.Source, source) }) {
			t.Errorf("no finding at %s:\n%s", source, r.Text())
		}
	}
	return r
}

func TestValuesAreFollowedThroughALibraryThatIsSetAside(t *testing.T) {
	if text := vetStoreUser(t, "_ = w.all[1].N + 1\n", "").Text(); !strings.Contains(text, "store is too tangled") {
		t.Errorf("it was not set aside:\n%s", text)
	}
}

func TestALibraryIsNotSetAsideForBeingCalledOften(t *testing.T) {
	if r := vetStoreUser(t, "", "health.Get(w.store)\n"); len(r.Findings) != 2 || strings.Contains(r.Text(), "tangled") {
		t.Errorf("it was not followed:\n%s", r.Text())
	}
}
