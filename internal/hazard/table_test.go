package hazard

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestEveryRowIsPinnedOrDeclined(t *testing.T) {
	for name, row := range All() {
		if pinned := row.Pin.How != 0; pinned == (row.Declined != "") {
			t.Errorf("%s: pinned is %t, and the reason for having no pin is %q", name, pinned, row.Declined)
		}
		if row.Cause == "" || row.Does == "" || row.Advice == "" {
			t.Errorf("%s lacks its words: %+v", name, row.Fault)
		}
	}
}

func TestEveryReplacementExists(t *testing.T) {
	byPackage := map[string][]string{}
	for _, row := range All() {
		if dot := strings.LastIndex(row.Sealed, "."); dot > 0 {
			byPackage[row.Sealed[:dot]] = append(byPackage[row.Sealed[:dot]], row.Sealed[dot+1:])
		}
	}
	for path, names := range byPackage {
		declared, err := exec.CommandContext(t.Context(), "go", "doc", "-short", path).Output()
		for _, name := range names {
			if !regexp.MustCompile(`func ` + name + `[\[(]`).Match(declared) {
				t.Errorf("%s has no %s (%v)", path, name, err)
			}
		}
	}
}
