package verify_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/deal"
	"hellapagos/internal/domain/record"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
	"hellapagos/internal/tools/verify"
)

func TestTheRecordsOfAThousandRandomGamesHold(t *testing.T) {
	const games, batch = 1000, 250
	for first := uint64(0); first < games; first += batch {
		t.Run(fmt.Sprint("from ", first), func(t *testing.T) {
			t.Parallel()
			for number := first; number < first+batch; number++ {
				table := gametest.Random(t, number, nil)
				report, err := verify.Record(table.Record, verify.Kept{Hash: table.Chain.Hash})
				require.NoError(t, err, "game %d", number)
				require.Equal(t, table.Sealed(), report.Sealed())
				require.Equal(t, table.Round, report.Rounds)
				for _, secret := range []string{`"expel"`, `"leave"`, `"replaced"`} {
					require.False(t, table.Sealed() && bytes.Contains(table.Record, []byte(secret)), "game %d holds %s", number, secret)
				}
			}
		})
	}
}

func TestTheRecordOfALobbyThatNeverStartedHolds(t *testing.T) {
	for by, kind := range map[string]protocol.CommandType{"p0": protocol.Leave, "": protocol.Abort} {
		table := gametest.New(t, 0).Create("p0", protocol.NewTable{})
		table.Send(by, kind)
		report, err := verify.Record(table.Record, verify.Kept{})
		require.NoError(t, err)
		assert.Equal(t, table.Ending, report.End.Ending)
	}
}

func TestADroppedRepeatedOrMovedLineIsNamed(t *testing.T) {
	lines := slices.Collect(bytes.Lines(gametest.Random(t, 1, nil).Record))
	check := func(cause string, tampered [][]byte) {
		_, err := verify.Record(bytes.Join(tampered, nil), verify.Kept{})
		assert.ErrorContains(t, err, cause)
	}
	for i := range lines {
		check("dropped", slices.Concat(lines[:i], lines[i+1:]))
		check(fmt.Sprintf("line %d is repeated", i+1), slices.Concat(lines[:i+1], lines[i:]))
		if i > 0 {
			check("moved", slices.Concat(lines[:i-1], lines[i:i+1], lines[i-1:i], lines[i+1:]))
		}
	}
}

func TestAChangeToAnyByteIsCaught(t *testing.T) {
	table := gametest.New(t, 0).Create("p0", protocol.NewTable{})
	table.Send("p0", protocol.Leave)
	for i := range table.Record {
		tampered := slices.Clone(table.Record)
		tampered[i] ^= 1
		_, err := verify.Record(tampered, verify.Kept{})
		if tampered[i] != '\v' { // The last newline turns into other white space.
			require.Error(t, err, "byte %d", i)
		}
	}
}

// forgery changes the first line that it can, and says whether it could.
type forgery struct {
	name, cause string
	change      func(*record.Line) bool
}

func on(kind record.Kind, change func(*record.Line)) func(*record.Line) bool {
	return func(line *record.Line) bool {
		if line.Kind == kind {
			change(line)
		}
		return line.Kind == kind
	}
}

func onHappening(kind protocol.HappeningKind, change func(*protocol.Happening)) func(*record.Line) bool {
	return func(line *record.Line) bool {
		i := slices.IndexFunc(line.Happenings, func(h protocol.Happening) bool { return h.Kind == kind })
		if i >= 0 {
			change(&line.Happenings[i])
		}
		return i >= 0
	}
}

func otherCard(line *record.Line) {
	if line.Cards[0] == protocol.CardStorm {
		line.Cards[0] = protocol.CardWater
	} else {
		line.Cards[0] = protocol.CardStorm
	}
}

func withdrawBallot(line *record.Line) bool {
	i := slices.IndexFunc(line.Moves, func(move *protocol.Move) bool { return move != nil && move.Expel != nil })
	if i >= 0 {
		line.Moves[i] = &protocol.Move{}
	}
	return i >= 0
}

