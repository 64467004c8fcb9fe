package protocol

import (
	"strings"
	"testing"

	"github.com/lockstep/lockstep/replay"
)

func TestSealedAndPlainBuildsRefuseEachOtherInWords(t *testing.T) {
	hello := func(flags string) *Hello { return &Hello{Protocol: Version, Build: replay.Build{Flags: flags}} }
	for _, c := range []struct{ own, match, want string }{
		{"", "sealed=1", "the match's build is sealed, and this one is plain"},
		{"sealed=1 -N", "-N", "the match's build is plain, and this one is sealed"},
		{"sealed=1", "sealed=2", "sealed at revision 2, and this one at 1"},
	} {
		if end := hello(c.own).Compare(hello(c.match)); end == nil || !strings.Contains(end.Text, c.want) {
			t.Errorf("%q joining %q: %+v", c.own, c.match, end)
		}
	}
	if end := hello("sealed=1 -N").Compare(hello("sealed=1")); end != nil {
		t.Error(end)
	}
}
