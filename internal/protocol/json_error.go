package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	fastjson "github.com/go-json-experiment/json/v1"
)

var kindNames = map[reflect.Kind]string{
	reflect.Int: "a whole number", reflect.Float64: "a number", reflect.String: "a string", reflect.Bool: "true or false",
	reflect.Slice: "a list", reflect.Struct: "an object", reflect.Map: "an object",
}

var strictly = jsonv2.JoinOptions(fastjson.DefaultOptionsV1(), jsonv2.RejectUnknownMembers(true))

// DecodeJSON reads one value that a client has sent, and refuses a field that into lacks.
func DecodeJSON(data []byte, into any) error {
	if jsonv2.Unmarshal(data, into, strictly) == nil {
		return nil
	}
	// The standard decoder is slower, and its errors name the field.
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return PlainJSONError(err)
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return errors.New("more follows the first JSON value")
	}
	return nil
}

// PlainJSONError words an error of encoding/json, or nil, for someone who knows nothing of our Go types.
func PlainJSONError(err error) error {
	if err == nil {
		return nil
	}
	wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	if !mistyped {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	cause := fmt.Sprintf("expected %s, and found a JSON %.40s", cmp.Or(kindNames[wrong.Type.Kind()], "another value"), wrong.Value)
	if wrong.Field == "" {
		return errors.New(cause)
	}
	return fmt.Errorf("%s: %s", wrong.Field, cause)
}
