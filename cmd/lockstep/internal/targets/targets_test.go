package targets

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestEachHostRunsWhatItCan(t *testing.T) {
	for _, c := range []struct {
		os, arch  string
		v3        bool
		installed []string
		want      string
	}{
		{"linux", "amd64", true, []string{"qemu-arm", "qemu-s390x-static"}, "amd64:native amd64v3:native 386:native arm:qemu-arm s390x:qemu-s390x wasm:wazero"},
		{"linux", "amd64", false, []string{"qemu-x86_64"}, "amd64:native amd64v3:qemu-x86_64 386:native wasm:wazero"},
		{"linux", "arm64", false, []string{"qemu-x86_64", "qemu-i386"}, "amd64:qemu-x86_64 amd64v3:qemu-x86_64 arm64:native wasm:wazero"},
		{"darwin", "arm64", false, []string{rosetta, "qemu-arm"}, "amd64:Rosetta arm64:native wasm:wazero"},
		{"darwin", "arm64", false, nil, "arm64:native wasm:wazero"},
		{"darwin", "amd64", true, nil, "amd64:native amd64v3:native wasm:wazero"},
		{"windows", "amd64", true, nil, "amd64:native amd64v3:native 386:native wasm:wazero"},
		{"windows", "arm64", false, nil, "amd64:Windows emulation 386:Windows emulation arm64:native wasm:wazero"},
	} {
		host := Host{OS: c.os, Arch: c.arch, HasV3: c.v3, Find: func(program string) (string, error) {
			if !slices.Contains(c.installed, program) {
				return "", exec.ErrNotFound
			}
			return program, nil
		}}
		var got []string
		for _, target := range All {
			if launcher, err := target.On(host); err == nil {
				got = append(got, target.Name+":"+launcher.How)
			} else if !strings.Contains(err.Error(), "; ") {
				t.Errorf("%s on %s/%s gives no next step: %v", target.Name, c.os, c.arch, err)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s/%s runs %v, want %s", c.os, c.arch, got, c.want)
		}
	}
}

func TestOnlyUnnamedTargetsAreOptional(t *testing.T) {
	choices, err := Parse([]string{"all", " ARM64"})
	if err != nil || len(choices) != len(All) {
		t.Fatal(choices, err)
	}
	for _, choice := range choices {
		if choice.Optional == (choice.Name == "arm64") {
			t.Errorf("%+v", choice)
		}
	}
}

func TestTheForeignLibcIsFound(t *testing.T) {
	const loader = "/lib/ld-linux-aarch64.so.1"
	arm64 := All[slices.IndexFunc(All, func(t Target) bool { return t.Name == "arm64" })]
	for _, c := range []struct{ installed, prefix, want string }{
		{"/usr/aarch64-linux-gnu" + loader, "", "[qemu -L /usr/aarch64-linux-gnu] <nil>"},
		{"/sysroot" + loader, "/sysroot", "[qemu -L /sysroot] <nil>"},
		{loader, "", "[qemu] <nil>"},
		{"", "", "apt install libc6-arm64-cross"},
		{"/usr/aarch64-linux-gnu" + loader, "/sysroot", "QEMU_LD_PREFIX is /sysroot, which has no " + loader},
	} {
		host := Host{OS: "linux", Arch: "amd64", LibcRoot: c.prefix, Find: func(path string) (string, error) {
			if path != c.installed {
				return "", exec.ErrNotFound
			}
			return path, nil
		}}
		l, err := arm64.WithLibc(host, Launcher{Prefix: []string{"qemu"}})
		if got := fmt.Sprint(l.Prefix, err); !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}
