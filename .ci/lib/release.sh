# The source of the release that the tree must stay compatible with.

release=b7552b8

have_release() { git cat-file -e "$release^{commit}" 2>/dev/null; }

make_release_source() { git archive "$release" | tar -C "$1" -x; }

use_release() {
  if ! have_release && [ "$(git rev-parse --is-shallow-repository 2>/dev/null)" = true ]; then
    git fetch --unshallow || true # the message below says more than git's
  fi
  if ! have_release; then
    echo "The release guard needs commit $release, which this checkout lacks. Run it in a git clone with the whole history." >&2
    return 1
  fi
  keep release make_release_source "$(git rev-parse "$release^{commit}")"
  export LOCKSTEP_RELEASE=$kept
}
