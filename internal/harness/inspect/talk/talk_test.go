package talk

import (
	"bufio"
	"bytes"
	"reflect"
	"strings"
	"testing"
)

func TestAnAnswerIsFoundAmongWhatTheGamePrints(t *testing.T) {
	want := &Answer{Picture: &Picture{Note: "a\nb"}, Blobs: [2][]byte{[]byte("\n" + mark + "1 1 1\n"), {}}}
	stream := bytes.NewBufferString("loading\n" + strings.Repeat("no end of line ", 1000))
	for range 2 {
		if err := Write(stream, want); err != nil {
			t.Fatal(err)
		}
		stream.WriteString("tick")
	}
	r := bufio.NewReader(stream)
	for range 2 {
		if got, err := Read(r); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	if got, err := Read(r); err == nil {
		t.Errorf("after the end came %+v", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("2 1 0\n{}x"))
	f.Add([]byte("2 -1 9999999999\n{}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := Read(bufio.NewReader(bytes.NewReader(append([]byte(mark), data...))))
		if err == nil && len(a.Blobs[0])+len(a.Blobs[1]) > len(data) {
			t.Error("it read more than there was")
		}
	})
}
