// Package ebiten stands in for the few names of Ebitengine that the tests use, and compiles in no time.
package ebiten

import (
	"errors"
	"image"
)

type Image struct{ image.Rectangle }

func NewImage(width, height int) *Image { return &Image{image.Rect(0, 0, width, height)} }

type Game interface {
	Update() error
	Draw(*Image)
	Layout(int, int) (int, int)
}

type Key int

const (
	KeyA Key = iota
	KeySpace
	KeyMax = KeySpace
)

type TouchID int

var Termination = errors.New("ended")

func RunGame(g Game) error                   { return g.Update() }
func SetWindowTitle(string)                  {}
func IsKeyPressed(Key) bool                  { return false }
func Wheel() (x, y float64)                  { return 0, 0 }
func CursorPosition() (x, y int)             { return 0, 0 }
func AppendTouchIDs(ids []TouchID) []TouchID { return ids }
func TouchPosition(TouchID) (int, int)       { return 0, 0 }
