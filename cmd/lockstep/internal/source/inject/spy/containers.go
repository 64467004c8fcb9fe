package spy

import (
	"reflect"
	"strconv"
	"strings"
)

// slotFields names the parts of a Pool's slot that a path can lead to, beside its object.
var slotFields = map[string]string{".(generation)": "Generation", ".(status)": "Status"}

// takeContained follows a key into a container of package ordered or paged, which paths show as a slice or a map.
func (s *step) takeContained(v reflect.Value) (next reflect.Value, possible bool) {
	if v.Type().PkgPath() == "github.com/lockstep/lockstep/paged" {
		return s.take(v.FieldByName("cells"))
	}
	if v.Type().PkgPath() != "github.com/lockstep/lockstep/ordered" {
		return next, false
	}
	if strings.HasPrefix(v.Type().Name(), "Map[") {
		position, possible := s.take(v.FieldByName("index"))
		if position.IsValid() && int(position.Int()) < v.FieldByName("entries").Len() {
			next = v.FieldByName("entries").Index(int(position.Int())).FieldByName("value")
		}
		return next, possible
	}
	i, err := strconv.Atoi(s.key)
	if err != nil || i < 0 || !strings.HasPrefix(v.Type().Name(), "Pool[") {
		return next, false
	}
	pages := v.FieldByName("pages")
	if size := pages.Type().Elem().Elem().Len(); i/size < pages.Len() && !pages.Index(i/size).IsNil() {
		slot := pages.Index(i / size).Elem().Index(i % size)
		if next = slot.FieldByName("Value"); s.slotField != "" {
			next = slot.FieldByName(s.slotField)
		}
	}
	return next, true
}
