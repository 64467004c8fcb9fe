package targets

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
)

// libc is where Debian keeps a CPU's C library.
type libc struct{ loader, root, pkg string }

var libcs = map[string]libc{
	"amd64":   {"/lib64/ld-linux-x86-64.so.2", "/usr/x86_64-linux-gnu", "libc6-amd64-cross"},
	"386":     {"/lib/ld-linux.so.2", "", "libc6-i386"},
	"arm":     {"/lib/ld-linux-armhf.so.3", "/usr/arm-linux-gnueabihf", "libc6-armhf-cross"},
	"arm64":   {"/lib/ld-linux-aarch64.so.1", "/usr/aarch64-linux-gnu", "libc6-arm64-cross"},
	"loong64": {"/lib64/ld-linux-loongarch-lp64d.so.1", "/usr/loongarch64-linux-gnu", "libc6-loong64-cross"},
	"riscv64": {"/lib/ld-linux-riscv64-lp64d.so.1", "/usr/riscv64-linux-gnu", "libc6-riscv64-cross"},
	"ppc64le": {"/lib64/ld64.so.2", "/usr/powerpc64le-linux-gnu", "libc6-ppc64el-cross"},
	"s390x":   {"/lib/ld64.so.1", "/usr/s390x-linux-gnu", "libc6-s390x-cross"},
}

// WithLibc returns the launcher for a program that loads the C library, or an error that says what to install.
func (t Target) WithLibc(h Host, l Launcher) (Launcher, error) {
	lib, known := libcs[t.Arch]
	if !known || h.OS != "linux" || t.Arch == h.Arch {
		return l, nil
	}
	has := func(root string) bool {
		_, err := h.Find(path.Join(root, lib.loader))
		return err == nil || errors.Is(err, os.ErrPermission)
	}
	// The linker's own default is not the name that the library has on every CPU.
	l.Loader = lib.loader
	root := lib.root
	if h.LibcRoot != "" {
		root = h.LibcRoot
	}
	emulated := len(l.Prefix) > 0
	switch {
	case emulated && has(root):
		// As a flag, because a fresh process does not inherit the environment.
		l.Prefix = append(slices.Clip(l.Prefix), "-L", root)
	case has("/"):
	case emulated && h.LibcRoot != "":
		return l, fmt.Errorf("QEMU_LD_PREFIX is %s, which has no %s; correct it, or unset it and run: apt install %s", root, lib.loader, lib.pkg)
	case emulated:
		return l, fmt.Errorf("that is not installed; run: apt install %s, or set QEMU_LD_PREFIX to a directory that has %s", lib.pkg, lib.loader)
	default:
		return l, fmt.Errorf("%s is not installed; run: apt install %s", lib.loader, lib.pkg)
	}
	return l, nil
}
