package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

var kindNames = map[reflect.Kind]string{
	reflect.Int: "a whole number", reflect.Float64: "a number", reflect.String: "a string", reflect.Bool: "true or false",
	reflect.Slice: "a list", reflect.Struct: "an object", reflect.Map: "an object",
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
