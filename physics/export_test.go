package physics

// SwapScratch lets a test leave each world with another's working memory.
func SwapScratch(a, b *World) { a.scratch, b.scratch = b.scratch, a.scratch }

// Work returns how many bodies, pairs and joints the last step looked at.
func Work(w *World) [3]int {
	return [3]int{len(w.scratch.movers), len(w.scratch.visits), len(w.joints.live)}
}
