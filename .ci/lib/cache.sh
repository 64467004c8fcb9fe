# Tools that are kept between runs. Go keeps its own build cache, by content, beside this one.

cache=${LOCKSTEP_CI_CACHE:-${XDG_CACHE_HOME:-${HOME:-$scratch}/.cache}/lockstep-ci}
if ! mkdir -p "$cache" 2>/dev/null || [ ! -w "$cache" ]; then
  echo "$cache cannot be written, so nothing is kept for the next run" >&2
  cache=$scratch
fi

# keep NAME MAKER INPUT... sets $kept to a directory that the function MAKER has filled.
# The directory is named for MAKER's text and the inputs, so a change to either makes a new one.
keep() {
  local name=$1 maker=$2
  shift 2
  kept=$cache/$name-$({ type "$maker" && printf '%s\n' "$@"; } | sha256sum | cut -c1-16)
  (
    flock 9
    if [ ! -e "$kept.whole" ] || [ ! -d "$kept" ]; then
      rm -rf "$kept" "$kept.whole"
      mkdir "$kept"
      "$maker" "$kept" 9>&-
    fi
    touch "$kept.whole"
  ) 9>"$kept.lock"
}

drop_unused_tools() {
  local mark
  find "$cache" -maxdepth 1 -name '*.whole' -mtime +14 | while read -r mark; do
    rm -rf "$mark" "${mark%.whole}" "${mark%.whole}.lock"
  done
}
