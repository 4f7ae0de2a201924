package protocol

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var awkwardTexts = []string{"water", "a b~", `"`, `\`, "<", ">", "&", "\x00\n\t", "\x7f", "سارا", "\u2028", "\xff"}

// fill reaches every field by reflection, so that a new one fails the tests until it is encoded.
func fill(value reflect.Value, random *rand.Rand) {
	if random.IntN(4) == 0 {
		return
	}
	switch value.Kind() {
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int:
		value.SetInt(random.Int64N(2000) - 100)
	case reflect.String:
		value.SetString(awkwardTexts[random.IntN(len(awkwardTexts))])
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), random)
	case reflect.Slice:
		length := random.IntN(3)
		value.Set(reflect.MakeSlice(value.Type(), length, length))
		for i := range length {
			fill(value.Index(i), random)
		}
	case reflect.Struct:
		if moment, isTime := value.Addr().Interface().(*time.Time); isTime {
			*moment = time.UnixMilli(random.Int64N(1 << 42)).In(time.FixedZone("", 1800*random.IntN(3)))
			return
		}
		for i := range value.NumField() {
			fill(value.Field(i), random)
		}
	default:
		panic("fill does not know " + value.Type().String())
	}
}

func TestAViewIsSpelledAsItsTagsSay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var view View
		fill(reflect.ValueOf(&view).Elem(), random)
		plain, err := json.Marshal(view)
		require.NoError(t, err)
		require.Equal(t, "kept"+string(plain), string(view.AppendJSON([]byte("kept"))))
	}
}

func TestAMoveIsSpelledAsItsTagsSayUnlessItIsANo(t *testing.T) {
	type tagged Move
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var move Move
		fill(reflect.ValueOf(&move).Elem(), random)
		plain, err := json.Marshal(tagged(move))
		require.NoError(t, err)
		if len(move.Actions) == 0 && len(move.Leave) == 0 && move.Expel == nil {
			plain = []byte(`{"expel":null}`)
		}
		require.Equal(t, string(plain), string(move.appendJSON(nil)))
	}
}
