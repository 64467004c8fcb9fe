package plain

import "testing"

func TestOnlyVisibleTextGetsThrough(t *testing.T) {
	const hostile = "a\x1b[2J\u202eb\r\n\tc\xff 世　界"
	if got, want := Line(hostile), "a�[2J�b���c� 世　界"; got != want {
		t.Errorf("Line: got %q, want %q", got, want)
	}
	if got, want := Lines(hostile), "a�[2J�b�\n\tc� 世　界"; got != want {
		t.Errorf("Lines: got %q, want %q", got, want)
	}
}

func TestDecodeReadsWhatEditorsSave(t *testing.T) {
	for _, saved := range []string{
		"é😀\n", "\ufeffé😀\r\n", "é😀\r",
		"\xff\xfe\xe9\x00\x3d\xd8\x00\xde\r\x00\n\x00", "\xfe\xff\x00\xe9\xd8\x3d\xde\x00\x00\n",
	} {
		if got := Decode([]byte(saved)); got != "é😀\n" {
			t.Errorf("%q reads as %q", saved, got)
		}
	}
}
