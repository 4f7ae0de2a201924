package referee

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// decodeObject reads well-formed JSON strictly, and words its errors for a scenario's author.
func decodeObject(data []byte, into any) error {
	if data = bytes.TrimSpace(data); data[0] != '{' {
		return fmt.Errorf("expected an object, not %s", excerpt(data))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return fmt.Errorf("%s: expected %s, and found a JSON %s", wrong.Field, kindNames[wrong.Type.Kind()], wrong.Value)
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

var kindNames = map[reflect.Kind]string{
	reflect.Int: "a whole number", reflect.String: "a string", reflect.Bool: "true or false",
	reflect.Slice: "a list", reflect.Struct: "an object",
}

func excerpt(value []byte) string {
	return fmt.Sprintf("%.40s", strings.Join(strings.Fields(string(value)), " "))
}
