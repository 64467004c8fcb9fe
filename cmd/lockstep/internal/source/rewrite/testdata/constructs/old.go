//go:build go1.21

package constructs

// Before Go 1.22 a loop has one variable for all its turns.
func sharedVariable() bool {
	var pointers []*int
	for k := range map[int]bool{1: true, 2: true} {
		pointers = append(pointers, &k)
	}
	return pointers[0] == pointers[1]
}
