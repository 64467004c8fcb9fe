//go:build never

package constructs

func count(map[int]int) int { return -1 }
