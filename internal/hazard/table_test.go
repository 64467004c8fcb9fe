package hazard

import "testing"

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
