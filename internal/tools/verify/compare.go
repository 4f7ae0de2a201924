package verify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"hellapagos/internal/domain/record"
)

var complaints = map[record.Kind]string{
	record.Deal:    "the seating or the deal is not what the seed, the entropy and the settings give",
	record.Shuffle: "the shuffle is not what the seed and the entropy give",
	record.Reveal:  "the cards turned up are not the top of the deck",
	record.Outcome: "the round's outcome does not follow from the moves",
	record.End:     "the result does not follow from the moves",
}

// compare names the first thing in which a line differs from what it should be.
func compare(got, want record.Line) error {
	if got.Kind != want.Kind {
		return fmt.Errorf("a %q line is due, not a %.20q line", want.Kind, got.Kind)
	}
	want.Number = got.Number
	if reflect.DeepEqual(got, want) {
		return nil
	}
	// An empty list and none at all are spelled the same.
	gotJSON, wantJSON := got.JSON(), want.JSON()
	if bytes.Equal(gotJSON, wantJSON) {
		return nil
	}
	complaint, known := complaints[want.Kind]
	if !slices.Equal(got.Lot, want.Lot) {
		return fmt.Errorf("the lot is not what the seed and the entropy give: it is %v, and should be %v", got.Lot, want.Lot)
	}
	if !known {
		complaint = "the line does not fit the game"
	}
	return fmt.Errorf("%s: %s", complaint, strings.TrimPrefix(difference("", gotJSON, wantJSON), "."))
}

// difference descends into two JSON values that are not the same.
func difference(path string, got, want json.RawMessage) string {
	var gotFields, wantFields map[string]json.RawMessage
	if json.Unmarshal(got, &gotFields) == nil && json.Unmarshal(want, &wantFields) == nil {
		for _, key := range slices.Concat(slices.Sorted(maps.Keys(wantFields)), slices.Sorted(maps.Keys(gotFields))) {
			if !bytes.Equal(gotFields[key], wantFields[key]) {
				return difference(path+"."+key, gotFields[key], wantFields[key])
			}
		}
	}
	var gotItems, wantItems []json.RawMessage
	if json.Unmarshal(got, &gotItems) == nil && json.Unmarshal(want, &wantItems) == nil {
		gotItems, wantItems = append(gotItems, nil), append(wantItems, nil)
		for i := range min(len(gotItems), len(wantItems)) {
			if !bytes.Equal(gotItems[i], wantItems[i]) {
				return difference(fmt.Sprintf("%s[%d]", path, i), gotItems[i], wantItems[i])
			}
		}
	}
	return fmt.Sprintf("%s is %.120s, and should be %.120s", path, orAbsent(got), orAbsent(want))
}

func orAbsent(value json.RawMessage) string {
	if value == nil {
		return "absent"
	}
	return string(value)
}
