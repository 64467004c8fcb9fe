//go:build !never

// Package constructs uses the parts of Go that a rewriting could break. Its tests hold as written and once rewritten.
package constructs

import _ "embed"

//go:embed note.txt
var note string

func count(m map[int]int) (n int) {
	for range m {
		n++
	}
	return n
}
