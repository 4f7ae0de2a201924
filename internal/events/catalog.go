package events

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	fastjson "github.com/go-json-experiment/json/v1"
)

// Catalog knows the event types of one kind of log.
type Catalog map[string]reflect.Type

// NewCatalog lists event types by example.
func NewCatalog(examples ...Event) Catalog {
	catalog := make(Catalog, len(examples))
	for _, example := range examples {
		catalog[example.EventType()] = reflect.TypeOf(example).Elem()
	}
	return catalog
}

const typePrefix = `{"type":"`

// Encode gives an event's stored form: its own fields, after its type.
func Encode(event Event) ([]byte, error) {
	fields, err := fastjson.Marshal(event)
	if err != nil {
		return nil, fmt.Errorf("encode a %s event: %w", event.EventType(), err)
	}
	data := make([]byte, 0, len(typePrefix)+len(event.EventType())+len(fields)+2)
	data = append(append(append(data, typePrefix...), event.EventType()...), '"')
	if len(fields) > len("{}") {
		data = append(data, ',')
	}
	return append(data, fields[1:]...), nil
}

// Decode reads a stored event. An unknown type is an error, never skipped.
func (c Catalog) Decode(data []byte) (Event, error) {
	name, err := typeOf(data)
	if err != nil {
		return nil, err
	}
	shape, known := c[name]
	if !known {
		return nil, fmt.Errorf("unknown event type %.40q", name)
	}
	event, _ := reflect.New(shape).Interface().(Event)
	if fastjson.Unmarshal(data, event) != nil {
		return nil, fmt.Errorf("a %s event has the wrong shape", name)
	}
	return event, nil
}

func typeOf(data []byte) (string, error) {
	// Encode puts the type first, which spares a second parse.
	if rest, ok := bytes.CutPrefix(data, []byte(typePrefix)); ok {
		name, _, _ := bytes.Cut(rest, []byte(`"`))
		return string(name), nil
	}
	var head struct {
		Type string `json:"type"`
	}
	if fastjson.Unmarshal(data, &head) != nil {
		return "", errors.New("an event is not a JSON object")
	}
	return head.Type, nil
}
