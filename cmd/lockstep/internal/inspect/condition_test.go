package inspect

import "testing"

func TestConditionsGoByWhatIsShown(t *testing.T) {
	for _, c := range []struct {
		text, operator, value string
		want                  bool
	}{
		{"0.1", "==", "0.10", true},
		{"9007199254740993", "==", "9007199254740992", false},
		{"255", ">=", "0xff", true},
		{"-3", "<", "-2.5", true},
		{"+Inf", ">", "1e300", true},
		{"NaN", "<", "1", false},
		{"NaN", "==", "NaN", true},
		{"len 4", ">", "3", true},
		{"nil", "==", "0", true},
		{"nil", "!=", "nil", false},
		{`"won"`, "==", "won", true},
		{`"won"`, "!=", `"won"`, false},
		{"true", "==", "true", true},
		{"", "!=", "5", false},
	} {
		condition := condition{c.operator, c.value}
		if err := condition.validate(); err != nil || condition.holds(c.text) != c.want {
			t.Errorf("%s %s %s is not %v: %v", c.text, c.operator, c.value, c.want, err)
		}
	}
	for _, bad := range []condition{{"=", "1"}, {"<", "low"}, {"==", " "}} {
		if bad.validate() == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}
