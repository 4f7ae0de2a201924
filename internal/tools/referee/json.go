package referee

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"hellapagos/internal/protocol"
)

// decodeObject reads well-formed JSON strictly, and words its errors for a scenario's author.
func decodeObject(data []byte, into any) error {
	data = bytes.TrimSpace(data)
	if data[0] != '{' {
		return fmt.Errorf("expected an object, not %s", excerpt(data))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return protocol.PlainJSONError(decoder.Decode(into))
}

func excerpt(value []byte) string {
	return fmt.Sprintf("%.40s", strings.Join(strings.Fields(string(value)), " "))
}
