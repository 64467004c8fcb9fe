package literal

import (
	"reflect"
	"strings"
	"testing"
)

type command interface{ isCommand() }

type move struct{ x, y int16 }

type build []uint8

func (move) isCommand()  {}
func (build) isCommand() {}

type order struct {
	Aim      float32
	keys     [2]bool
	chat     string
	commands []command
	target   *move
	extra    map[string]any
	cache    func() `lockstep:"-"`
}

const sampleText = `{Aim: -0.1, keys: {true, false}, chat: "a \"}", commands: {move{x: -1, y: 2}, &move{x: 3, y: 0}, build(build{7}), nil}, ` +
	`target: {x: 5, y: 6}, extra: {"a": int(1), "b": []string([]string{"c"})}}`

func sample() (order, Types) {
	o := order{
		Aim: -0.1, keys: [2]bool{true}, chat: `a "}`, commands: []command{move{-1, 2}, &move{x: 3}, build{7}, nil},
		target: &move{5, 6}, extra: map[string]any{"a": 1, "b": []string{"c"}}, cache: nil,
	}
	types := Types{}
	types.Format(reflect.ValueOf(o))
	return o, types
}

func TestAnInputIsReadBackAsItWasWritten(t *testing.T) {
	want, types := sample()
	if text := types.Format(reflect.ValueOf(want)); text != sampleText {
		t.Errorf("it is written as %s", text)
	}
	var got order
	if err := types.Set(reflect.ValueOf(&got).Elem(), sampleText); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("it is read as %+v, %v", got, err)
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	_, types := sample()
	for text, want := range map[string]string{
		"":                             "is not one value",
		"1}; T{2":                      "is not one value",
		"{target: {x: 40000}}":         "40000 does not fit the type int16",
		"{keys: {true, true, true}}":   "does not fit the type [2]bool",
		"{cache: nil}":                 "has no field cache; it has Aim, keys",
		"{1}":                          "needs a name or a key",
		"{commands: {{x: 1}}}":         "needs its type",
		"{commands: {attack{}}}":       "no input of this match has the type attack",
		"{commands: {int(1)}}":         "is not a literal.command",
		strings.Repeat("{", MaxSize+1): "the most is",
	} {
		if err := types.Set(reflect.ValueOf(new(order)).Elem(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v, want %s", text, err, want)
		}
	}
}

func FuzzSet(f *testing.F) {
	f.Add(sampleText)
	f.Fuzz(func(t *testing.T, text string) {
		_, types := sample()
		first, second := reflect.ValueOf(new(order)).Elem(), reflect.ValueOf(new(order)).Elem()
		if types.Set(first, text) != nil {
			return
		}
		written := types.Format(first)
		if err := types.Set(second, written); len(written) <= MaxSize && (err != nil || types.Format(second) != written) {
			t.Errorf("%s is read back as %s, %v", written, types.Format(second), err)
		}
	})
}