var forgeries = []forgery{
	{"seed", "the seed does not match the commitment", on(record.Table, func(l *record.Line) { l.Seed = strings.Repeat("0", 64) })},
	{"seed and commitment", "the seating or the deal", on(record.Table, func(l *record.Line) {
		l.Seed, l.Commitment = strings.Repeat("0", 64), deal.Commitment([32]byte{})
	})},
	{"entropy", "the seating or the deal", on(record.Table, func(l *record.Line) { l.Players[0].Entropy += "x" })},
	{"option", "life must be from 1 to 4", on(record.Table, func(l *record.Line) { l.Options.Life = new(9) })},
	{"seating", `seats[0].player is`, on(record.Deal, func(l *record.Line) {
		l.Seats[0].Player, l.Seats[1].Player = l.Seats[1].Player, l.Seats[0].Player
	})},
	{"character", `hidden is`, on(record.Deal, func(l *record.Line) { l.Hidden = l.Seats[0].Character })},
	{"card in the deck", "the shuffle is not what the seed and the entropy give: cards[0]", on(record.Shuffle, otherCard)},
	{"card turned up", "not the top of the deck: cards[0]", on(record.Reveal, otherCard)},
	{"lot", "the lot is not what the seed and the entropy give", func(l *record.Line) bool {
		slices.Reverse(l.Lot)
		return l.Lot != nil
	}},
	{"ballot", "does not follow from the moves", withdrawBallot},
	{"illegal choice", "round 1, choose: seat 0: a choice is one action", on(record.Moves, func(l *record.Line) { l.Moves[0] = &protocol.Move{} })},
	{"illegal replaced move", "there is no seat 11", func(l *record.Line) bool {
		return l.Move != nil && l.Move.Expel != nil && on(record.Replaced, func(l *record.Line) { l.Move.Expel = new(11) })(l)
	}},
	{"vote's total", ".no is 99", onHappening(protocol.HappenedVote, func(h *protocol.Happening) { h.No = 99 })},
	{"boarding's total", "", onHappening(protocol.HappenedBoarding, func(h *protocol.Happening) { h.Named[0] += 11 })},
	{"who was left", "does not follow from the moves", onHappening(protocol.HappenedBoarding, func(h *protocol.Happening) { h.Seats = h.Seats[1:] })},
	{"supplies", "seats[1].water is", on(record.Outcome, func(l *record.Line) { l.Seats[1].Water++ })},
	{"winners", "the result does not follow from the moves: winners", on(record.End, func(l *record.Line) { l.Winners = append(l.Winners, 0) })},
	{"ending", "", on(record.End, func(l *record.Line) { l.Ending = protocol.Abandoned })},
}

func TestForgeriesAreCaughtEvenWithTheChainRecomputed(t *testing.T) {
	tried := map[string]int{}
	for _, number := range []uint64{1, 2, 3, 4, 9, 10, 11, 12} {
		genuine := gametest.Random(t, number, nil).Record
		for _, forgery := range forgeries {
			lines, _, err := record.Parse(genuine)
			require.NoError(t, err)
			changed := 0
			for changed < len(lines) && !forgery.change(&lines[changed]) {
				changed++
			}
			if changed == len(lines) {
				continue
			}
			tried[forgery.name]++
			forged := rechain(lines)
			_, err = verify.Record(forged, verify.Kept{})
			assert.ErrorContains(t, err, forgery.cause, "game %d: %s", number, forgery.name)

			_, err = verify.Record(withHashesOf(genuine, forged), verify.Kept{})
			assert.ErrorContains(t, err, fmt.Sprintf("line %d (%s) was changed", changed+1, lines[changed].Kind))
		}
	}
	assert.Len(t, tried, len(forgeries), "some forgery was never tried: %v", tried)
}

func TestALineOfPlayCannotBeDroppedOrRepeatedEvenWithTheChainRecomputed(t *testing.T) {
	for _, number := range []uint64{1, 9} {
		lines, _, err := record.Parse(gametest.Random(t, number, nil).Record)
		require.NoError(t, err)
		for i, line := range lines {
			if line.Kind == record.Replaced || line.Kind == record.Reseat {
				continue
			}
			_, dropped := verify.Record(rechain(slices.Concat(lines[:i], lines[i+1:])), verify.Kept{})
			_, repeated := verify.Record(rechain(slices.Concat(lines[:i+1], lines[i:])), verify.Kept{})
			assert.Error(t, dropped, "game %d, line %d", number, i+1)
			assert.Error(t, repeated, "game %d, line %d", number, i+1)
		}
	}
}

func TestWhatWasKeptCatchesAnotherGamesRecord(t *testing.T) {
	mine, other := gametest.Random(t, 0, nil), gametest.Random(t, 16, nil)
	kept := verify.Kept{Hash: strings.ToUpper(mine.Chain.Hash), Commitment: deal.Commitment(mine.SeedBytes())}
	_, err := verify.Record(append([]byte("\ufeff"), bytes.ReplaceAll(mine.Record, []byte("\n"), []byte("\r\n\r\n"))...), kept)
	require.NoError(t, err)
	_, err = verify.Record(other.Record, verify.Kept{Hash: kept.Hash})
	require.ErrorContains(t, err, "last hash is "+other.Chain.Hash)
	_, err = verify.Record(other.Record, verify.Kept{Commitment: kept.Commitment})
	require.ErrorContains(t, err, "the commitment is")
}

