package protocol

import "fmt"

// Cause is a refusal's detail as data, from which a client words it in any language.
type Cause struct {
	Reason string         `json:"reason,omitempty" doc:"Stable, and narrower than the code"`
	Values map[string]any `json:"values,omitempty" doc:"What the reason is about, such as field, min and max"`
}

// Because builds a cause from its reason and pairs of a name and a value. Every reason has the text
// error.reason.REASON in the web client.
func Because(reason string, pairs ...any) Cause {
	cause := Cause{Reason: reason}
	if len(pairs) > 0 {
		cause.Values = map[string]any{}
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		cause.Values[fmt.Sprint(pairs[i])] = pairs[i+1]
	}
	return cause
}

// Refuse builds a refusal that has this cause.
func (c Cause) Refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Detail: fmt.Sprintf(format, args...), Cause: c}
}
