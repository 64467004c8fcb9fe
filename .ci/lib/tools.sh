# What the steps need besides Go.

# need PACKAGE... installs those of Debian's packages that are missing.
need() {
  local package missing=() sudo=sudo
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" != 0 ] || sudo=
  if [ ! -e "$scratch/apt-updated" ]; then
    $sudo apt-get update -qq
    touch "$scratch/apt-updated"
  fi
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda-forge's build saves the two minutes that it takes to compile.
make_linter() {
  if ! micromamba create -q -y -p "$1/env" -c conda-forge golangci-lint=2.12.2 >/dev/null 2>&1; then
    GOBIN="$1/env/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
  fi
}

use_linter() {
  keep linter make_linter "$(go env GOVERSION)"
  linter=$kept/env/bin/golangci-lint
  # A cache for each checkout: a shared one gives back another's paths, which the rules in .golangci.yml do not match.
  keep lint-cache true "$linter" "$PWD" "$(cat .golangci.yml)"
  export GOLANGCI_LINT_CACHE=$kept
}

# use_page_tools installs what builds, checks and tests the page of lockstep inspect.
use_page_tools() {
  command -v npm >/dev/null || need nodejs npm
  page=cmd/lockstep/internal/inspect/web
  [ -e "$scratch/page-tools" ] || (cd $page && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
  touch "$scratch/page-tools"
}

make_actionlint() {
  if ! micromamba create -q -y -p "$1/env" -c conda-forge actionlint=1.7.12 >/dev/null 2>&1; then
    GOBIN="$1/env/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
  fi
}

use_actionlint() {
  keep actionlint make_actionlint
  actionlint=$kept/env/bin/actionlint
}

use_lockstep() {
  lockstep=$scratch/lockstep
  go build -o "$lockstep" ./cmd/lockstep
}
