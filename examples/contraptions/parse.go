package contraptions

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"
)

// MaxLevelSize is the most bytes that a level's text may have.
const MaxLevelSize = 256 << 10

// ParseLevel reads a level's JSON as any editor may have saved it: UTF-8 or UTF-16, with any line ends, and with keys
// and kinds in any letter case. The error is a [*LevelError].
func ParseLevel(data []byte) (Level, error) {
	level, lines, err := decodeLevel(data)
	if err == nil && level.Base != "" {
		level, err = level.onBase()
	}
	if err == nil {
		err = level.Check()
	}
	if mistake, ok := errors.AsType[*LevelError](err); ok {
		// A field that was left out has the line of what should hold it.
		for field := mistake.Field; mistake.Line == 0 && lines != nil; field = field[:max(0, strings.LastIndexAny(field, ".["))] {
			mistake.Line = lines[field]
		}
		return Level{}, mistake
	}
	return level, err
}

func (l Level) onBase() (Level, error) {
	if l.Name != "" || l.Hint != "" || l.Goal != (Goal{}) || l.Parts != nil || l.Inventory != nil || l.Seconds != defaultSeconds {
		return l, &LevelError{Field: "base", Problem: `a level with a base has nothing else but "placed"; remove the one or the rest`}
	}
	var names []string
	for _, base := range Levels() {
		if names = append(names, base.Base); strings.EqualFold(base.Base, l.Base) {
			base.Placed = l.Placed
			return base, nil
		}
	}
	return l, &LevelError{Field: "base", Problem: fmt.Sprintf("there is no level %.40q; use one of %v", l.Base, names)}
}

const defaultSeconds = 20

// decodeLevel also returns the line of each field.
func decodeLevel(data []byte) (level Level, lines map[string]int, err error) {
	if len(data) > MaxLevelSize {
		return level, nil, &LevelError{Problem: fmt.Sprintf("the level has %d bytes, and the most is %d; remove parts", len(data), MaxLevelSize)}
	}
	text := toUTF8(data)
	r := reader{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, lines: map[string]int{}}
	if err := r.value("", reflect.ValueOf(&level).Elem()); err != nil {
		return level, nil, err
	}
	if _, err := r.Token(); !errors.Is(err, io.EOF) {
		return level, nil, r.mistake("", "there is text after the level's closing brace; remove it")
	}
	level.Seconds = cmp.Or(level.Seconds, defaultSeconds)
	return level, r.lines, nil
}

func toUTF8(data []byte) []byte {
	// JSON starts with an ASCII character, so UTF-16 shows even without a byte-order mark.
	var order binary.ByteOrder
	switch {
	case len(data) < 2:
	case data[0] == 0 || data[0] == 0xfe:
		order = binary.BigEndian
	case data[1] == 0 || data[0] == 0xff:
		order = binary.LittleEndian
	}
	if order != nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		data = []byte(string(utf16.Decode(units)))
	}
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\uFEFF")))
}

// reader fills a level token by token, because json.Unmarshal tells neither lines nor repeated keys.
type reader struct {
	*json.Decoder
	text  []byte
	lines map[string]int

	counted, newlines int
}

func (r *reader) line() int {
	at := int(r.InputOffset())
	at += len(r.text[at:]) - len(bytes.TrimLeft(r.text[at:], " \t\n,:"))
	if at > r.counted {
		r.counted, r.newlines = at, r.newlines+bytes.Count(r.text[r.counted:at], []byte("\n"))
	}
	return r.newlines + 1
}

func (r *reader) mistake(field, problem string) error {
	return &LevelError{cmp.Or(r.lines[field], r.line()), field, problem}
}

func (r *reader) token(field string) (json.Token, error) {
	line := r.line()
	token, err := r.Token()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, &LevelError{line, field, "the text ends too soon; close every brace, bracket and quotation"}
	} else if err != nil {
		return nil, &LevelError{line, field, fmt.Sprintf("%v; look for a missing or extra comma or quotation mark", err)}
	}
	return token, nil
}

func (r *reader) value(field string, into reflect.Value) error {
	r.lines[field] = r.line()
	token, err := r.token(field)
	if err != nil {
		return err
	}
	text, isText := token.(string)
	number, isNumber := token.(float64)
	switch kind := into.Kind(); {
	case kind == reflect.String && isText && into.Type() != reflect.TypeFor[string]():
		into.SetString(strings.ToLower(strings.TrimSpace(text)))
	case kind == reflect.String && isText:
		into.SetString(text)
	case kind == reflect.Bool && (token == true || token == false):
		into.SetBool(token == true)
	case kind == reflect.Int32 && isNumber && number > -1e9 && number < 1e9 && number == float64(int32(number)):
		into.SetInt(int64(int32(number)))
	case kind == reflect.Slice && token == json.Delim('['):
		return r.list(field, into)
	case (kind == reflect.Struct || kind == reflect.Map) && token == json.Delim('{'):
		return r.object(field, into)
	default:
		wanted := map[reflect.Kind]string{
			reflect.String: "text in quotes", reflect.Bool: "true or false", reflect.Int32: "a whole number", reflect.Slice: "a list in [ ]",
		}
		return r.mistake(field, "write "+cmp.Or(wanted[kind], "an object in { }")+" here")
	}
	return nil
}

func (r *reader) list(field string, into reflect.Value) error {
	for i := 0; r.More(); i++ {
		into.Set(reflect.Append(into, reflect.Zero(into.Type().Elem())))
		if err := r.value(fmt.Sprintf("%s[%d]", field, i), into.Index(i)); err != nil {
			return err
		}
	}
	_, err := r.token(field)
	return err
}

func (r *reader) object(field string, into reflect.Value) error {
	members := map[string]reflect.Value{}
	if into.Kind() == reflect.Map {
		into.Set(reflect.MakeMap(into.Type()))
		for _, kind := range Kinds {
			members[string(kind)] = reflect.New(into.Type().Elem()).Elem()
		}
	} else {
		for i := range into.NumField() {
			members[strings.ToLower(into.Type().Field(i).Name)] = into.Field(i)
		}
	}
	for r.More() {
		line := r.line()
		token, err := r.token(field)
		if err != nil {
			return err
		}
		key := strings.ToLower(strings.TrimSpace(fmt.Sprint(token)))
		member, known := members[key]
		if !known {
			return &LevelError{line, field, fmt.Sprintf("there is no key %.40q; use one of %s", key, strings.Join(slices.Sorted(maps.Keys(members)), ", "))}
		}
		inner := strings.TrimPrefix(field+"."+key, ".")
		if first := r.lines[inner]; first > 0 {
			return &LevelError{line, inner, fmt.Sprintf("line %d has it too; remove one", first)}
		}
		if err := r.value(inner, member); err != nil {
			return err
		}
		if into.Kind() == reflect.Map {
			into.SetMapIndex(reflect.ValueOf(Kind(key)), member)
		}
	}
	_, err := r.token(field)
	return err
}
