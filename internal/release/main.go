// Release builds both commands for each system into archives, with a list of their checksums.
// Run it in a clean checkout of a tag: the go command stamps the tag into them as their version.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	out := flag.String("o", "dist", "the `directory` for the archives")
	systems := flag.String("for", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "the `systems` to build for")
	flag.Parse()
	log.SetFlags(0)
	var sums []byte
	for system := range strings.SplitSeq(*systems, ",") {
		name, archive, err := pack(system)
		if err == nil {
			err = errors.Join(os.MkdirAll(*out, 0o755), os.WriteFile(filepath.Join(*out, name), archive, 0o644))
		}
		if err != nil {
			log.Fatalf("%s: %v", system, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(*out, name))
	}
	if err := os.WriteFile(filepath.Join(*out, "SHA256SUMS"), sums, 0o644); err != nil {
		log.Fatal(err)
	}
}

func pack(system string) (name string, archive []byte, err error) {
	dir, err := os.MkdirTemp("", "release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is scratch
	goos, goarch, _ := strings.Cut(system, "/")
	version, err := build(dir, goos, goarch)
	if err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if name = fmt.Sprintf("lockstep_%s_%s_%s", version, goos, goarch); goos == "windows" {
		err = addAll(zip.NewWriter(&packed), dir)
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	err = errors.Join(addAll(tar.NewWriter(compressed), dir), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}

func build(dir, goos, goarch string) (version string, err error) {
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return "", fmt.Errorf("%w; run this in the root of the repository", err)
	}
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", dir+string(filepath.Separator), "./cmd/...")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"), os.Stderr
	if err := cmd.Run(); err != nil {
		return "", err
	}
	programs, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	info, err := buildinfo.ReadFile(filepath.Join(dir, programs[0].Name()))
	if err != nil {
		return "", err
	}
	if version = info.Main.Version; strings.HasSuffix(version, "+dirty") || !strings.HasPrefix(version, "v") {
		return "", fmt.Errorf("the version would be %s; commit every change in a git checkout, and tag it", version)
	}
	return version, os.WriteFile(filepath.Join(dir, "LICENSE"), licence, 0o644)
}

type archiver interface {
	AddFS(fs.FS) error
	io.Closer
}

func addAll(archive archiver, dir string) error {
	return errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close())
}
