package toolchain

import "testing"

func TestOnlyALaterLanguageIsNewer(t *testing.T) {
	for theirs, want := range map[string]bool{
		"go1.27.3": true, "go1.27rc1": true, "go1.100.0": true, "go1.27.3-X:jsonv2": true, "devel go1.28-0a1b2c Mon Jan 4": true,
		"go1.26.9": false, "go1.26.8 X:jsonv2": false, "go1.9": false, "": false,
	} {
		if isNewer(theirs, "go1.26.8") != want {
			t.Errorf("%q is newer: %v", theirs, !want)
		}
	}
}
