package apidoc

import (
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"hellapagos/internal/protocol"
)

// enums has the values of each type that is one of a few words. A test holds them to the types' constants.
var enums = map[reflect.Type]string{
	reflect.TypeFor[protocol.Phase]():            "lobby choose vote board over",
	reflect.TypeFor[protocol.Card]():             "water food boat storm",
	reflect.TypeFor[protocol.Action]():           "water food build sabotage",
	reflect.TypeFor[protocol.Character]():        "athlete elder dowser fisher forager carpenter medic sailor lookout scout diplomat drifter",
	reflect.TypeFor[protocol.Status]():           "alive expelled dead left boarded",
	reflect.TypeFor[protocol.Ending]():           "sailed perished stranded abandoned aborted",
	reflect.TypeFor[protocol.Strength]():         "easy normal hard expert",
	reflect.TypeFor[protocol.HappeningKind]():    "lot swap act vote needs storm death boarding end",
	reflect.TypeFor[protocol.Phrase]():           "hello lets_build need_water need_food vote_no expel suspect trust_me thanks sorry good_game",
	reflect.TypeFor[protocol.StageFormat]():      "swiss arena cut final",
	reflect.TypeFor[protocol.Entry]():            "open approval roster",
	reflect.TypeFor[protocol.Period]():           "hour day week",
	reflect.TypeFor[protocol.TournamentStatus](): "open running paused over cancelled",
	reflect.TypeFor[protocol.TableStatus]():      "open counted corrected void",
	reflect.TypeFor[protocol.FeedType]():         "started round_started table_finished round_finished ruling announcement finished cancelled test",
	reflect.TypeFor[protocol.Scope]():            "read play organise",
	reflect.TypeFor[protocol.EntrantStatus]():    "invited pending registered active withdrawn no_show eliminated removed disqualified rejected resting replaced",
	reflect.TypeFor[protocol.TournamentAction](): "join check_in withdraw rest call_organiser add_bots invite approve reject schedule start go pause resume extend " +
		"announce remove disqualify reinstate void correct reissue_link rename redact finish message mute unmute hide_name show_name hide_team show_team " +
		"close_call describe open_chat close_chat add_organiser remove_organiser reset_recovery cancel set_season set_qualifiers stop_repeat create import claim recover " +
		"add_webhook remove_webhook",
}

// addEnums lists the values of each field of such a type, unless its tag does.
func addEnums(schemas huma.Registry) {
	for name, schema := range schemas.Map() {
		described := schemas.TypeFromRef("#/components/schemas/" + name)
		if described == nil || described.Kind() != reflect.Struct {
			continue
		}
		for _, field := range reflect.VisibleFields(described) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			addEnum(schema.Properties[key], field.Type)
		}
	}
}

// addEnum uses an extension, which huma writes out and does not enforce. So a request with a wrong
// word still reaches the rules, whose refusal has its own code and names the cause.
func addEnum(schema *huma.Schema, of reflect.Type) {
	switch {
	case schema == nil || schema.Enum != nil:
	case of.Kind() == reflect.Pointer:
		addEnum(schema, of.Elem())
	case of.Kind() == reflect.Slice:
		addEnum(schema.Items, of.Elem())
	case enums[of] != "":
		var values []any
		for value := range strings.FieldsSeq(enums[of]) {
			values = append(values, value)
		}
		if schema.Nullable {
			values = append(values, nil)
		}
		schema.Extensions = map[string]any{"enum": values}
	}
}