func TestARecordThatAToolWroteAgainHoldsOnlyIfItSaysTheSame(t *testing.T) {
	table := gametest.Random(t, 1, nil)
	var sorted []byte
	for text := range bytes.Lines(table.Record) {
		var fields map[string]any
		require.NoError(t, json.Unmarshal(text, &fields))
		again, err := json.Marshal(fields)
		require.NoError(t, err)
		sorted = append(append(sorted, bytes.ReplaceAll(again, []byte(`":`), []byte(`": `))...), '\n')
	}
	_, err := verify.Record(sorted, verify.Kept{Hash: table.Chain.Hash})
	require.NoError(t, err)
	for _, extra := range []string{`"note": 1, `, `"hidden": "x", `, `"Hidden": "x", `} {
		_, err := verify.Record(bytes.Replace(sorted, []byte(`"hidden"`), []byte(extra+`"hidden"`), 1), verify.Kept{})
		assert.ErrorContains(t, err, "line 2 (deal) was changed", extra)
	}
}

func TestARecordHoldsInAnyLayoutOfItsLines(t *testing.T) {
	table := gametest.Random(t, 1, nil)
	var indented bytes.Buffer
	var lines []json.RawMessage
	for text := range bytes.Lines(table.Record) {
		require.NoError(t, json.Indent(&indented, text, "", "  "))
		lines = append(lines, text)
	}
	list, err := json.MarshalIndent(lines, "", "\t")
	require.NoError(t, err)
	for layout, data := range map[string][]byte{
		"indented": indented.Bytes(), "one list": list, "carriage returns": bytes.ReplaceAll(table.Record, []byte("\n"), []byte("\r")),
	} {
		_, err := verify.Record(data, verify.Kept{Hash: table.Chain.Hash})
		require.NoError(t, err, layout)
		_, err = verify.Record(bytes.Replace(data, []byte(`"hidden"`), []byte(`"note": 1, "hidden"`), 1), verify.Kept{})
		assert.ErrorContains(t, err, "line 2 (deal) was changed", layout)
		_, err = verify.Record(append(data, "}"...), verify.Kept{})
		assert.ErrorContains(t, err, "is not a line of a game's record", layout)
	}
}

func TestASavedRefusalIsNamedAsOne(t *testing.T) {
	_, err := verify.Record([]byte(`{"title":"Conflict","status":409,"code":"not_over","detail":"the game is not over"}`), verify.Kept{})
	assert.ErrorContains(t, err, `refusal to give one: "not_over", "the game is not over"`)
}

func TestATournamentsSeedMustGiveTheTables(t *testing.T) {
	revealed := [32]byte{7}
	recordOf := func(seed [32]byte, origin *protocol.Origin) []byte {
		table := gametest.New(t, 0).Create("", protocol.NewTable{
			Origin: origin, Seed: hex.EncodeToString(seed[:]), Seated: []protocol.Sitter{{Player: "a"}, {Player: "b"}, {Player: "c"}},
		})
		table.Send("", protocol.Abort)
		return table.Record
	}
	origin := &protocol.Origin{Kind: protocol.OriginTournament, Round: 2, Table: 5, Commitment: deal.Commitment(revealed)}
	kept := verify.Kept{TournamentSeed: hex.EncodeToString(revealed[:])}
	fair := recordOf(deal.TableSeed(revealed, 2, 5), origin)

	_, err := verify.Record(fair, kept)
	require.NoError(t, err)
	_, err = verify.Record(fair, verify.Kept{TournamentSeed: strings.Repeat("0", 64)})
	require.ErrorContains(t, err, "does not match the tournament's commitment")
	_, err = verify.Record(recordOf(deal.TableSeed(revealed, 2, 6), origin), kept)
	require.ErrorContains(t, err, "for round 2, table 5")
	_, err = verify.Record(recordOf(revealed, nil), kept)
	require.ErrorContains(t, err, "no tournament's table")
}

func rechain(lines []record.Line) (text []byte) {
	var chain record.Chain
	for _, line := range lines {
		text = append(text, chain.Append(line)...)
	}
	return text
}

func withHashesOf(genuine, forged []byte) (text []byte) {
	const tail = 64 + len("\"}\n")
	originals := slices.Collect(bytes.Lines(genuine))
	for i, line := range slices.Collect(bytes.Lines(forged)) {
		text = slices.Concat(text, line[:len(line)-tail], originals[i][len(originals[i])-tail:])
	}
	return text
}
