package page

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/state"
)

func TestTreeJoinsLoneStepsAndKeepsKeysWhole(t *testing.T) {
	var differences []state.Difference
	for _, path := range []string{"units[7].pos.X", "units[7].pos.Y", `names["a.b[\""].hp`, "brain.(*ai.Bot).mood", "units[9].hp"} {
		differences = append(differences, state.Difference{Path: path})
	}
	var show func([]*node) string
	show = func(nodes []*node) string {
		var parts []string
		for _, n := range nodes {
			parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s{%s}", n.Name, show(n.Children)), "{}"))
		}
		return strings.Join(parts, " ")
	}
	if got, want := show(newTree(differences)), `units{[7].pos{.X .Y} [9].hp} names["a.b[\""].hp brain.(*ai.Bot).mood`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSceneMarksEachPlaceThatDiffers(t *testing.T) {
	spots := []image.Point{{10, 10}, {11, 12}, {400, 300}}
	var encoded [2][]byte
	for i := range encoded {
		picture := image.NewGray(image.Rect(0, 0, 480, 320))
		for _, spot := range spots[:i*len(spots)] {
			picture.Set(spot.X, spot.Y, color.White)
		}
		var buffer bytes.Buffer
		if err := png.Encode(&buffer, picture); err != nil {
			t.Fatal(err)
		}
		encoded[i] = buffer.Bytes()
	}
	s, _ := newScene(1, encoded)
	if s.Pixels != 3 || len(s.Marks) != 2 {
		t.Errorf("%d pixels in the marks %v", s.Pixels, s.Marks)
	}
	for _, spot := range spots {
		if !slices.ContainsFunc(s.Marks, spot.In) {
			t.Errorf("%v is in none of %v", spot, s.Marks)
		}
	}
}
