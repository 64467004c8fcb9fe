package build

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const profileName = "default.pgo"

// readShippedBuild finds how the program that ships is built, beyond its tags.
func (w *Workspace) readShippedBuild(ctx context.Context) error {
	if err := w.matchPatterns(ctx); err != nil {
		return err
	}
	profiles := w.moduleProfiles()
	var mains []listed
	// Listing the whole module takes a moment, so it is done only if the answer matters.
	if len(profiles) > 0 || slices.ContainsFunc(w.user.ld, func(f packageFlags) bool { return f.matches != nil }) {
		// With profiles on, the go command gives each program's dependencies names of their own.
		all, err := w.list(ctx, nil, "-e", "-pgo=off", "-json=ImportPath,Dir,Name,Deps", w.module.path+"/...")
		if err != nil {
			return err
		}
		mains = slices.DeleteFunc(all, func(p listed) bool { return p.Name != "main" || !slices.Contains(p.Deps, w.Game.Package) })
	}
	if w.Game.PackageName == "main" {
		mains = []listed{{ImportPath: w.Game.Package, Dir: w.Game.Dir}}
	}
	var shipped []string
	for _, main := range mains {
		w.mains = append(w.mains, main.ImportPath)
		if profile := filepath.Join(main.Dir, profileName); isFile(profile) {
			shipped = append(shipped, profile)
		}
	}
	w.warnOfLostStamps()
	return w.chooseProfile(shipped)
}

// moduleProfiles lists the default profiles in the directories that may hold the module's packages.
func (w *Workspace) moduleProfiles() (profiles []string) {
	// A directory that cannot be read holds no package that builds.
	_ = fs.WalkDir(os.DirFS(w.module.dir), ".", func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case path == "." || entry == nil:
		case entry.IsDir() && (strings.ContainsAny(entry.Name()[:1], "._") || slices.Contains([]string{"testdata", "vendor"}, entry.Name())):
			return fs.SkipDir
		case entry.Name() == profileName:
			profiles = append(profiles, path)
		}
		return nil
	})
	return profiles
}

// chooseProfile matters because a profile decides what is inlined, and so which products are fused.
func (w *Workspace) chooseProfile(shipped []string) (err error) {
	switch {
	case w.user.pgo == "off":
	case w.user.pgo != "" && w.user.pgo != "auto":
		w.profile, err = filepath.Abs(w.user.pgo)
	case len(shipped) > 0:
		w.profile = shipped[0]
		for i, path := range shipped {
			if rel, err := filepath.Rel(w.module.dir, path); err == nil {
				shipped[i] = filepath.ToSlash(rel)
			}
		}
		note := fmt.Sprintf("the game was built with the profile %s, as its program is, because a profile changes which products are fused", shipped[0])
		if len(shipped) > 1 {
			note += fmt.Sprintf("; %s was not used: check each with GOFLAGS=-pgo=FILE, and give programs that play together the same profile", strings.Join(shipped[1:], ", "))
		}
		if w.options.moved == nil {
			w.Warnings = append(w.Warnings, note)
		}
	}
	return err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
