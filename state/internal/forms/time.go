package forms

import (
	"errors"
	"time"
)

// The monotonic reading is left out: it means nothing in another process.
type timeForm struct {
	Unix  int64
	Nanos int32
	Zone  zoneForm
}

type zoneForm struct {
	Name   string
	Offset int32 // seconds east of UTC; zero for "Local", which is not the state's to decide
}

func zoneOf(t time.Time) zoneForm {
	if t.Location() == time.Local {
		return zoneForm{Name: "Local"}
	}
	_, offset := t.Zone()
	return zoneForm{t.Location().String(), int32(offset)}
}

func (z zoneForm) location(at time.Time) *time.Location {
	if z.Name == "Local" && z.Offset == 0 {
		return time.Local
	}
	if named, err := time.LoadLocation(z.Name); err == nil && zoneOf(at.In(named)) == z {
		return named
	}
	return time.FixedZone(z.Name, int(z.Offset))
}

func getTime(t *time.Time) timeForm { return timeForm{t.Unix(), int32(t.Nanosecond()), zoneOf(*t)} }

func loadTime(t *time.Time, form timeForm) error {
	if form.Nanos < 0 || form.Nanos >= 1e9 {
		return errors.New("the nanoseconds are out of range")
	}
	instant := time.Unix(form.Unix, int64(form.Nanos))
	*t = instant.In(form.Zone.location(instant))
	return nil
}

func getLocation(l **time.Location) *zoneForm {
	if *l == nil {
		return nil
	}
	return new(zoneOf(time.Unix(0, 0).In(*l)))
}

func loadLocation(l **time.Location, form *zoneForm) error {
	*l = nil
	if form != nil {
		*l = form.location(time.Unix(0, 0))
	}
	return nil
}
