package seal

import (
	"fmt"
	"strconv"
	"strings"
)

// Replays and handshakes tell of sealing in the compiler's flags, where a build that knows nothing of it still shows it.

const flagPrefix = "sealed="

// MarkFlags puts the revision before the flags, and leaves out the one that sealing adds on only some CPUs.
func MarkFlags(flags string) string {
	if flags == "all=-d=fmahash=qn" {
		flags = ""
	}
	return strings.TrimSpace(fmt.Sprintf("%s%d %s", flagPrefix, Revision, flags))
}

// RevisionIn returns the revision that flags were marked with, or 0.
func RevisionIn(flags string) int {
	first, _, _ := strings.Cut(flags, " ")
	digits, isMarked := strings.CutPrefix(first, flagPrefix)
	if revision, err := strconv.ParseUint(digits, 10, 16); isMarked && err == nil {
		return int(revision)
	}
	return 0
}

// Mismatch says why this build cannot follow another, such as "the match's", or returns an empty text if they are sealed alike.
func Mismatch(own, other int, whose string) string {
	switch {
	case own == other:
		return ""
	case own == 0:
		return fmt.Sprintf("%s build is sealed, and this one is plain; build it with lockstep build, or give the command --sealed", whose)
	case other == 0:
		return fmt.Sprintf("%s build is plain, and this one is sealed; use a plain build, or seal both", whose)
	}
	return fmt.Sprintf("%s build is sealed at revision %d, and this one at %d; build both with one release of Lockstep", whose, other, own)
}
