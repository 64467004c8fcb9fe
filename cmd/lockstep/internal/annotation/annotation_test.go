package annotation

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTextStaysTextInACommand(t *testing.T) {
	root := t.TempDir()
	a := Annotation{Level: Error, Title: "a::b,line=9", Text: "100%\r\n::stop-commands::x\n", File: filepath.Join(root, "a,b", "c.go"), Line: 3, Column: 4}
	want := "::error title=a%3A%3Ab%2Cline=9,file=a%2Cb/c.go,line=3,col=4::100%25\ufffd%0A::stop-commands::x\n"
	if got := a.Command(root); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFileOutsideTheCheckoutIsNamedInTheText(t *testing.T) {
	a := Annotation{Level: Warning, Title: "t", Text: "text", File: filepath.Join(t.TempDir(), "c.go"), Line: 3}
	if got, want := a.Command(t.TempDir()), "::warning title=t::"+a.File+":3: text\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGuardBreaksCommandsThatAreSplitBetweenWrites(t *testing.T) {
	var out strings.Builder
	guarded := Guard(&out)
	for _, b := range []byte("::error::a\n \u00a0::b\r::c\nstd::d ###[e]\n") {
		if _, err := guarded.Write([]byte{b}); err != nil {
			t.Fatal(err)
		}
	}
	if want := ": :error::a\n \u00a0: :b\r: :c\nstd::d ### [e]\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
