package api

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/commands"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

// sentTournament keeps the JSON too, which alone tells a field that was left out from one that was set to false.
type sentTournament struct {
	protocol.NewTournament
	raw    []byte
	fields map[string]json.RawMessage
}

// SchemaName is the one that was released.
func (*sentTournament) SchemaName() string { return "NewTournament" }

func (sent *sentTournament) UnmarshalJSON(data []byte) error {
	sent.raw = append([]byte(nil), data...)
	if err := json.Unmarshal(data, &sent.NewTournament); err != nil {
		return err
	}
	return json.Unmarshal(data, &sent.fields)
}

// complete lays what was sent over the tournament that it is a copy of, if any.
func (a *api) complete(ctx context.Context, player string, sent sentTournament) (protocol.NewTournament, error) {
	if sent.CopyOf == "" {
		if sent.fields["name"] == nil {
			return sent.NewTournament, protocol.Refuse(protocol.Malformed, "name is required, unless copy_of names a tournament to copy")
		}
		return sent.NewTournament, nil
	}
	original, err := service.Ask(ctx, a.conn, service.Overview, service.Question{Tournament: sent.CopyOf, By: player})
	if err == nil && !original.You.Organiser {
		err = rules.ErrNotOrganiser
	}
	if err != nil {
		return sent.NewTournament, err
	}
	copied := commands.CopyOf(original)
	if sent.fields["stages"] != nil {
		copied.Stages = nil // Or each new stage would be laid over an old one.
	}
	err = json.Unmarshal(sent.raw, &copied)
	copied.CopyOf = ""
	if sent.fields["stages"] == nil && sent.fields["starts_at"] != nil {
		copied.Stages = commands.MoveStages(original, *cmp.Or(sent.StartsAt, &time.Time{}))
	}
	return copied, err
}
