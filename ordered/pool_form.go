package ordered

import "slices"

// poolForm is a stored format. Any change to it, or to page or slot, needs a new version in its name.
//
// It holds the pool's own pages, so that a pointer to an object is still one after encoding and decoding.
// Vacant slots belong in it, because their generations decide future handles.
type poolForm[T any] struct {
	Pages []*page[T]
}

// StateForm gives package state the pool's logical contents, without copying them. Games do not call it.
func (p *Pool[T]) StateForm() (name string, form any) {
	return "ordered.Pool/1", &poolForm[T]{Pages: slices.Clip(p.pages)}
}

// LoadStateForm replaces the pool with a form of the type that StateForm returns, and keeps the form's storage.
// After an error the pool is unchanged. Games do not call it.
func (p *Pool[T]) LoadStateForm(form any) error {
	contents, ok := form.(*poolForm[T])
	if !ok || contents == nil {
		return wrongForm(form, p)
	}
	if err := contents.validate(); err != nil {
		return err
	}
	*p = Pool[T]{}
	if len(contents.Pages) == 0 {
		return nil
	}
	p.pages, p.masks = contents.Pages, make([]pageMasks, len(contents.Pages))
	for n, slots := range p.pages {
		for i := range slots {
			s := &slots[i]
			if s.Status == vacant {
				*s = slot[T]{Generation: s.Generation} // a T cannot be compared with zero, so it is made zero
			} else {
				p.count++
			}
			if s.open() {
				p.masks[n].open |= 1 << i
			}
			if s.Status == removing {
				p.masks[n].removing |= 1 << i
			}
		}
	}
	return nil
}

func (f *poolForm[T]) validate() error {
	if len(f.Pages) > maxPages {
		return damaged("there are %d Pages, and a Pool has at most %d", len(f.Pages), maxPages)
	}
	starts := make(map[*slot[T]]int, len(f.Pages))
	for n, slots := range f.Pages {
		if slots == nil {
			return damaged("Pages[%d] is nil", n)
		}
		starts[&slots[0]] = n
	}
	// Add takes the lowest slot, so those that were never used come last, and never fill a page.
	pastUsed := false
	for n, slots := range f.Pages {
		for i := range slots {
			s := &slots[i]
			if other, ok := starts[s]; ok && other != n {
				return damaged("Pages[%d] overlaps Pages[%d]", n, other)
			}
			switch {
			case s.Status > removing:
				return damaged("Pages[%d][%d].Status is %d, and must be 0, 1 or 2", n, i, s.Status)
			case s.Generation == 0 && (s.Status != vacant || i == 0):
				return damaged("Pages[%d][%d].Generation is 0 in a slot that must have been used", n, i)
			case s.Generation != 0 && pastUsed:
				return damaged("Pages[%d][%d] was used although an earlier slot never was", n, i)
			}
			pastUsed = s.Generation == 0
		}
	}
	return nil
}
