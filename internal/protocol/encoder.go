package protocol

import (
	"encoding/json"
	"strconv"
)

// encoder spells JSON byte for byte as encoding/json does, without reflection. Each method writes
// one member, or with no name one element. Those named "some" leave a zero value out.
type encoder struct {
	data []byte
	// follows says that the open object or array is not empty.
	follows bool
}

func (e *encoder) name(name string) {
	if e.follows {
		e.data = append(e.data, ',')
	}
	e.follows = true
	if name != "" {
		e.data = append(append(append(e.data, '"'), name...), '"', ':')
	}
}

func (e *encoder) open(name string, bracket byte) {
	e.name(name)
	e.data, e.follows = append(e.data, bracket), false
}

func (e *encoder) close(bracket byte) { e.data, e.follows = append(e.data, bracket), true }

func (e *encoder) null(name string) {
	e.name(name)
	e.data = append(e.data, "null"...)
}

func (e *encoder) number(name string, number int) {
	e.name(name)
	e.data = strconv.AppendInt(e.data, int64(number), 10)
}

func (e *encoder) someNumber(name string, number int) {
	if number != 0 {
		e.number(name, number)
	}
}

func (e *encoder) numberIfSet(name string, number *int) {
	if number != nil {
		e.number(name, *number)
	}
}

func (e *encoder) flag(name string, flag bool) {
	e.name(name)
	e.data = strconv.AppendBool(e.data, flag)
}

func (e *encoder) someFlag(name string, flag bool) {
	if flag {
		e.flag(name, flag)
	}
}

func (e *encoder) text(name, text string) {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			e.reflected(name, text)
			return
		}
	}
	e.name(name)
	e.data = append(append(append(e.data, '"'), text...), '"')
}

func (e *encoder) someText(name, text string) {
	if text != "" {
		e.text(name, text)
	}
}

// reflected is for what is rare. The value is of a type that always has a JSON form.
func (e *encoder) reflected(name string, value any) {
	e.name(name)
	encoded, _ := json.Marshal(value)
	e.data = append(e.data, encoded...)
}

func list[T any](e *encoder, name string, items []T, encode func(*T, *encoder)) {
	if items == nil {
		e.null(name)
		return
	}
	e.open(name, '[')
	for i := range items {
		encode(&items[i], e)
	}
	e.close(']')
}

func someList[T any](e *encoder, name string, items []T, encode func(*T, *encoder)) {
	if len(items) > 0 {
		list(e, name, items, encode)
	}
}

func asNumber(number *int, e *encoder) { e.number("", *number) }

func asText[T ~string](text *T, e *encoder) { e.text("", string(*text)) }
