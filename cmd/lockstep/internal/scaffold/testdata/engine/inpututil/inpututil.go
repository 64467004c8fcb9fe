// Package inpututil stands in for Ebitengine's.
package inpututil

import "github.com/hajimehoshi/ebiten/v2"

// Pressed is for a test to set.
var Pressed bool

func IsKeyJustPressed(ebiten.Key) bool                     { return Pressed }
func AppendJustPressedKeys(keys []ebiten.Key) []ebiten.Key { return keys }
