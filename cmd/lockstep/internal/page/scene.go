package page

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"image/png"
	"slices"
)

// scene is both runs at one tick, as the game draws them.
type scene struct {
	Tick          int64
	Pictures      [2]template.URL
	Width, Height int
	Pixels        int // that differ
	Marks         []image.Rectangle
}

// Differences are marked in cells, so that a single pixel can be seen and a cloud of them is one mark.
const cellsAcross = 48

func newScene(tick int64, encoded [2][]byte) (s scene, ok bool) {
	var pictures [2]image.Image
	for i, data := range encoded {
		var err error
		if pictures[i], err = png.Decode(bytes.NewReader(data)); err != nil {
			return s, false
		}
		s.Pictures[i] = template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
	}
	bounds := pictures[0].Bounds().Union(pictures[1].Bounds())
	s.Tick, s.Width, s.Height = tick, bounds.Dx(), bounds.Dy()
	size := max(1, max(s.Width, s.Height)/cellsAcross)
	cells := map[image.Point]bool{}
	for y := range s.Height {
		for x := range s.Width {
			r0, g0, b0, a0 := pictures[0].At(x, y).RGBA()
			if r1, g1, b1, a1 := pictures[1].At(x, y).RGBA(); r0 == r1 && g0 == g1 && b0 == b1 && a0 == a1 {
				continue
			}
			if s.Pixels++; !cells[image.Pt(x/size, y/size)] {
				cells[image.Pt(x/size, y/size)] = true
				corner := image.Pt(x/size*size, y/size*size)
				s.mark(image.Rectangle{corner, corner.Add(image.Pt(size, size))}.Inset(-(size + 1) / 2).Intersect(bounds))
			}
		}
	}
	return s, true
}

// mark adds a box, and merges it with those that it overlaps.
func (s *scene) mark(box image.Rectangle) {
	for {
		i := slices.IndexFunc(s.Marks, box.Overlaps)
		if i < 0 {
			s.Marks = append(s.Marks, box)
			return
		}
		box = box.Union(s.Marks[i])
		s.Marks = slices.Delete(s.Marks, i, i+1)
	}
}
