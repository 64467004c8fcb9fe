package snap

import (
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// followView follows what a Pointees rule returns. A slice or a map that it has just made is not state, so it is not saved.
func (s *Saver) followView(l *link, owner mem.Ptr) {
	p, list := l.plan, s.listings.Get(l.view, owner)
	switch isSlice := p.typ.Kind() == reflect.Slice && p.elem != nil; {
	case isSlice && mem.As[mem.Slice](list).Len > 0 && s.isFresh(l, owner, list):
		s.follow(p.elem, mem.As[mem.Slice](list).Data, mem.As[mem.Slice](list).Len, inBox)
	case p.header != nil && len(p.links) > 0 && mem.MapLen(*mem.As[mem.Ptr](list)) > 0 && s.isFresh(l, owner, list):
		var few [16]mem.Groups
		for _, groups := range mem.AppendGroups(few[:0], *mem.As[mem.Ptr](list)) {
			s.follow(p.group, groups.At, groups.Len, inBox)
		}
	default:
		s.queue(list, p, 1, inBox)
	}
}

func (s *Saver) isFresh(l *link, owner, list mem.Ptr) bool {
	fresh, known := s.fresh[l.view]
	if !known {
		fresh = *mem.As[mem.Ptr](l.view.Get(owner)) != *mem.As[mem.Ptr](list)
		s.fresh[l.view] = fresh
	}
	return fresh
}
