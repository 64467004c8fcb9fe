package contraptions

import "github.com/lockstep/lockstep/physics"

// GoalKind says what must happen to every part that has a star.
type GoalKind string

// The kinds of goal. A free-form level has none.
const (
	Reach  GoalKind = "reach" // it stays in the goal's box for half a second
	Pop    GoalKind = "pop"
	Topple GoalKind = "topple"
)

// Goal is what solves a level.
type Goal struct {
	Kind GoalKind `json:"kind,omitempty"`
	// The box to reach, by its lower left corner, in centimetres.
	X      int32 `json:"x,omitempty"`
	Y      int32 `json:"y,omitempty"`
	Width  int32 `json:"width,omitempty"`
	Height int32 `json:"height,omitempty"`
}

func (g Goal) corners() (low, high physics.Vec2) {
	return physics.Vec2{X: metres(g.X), Y: metres(g.Y)}, physics.Vec2{X: metres(g.X + g.Width), Y: metres(g.Y + g.Height)}
}

func (w *World) goalMet() bool {
	w.held++
	for i := range w.Pieces {
		if p := &w.Pieces[i]; p.Star && !w.meetsGoal(p) {
			w.held = 0
		}
	}
	return w.Goal.Kind != "" && w.held > 0 && (w.Goal.Kind != Reach || w.held >= TickRate/2)
}

func (w *World) meetsGoal(p *Piece) bool {
	if p.GoneAt > 0 || w.Goal.Kind == Pop {
		return p.GoneAt > 0 && w.Goal.Kind == Pop
	}
	pose := w.Pose(p)
	if w.Goal.Kind == Topple {
		return pose.rotation().Cos < 0.75
	}
	low, high := w.Goal.corners()
	return pose.At.X >= low.X && pose.At.X <= high.X && pose.At.Y >= low.Y && pose.At.Y <= high.Y
}
