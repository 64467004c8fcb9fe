package physics

// SwapScratch lets a test leave each world with another's working memory.
func SwapScratch(a, b *World) { a.scratch, b.scratch = b.scratch, a.scratch }
