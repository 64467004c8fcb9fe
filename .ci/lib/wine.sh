# A Windows toolchain and a Wine prefix to run it in.

# A copy of Go's source in which os.RemoveAll takes its path for older Windows, since Wine 8 lacks the newer call.
make_windows_goroot() {
  local goroot
  goroot=$(go env GOROOT)
  tar -C "$goroot" -ch --mode=u+w --exclude=testdata --exclude='*_test.go' src lib pkg/include go.env VERSION | tar -C "$1" -x
  mkdir "$1/pkg/tool"
  ln -s "$(go env GOTOOLDIR)" "$1/pkg/tool/"
  printf 'package windows\n\nfunc init() { TestDeleteatFallback = true }\n' >"$1/src/internal/syscall/windows/wine_windows.go"
}

# All Windows builds use one GOROOT and the default flags, so they share one compiled standard library.
use_windows_goroot() {
  keep windows-goroot make_windows_goroot "$(go env GOVERSION GOROOT)"
  windows_goroot=$kept
}

for_windows() { GOROOT=$windows_goroot GOOS=windows GOARCH=amd64 CGO_ENABLED=0 "$@"; }

# Unoptimised, because these take far longer to compile than they will ever run.
make_windows_tools() {
  for_windows go build -gcflags='cmd/...=-N -l -dwarf=false' -ldflags='-s -w' -o "$1/" cmd/go cmd/compile cmd/asm cmd/link
}

make_wine_prefix() (
  export WINEPREFIX=$1
  trap 'wineserver -k; wineserver -w' EXIT
  wine wineboot --init
  x86_64-w64-mingw32-gcc -shared -o "$1/drive_c/windows/system32/bcryptprimitives.dll" .ci/lib/bcryptprimitives.c -ladvapi32
)

# start_wine must be called in a subshell, at whose end the prefix's server stops.
start_wine() {
  # Without Mono and Gecko, Wine has nothing to download. The menu builder would write to the home directory.
  export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' WINEDEBUG=-all WINEARCH=win64
  unset DISPLAY WAYLAND_DISPLAY
  use_windows_goroot
  keep windows-tools make_windows_tools "$windows_goroot"
  ln -sfn "$kept" "$windows_goroot/pkg/tool/windows_amd64"
  export LOCKSTEP_WINDOWS_GOROOT=$windows_goroot
  keep wine make_wine_prefix "$(wine --version)" "$(cat .ci/lib/bcryptprimitives.c)"
  export WINEPREFIX=$kept

  # Runs take turns, or one would stop the other's server.
  exec 8>"$WINEPREFIX.lock"
  flock 8
  trap 'wineserver -k || true' EXIT
  # Left alone, the server and its services would start again for each program.
  wineserver -p60 8>&-
  wine wineboot >/dev/null 2>&1 8>&-
}
