package physics

// Filter chooses which shapes meet, in contacts, sensors and queries. Zero filters all meet each other.
type Filter struct {
	Category uint32 // the bits for what this shape is; 0 means 1
	Ignore   uint32 // it never meets a shape whose Category has any of these bits
	Group    int32  // if two shapes have the same one, that decides: positive always meet, negative never
}

func (f Filter) meets(g Filter) bool {
	if f.Group == g.Group && f.Group != 0 {
		return f.Group > 0
	}
	return f.Ignore&max(g.Category, 1)|g.Ignore&max(f.Category, 1) == 0
}
