package wasi

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// volumesDir is where a program finds Windows's drives and network shares, since it knows only one tree.
const volumesDir = "/volumes"

// GuestPath returns the path under which a program sees one of the host's.
func GuestPath(path string) string {
	volume := filepath.VolumeName(path)
	if volume == "" {
		return filepath.ToSlash(path)
	}
	return volumesDir + "/" + url.QueryEscape(volume) + filepath.ToSlash(path[len(volume):])
}

// volumes opens the files under volumesDir for reading.
type volumes struct{}

func (volumes) Open(name string) (fs.File, error) {
	escaped, rest, _ := strings.Cut(name, "/")
	volume, err := url.QueryUnescape(escaped)
	if name == "." { // a mount must be a directory, and any will do
		volume = ""
	} else if err != nil || filepath.VolumeName(volume) != volume {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return os.Open(volume + string(filepath.Separator) + filepath.FromSlash(rest))
}
