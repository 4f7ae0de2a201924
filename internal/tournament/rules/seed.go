package rules

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/deal"
	"hellapagos/internal/protocol"
)

// Commitment is the hash of the seed, which is public from the start.
func (s *State) Commitment() string { return deal.Commitment(s.seed()) }

// GameID is the ID of a table's game. It is the same each time, so a table can't be made twice.
func GameID(tournament string, place Place) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "hellapagos/tournament/game/%s/%d/%d", tournament, place.Round, place.Table))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:10]))
}

// NewTable describes the game of the table at an index of Tables.
func (s *State) NewTable(index int) *protocol.NewTable {
	table, place := &s.Tables[index], s.PlaceOf(index)
	seed := deal.TableSeed(s.seed(), place.Round, place.Table)
	seated := make([]protocol.Sitter, len(table.Entrants))
	for position, number := range table.Entrants {
		e := s.Entrant(number)
		seated[position] = protocol.Sitter{Player: e.LastPlayer(), Bot: e.Bot, Entropy: e.Entropy}
	}
	settings := settingsOf(s.Plan.TableRules, s.Plan.Stages[s.Rounds[place.Round-1].Stage-1].TableRules)
	return &protocol.NewTable{
		Settings: settings,
		Seated:   seated,
		Seed:     hex.EncodeToString(seed[:]),
		Origin: &protocol.Origin{
			Kind: protocol.OriginTournament, Tournament: s.ID, Round: place.Round, Table: place.Table,
			Commitment: s.Commitment(), CasterDelay: s.Plan.CasterDelay, Unrated: !settings.Rateable(),
		},
	}
}

func (s *State) seed() [32]byte {
	seed, _ := deal.ParseSeed(s.Seed) // It was written by create.
	return seed
}

// derive gives randomness for one purpose, which tells nothing of the seed.
func (s *State) derive(purpose string, number int) [32]byte {
	return sha256.Sum256([]byte("hellapagos/tournament/" + purpose + "/" + s.Seed + "/" + strconv.Itoa(number)))
}

func (s *State) lot(number int) uint32 {
	drawn := s.derive("lot", number)
	return binary.BigEndian.Uint32(drawn[:])
}

func botPlayer(number int) string { return domain.BotPrefix + strconv.Itoa(number) }
