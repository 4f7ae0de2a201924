package referee

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// checkSyntax also refuses a field that is given twice, of which encoding/json would keep the last in silence.
func checkSyntax(data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the scenario is empty")
	}
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); broken {
		return fmt.Errorf("line %d: not JSON: %w", lineAt(data, syntax.Offset), syntax)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := checkFields(decoder); err != nil {
		return fmt.Errorf("line %d: %w", lineAt(data, decoder.InputOffset()), err)
	}
	return nil
}

func checkFields(decoder *json.Decoder) error {
	opening, err := decoder.Token()
	if _, nested := opening.(json.Delim); !nested {
		return err
	}
	seen := map[string]bool{}
	for decoder.More() {
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			name := strings.ToLower(fmt.Sprint(key))
			if seen[name] {
				return fmt.Errorf("the field %.40q is given twice", key)
			}
			seen[name] = true
		}
		if err := checkFields(decoder); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

func lineAt(data []byte, offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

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
