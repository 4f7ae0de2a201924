package roster_test

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/roster"
)

func parse(data []byte) ([]roster.Entrant, error) {
	read, err := readWith(string(data), "")
	return read.Entrants, err
}

func readWith(text, query string) (roster.Roster, error) {
	values, _ := url.ParseQuery(query)
	choices, err := roster.ChoicesOf(values)
	if err != nil {
		return roster.Roster{}, err
	}
	file, err := roster.OpenText([]byte(text), choices.Encoding)
	if err != nil {
		return roster.Roster{}, err
	}
	return file.Read(choices)
}

const (
	eva       = "Eva Holm|||\n"
	evaRated  = "Eva Holm||1840|\n"
	evaAndJon = "Eva Holm|||\nJon Dahl|||\n"
)

func TestRealListsAreRead(t *testing.T) {
	for _, c := range []struct{ file, query, want string }{
		{"Name,First name\nHolm,Eva\n", "", eva},
		{"Vorname;Name\nEva;Holm\n", "", eva},
		{"First,Last\nEva,Holm\n", "", eva},
		{"Last,First,Rtg\nHolm,Eva,1840\n", "", evaRated},
		{"Nom;Prénom\nHolm;Eva\n", "", eva},
		{"Your first name,Your last name\nEva,Holm\n", "", eva},
		{"Name,Rtg\nEva Holm,1840\n", "", evaRated},
		{"No.;Name;FIDE ID;RtgI;RtgN\n1;Eva Holm;1700123;1840;0\n", "", evaRated},
		{"Name,Rating (FIDE),Rating change\nEva Holm,1840,12\n", "", evaRated},
		{"Name,Current ELO\nEva Holm,1840\n", "", evaRated},
		{"Name,StdRating\nEva Holm,1840\n", "", evaRated},
		{"Name:,Spring open\n\nGamer Tag,Rtg\nEva Holm,1840\n", "", evaRated},
		{"Gamer Tag\nEva Holm\n", "", eva},
		{"Seed,Participant Name,Participant Username\n1,Eva Holm,eva77\n", "", eva},
		{"Nickname;Team\nEva Holm;Red\n", "", "Eva Holm|Red||\n"},
		{"Username\tMMR\nEva Holm\t1840\n", "", evaRated},
		{"Participants\n\n#,Gamertag\n1,Eva Holm\n", "", eva},
		{"Timestamp,Username,What is your name?,Which team are you on?\n1/3/2026,e@x.org,Eva Holm,Red\n", "", "Eva Holm|Red||\n"},
		{"Timestamp,Your name (first and last),Your parent's name,Role\n1/3,Eva Holm,Ida,Player\n2/3,Jon Dahl,Ola,Coach\n", "", evaAndJon},
		{"Timestamp,Please enter your first and last name\n1/3,Eva Holm\n", "", eva},
		{"Timestamp,What should we call you?\n1/3,Eva Holm\n", "", eva},
		{"PlayerFirstName,PlayerLastName\nEva,Holm\n", "", eva},
		{"Players\n\nUsername\nEva Holm\n", "", eva},
		{"Gamer Tag\nAlias\nEva Holm\n", "", "Alias|||\n" + eva},
		{"Nome,Clube\nEva Holm,Faro\n", "", eva},
		{"Participants\nNome\nEva Holm\n", "", eva},
		{"Nome;Cognome;Squadra\nEva;Holm;Red\n", "", "Eva Holm|Red||\n"},
		{"Nome,Apelido,Equipa\nEva,Holm,Red\n", "", "Eva Holm|Red||\n"},
		{"Nombre,Apellidos,Equipo,Elo\nEva,Holm,Red,1840\n", "", "Eva Holm|Red|1840|\n"},
		{"Nom;Équipe\nEva Holm;Red\n", "", "Eva Holm|Red||\n"},
		{"Nombre;Nom;Prénom\n2;Holm;Eva\n", "", eva},
		{"ADI SOYADI;Takım\nEva Holm;Red\n", "", "Eva Holm|Red||\n"},

		{"Name,First name\nEva Holm,Eva\n\"Dahl, Jon\",Jon\n", "", "Eva Holm|||\nDahl, Jon|||\n"},
		{"First name,Last\nEva,3\n", "", "Eva|||\n"},
		{"Members,2026\nPlayer,Rank\nEva Holm,1\n", "", eva},
		{"Player,First name\nslayer,Eva\n", "", "slayer|||\n"},
		{"name,first,last,nickname\nEva Holm,3,1,evie\n", "", eva},
		{"name,FIDE,rating system,club\nEva Holm,1700123,elo,Faro\n", "", eva},
		{"name\nCount\nPlayer 2\n50 Cent\nPage\nTotal Chaos\n", "", "Count|||\nPlayer 2|||\n50 Cent|||\nPage|||\nTotal Chaos|||\n"},

		{"Nome,Clube\nEva Holm,Faro\n", "header=1&columns=name:1,team:2", "Eva Holm|Faro||\n"},
		{"Nome,Clube\nEva Holm,Faro\n", "columns=name:1,team:2", "Eva Holm|Faro||\n"},
		{"Eva Holm\nJon Dahl\n", "header=0", evaAndJon},
		{"Eva Holm,1840\n", "columns=name:1,rating:2", evaRated},
		{"1;Holm, Eva;1840,5\n2;Dahl, Jon;\n", "header=0&columns=name:2,rating:3", "Holm, Eva||1840.5|\nDahl, Jon|||\n"},
		{"Eva Holm\nJon Dahl,Red\nAl\n", "header=0&columns=name:1,team:2", "Eva Holm|||\nJon Dahl|Red||\nAl|||\n"},
		{"Spring open, 2026\n\nA;B\nHolm;Eva\n", "header=3&columns=name:2,surname:1", eva},
		{"Spring open\nEva Holm\n", "header=0&skip=1", eva},
		{"name,team,rating\nEva Holm,Red,x\n", "columns=name:1", eva},
		{"name,name\nx,Eva Holm\n", "columns=name:2", eva},
		{"name\nEva Holm\n\"Bob\nJon Dahl\n2 entries as of 1 March\n", "skip=3,5", evaAndJon},
		{"name\nEva Holm\n2 Players\n", "keep=3", "Eva Holm|||\n2 Players|||\n"},
	} {
		read, err := readWith(c.file, c.query)
		if assert.NoError(t, err, c.file) {
			assert.Equal(t, c.want, listed(read.Entrants), c.file)
		}
	}
}

func TestAGuessThatCouldBeWrongIsAQuestion(t *testing.T) {
	for _, c := range []struct{ file, query, asks, says string }{
		{"Namn,Klubb\nEva Holm,Faro\n", "", "columns", "header=1&columns=name:1"},
		{"Nome,Apelido\nEva Holm,Evinha\n", "", "columns", "surnames or nicknames"},
		{"Joueur;Nombre\nEva Holm;2\n", "", "columns", "columns=name:1"},
		{"Eva Holm,Member\nJon Dahl,Member\nAnn Berg,Student\n", "", "columns", "header=0"},
		{"Eva Holm\nJon Dahl\n\nStudents\nAnn Berg\nBo Ek\n", "", "header", "a title or entrants"},
		{"Display name,First name,Last name\nevah,Eva,Holm\n", "", "columns", "columns=name:2,surname:3"},
		{"Player,First name,Last name\n1,Eva,Holm\n", "", "columns", "columns=name:2,surname:3"},
		{"Name,First name,Last name\n\"Holm, Eva\",Eva,Holm\n", "", "columns", "columns=name:2,surname:3"},
		{"Nick\nEva Holm\n", "", "columns", "header=0"},
		{"Participants\nNamn\nEva Holm\n", "", "columns", "may be a title"},
		{"name\nEva Holm\n\nThanks to all our sponsors for their support\n", "", "skip", "skip=4"},
		{"Eva Holm\nNo Name\nTag\nJon Dahl\n", "", "columns", "header=0"},
		{"Eva Holm,Faro\nJon Dahl,Oslo\n", "header=0", "columns", "columns=name:1"},
		{"Eva Holm,Faro\n", "columns=name:1", "header", "could be a header or an entrant"},
		{"Nickname,Username\nEva,eva77\n", "", "columns", `"Nickname" and "Username" could each be the name`},
		{"Name,Std Rtg,Rapid Rtg\nEva,1840,1700\n", "", "columns", "columns=name:1,rating:2"},
		{"Name,First name\nHolm,Eva\nJon Dahl,Jon\n", "", "columns", "whole names or surnames"},
		{"name\nEva\n", "columns=name:3", "columns", "the file has 1"},
		{"name,team\nEva,Red\n", "columns=team:2", "columns", "which is the name"},
		{"name\nEva\n", "header=9", "header", "row 9: it is empty or missing"},
		{"name\nEva\n", "sheet=2", "sheet", "no sheet 2"},
	} {
		_, err := readWith(c.file, c.query)
		if assert.ErrorContains(t, err, c.says, c.file) {
			assert.Equal(t, protocol.BadRoster, protocol.CodeOf(err))
			assert.Equal(t, c.asks, roster.ProblemOf(err).Asks, c.file)
		}
	}
}

func TestAFooterIsNoEntrant(t *testing.T) {
	for _, footer := range []string{
		"2 entries as of 1 March", "Total: 2", "Total players: 2", "2 players", "(2 rows)", "Generated on 1 March", "Last updated: Monday",
		"Page 1 of 1", "Source: the club's site", "Correct as of 1.3.", "# exported by Swiss-Manager", "2026-03-01", "۲ نفر", "End of list",
		"Stand vom 1. März um 18 Uhr",
	} {
		file := "name\nEva Holm\nJon Dahl\n" + footer + "\n"
		_, err := readWith(file, "")
		if assert.ErrorContains(t, err, "skip=4", footer) {
			assert.Equal(t, 4, roster.ProblemOf(err).Row)
		}
		read, err := readWith(file, "skip=4")
		require.NoError(t, err)
		assert.Equal(t, evaAndJon, listed(read.Entrants))
	}
}

func TestTotalsAndNotesAreFoundInAnyColumn(t *testing.T) {
	const top, middle = "No.,First name,Last name,Rating\n1,Eva,Holm,\n", "2,Jon,Dahl,\n"
	for below, rows := range map[string][]int{
		middle + ",,Total,\n":                         {4},
		middle + ",2,Total,\n":                        {4},
		middle + ",Total,2 players,\n":                {4},
		middle + "Total,2,,\n":                        {4},
		middle + ",,Total,3540\nSigned,,,\n":          {4, 5},
		middle + "2 entries,,,\nPrinted on 1 March\n": {4, 5},
		middle + "\nPlease pay at the door\nThanks\n": {5, 6},
		",Subtotal,,1\n" + middle + ",Total,,2\n":     {3, 5},
	} {
		_, err := readWith(top+below, "")
		require.ErrorContains(t, err, "and not an entrant", below)
		assert.Equal(t, rows, roster.ProblemOf(err).Rows, below)
		read, err := readWith(top+below, advice.FindString(err.Error()))
		require.NoError(t, err, below)
		assert.Equal(t, evaAndJon, listed(read.Entrants), below)
	}
	read, err := readWith(top+"2,Li,Sum,\n3,Jean,Total,\n", "")
	require.NoError(t, err)
	assert.Equal(t, eva+"Li Sum|||\nJean Total|||\n", listed(read.Entrants))
}

var advice = regexp.MustCompile(`skip=[\d,]+`)

func TestSomeoneListedTwiceIsAQuestion(t *testing.T) {
	for file, rows := range map[string][]int{
		"Name,Email\nEva Holm,eva@example.com\nJon Dahl,jon@example.com\nEva Holm,eva@example.com\n":       {4},
		"Sent,Name,Email\n9:00,Eva Holm,eva@example.com\n9:05,Jon Dahl,\n9:10,EVA  HOLM,Eva@Example.com\n": {4},
		"Sent,Name,Phone\n9:00,Eva Holm,0912 345 6789\n9:05,Jon Dahl,\n9:10,Eva Holm,۰۹۱۲۳۴۵۶۷۸۹\n":        {4},
		"Name,Born\nEva Holm,1990\nJon Dahl,1985\nEva Holm,1990\nJon Dahl,1985\nEva Holm,1990\n":           {4, 5, 6},
	} {
		_, err := readWith(file, "")
		require.ErrorContains(t, err, "seems to be the same person as in row 2", file)
		assert.Equal(t, rows, roster.ProblemOf(err).Rows)
		skip := advice.FindString(err.Error())
		read, err := readWith(file, skip)
		require.NoError(t, err)
		assert.Equal(t, evaAndJon, listed(read.Entrants))
		read, err = readWith(file, strings.Replace(skip, "skip", "keep", 1))
		require.NoError(t, err)
		assert.Len(t, read.Entrants, 2+len(rows))
	}
	for _, two := range []string{
		"Name,Email\nEva,eva@example.com\nEva,holm@example.com\n", "Name,Email\nEva,home@example.com\nJon,home@example.com\n",
		"Name,Team,Paid\nEva,Red,yes\nEva,Blue,yes\n", "Name,Email,Ref\nEva,home@example.com,1\nEva,home@example.com,2\n",
	} {
		read, err := readWith(two, "")
		require.NoError(t, err, two)
		assert.Len(t, read.Entrants, 2)
	}
}

func TestBadChoicesAreRefused(t *testing.T) {
	for _, query := range []string{
		"encoding=klingon", "encoding=iso-2022-kr", "header=-1", "header=x", "sheet=0", "skip=0", "skip=1-3", "keep=x", "header=1&skip=1",
		"columns=name", "columns=name:0", "columns=club:1", "columns=name:1,name:2", "columns=name:1,team:1", "columns=name:99999999",
	} {
		_, err := readWith("name\nEva\n", query)
		assert.Equal(t, protocol.Malformed, protocol.CodeOf(err), query)
	}
}

func TestTheLayoutNamesWhatIsIgnored(t *testing.T) {
	read, err := readWith("Title\nNo.,Name,,Club,,Rtg\n1,Eva,x,Faro,,1840\n", "")
	require.NoError(t, err)
	assert.Equal(t, protocol.RosterLayout{
		Header: 2, Columns: map[string]int{"name": 2, "rating": 6},
		Ignored: []protocol.RosterColumn{{Column: 1, Heading: "No."}, {Column: 3}, {Column: 4, Heading: "Club"}},
	}, read.Layout)
}

func TestAGridShowsBothEndsAndTheRefusedRow(t *testing.T) {
	var text strings.Builder
	text.WriteString("name;team\n")
	for row := 2; row <= 1000; row++ {
		fmt.Fprintf(&text, "P%d;Red\n", row)
	}
	file, err := roster.OpenText([]byte(text.String()), nil)
	require.NoError(t, err)
	grid := file.Grid(roster.Choices{Skip: map[int]bool{400: true}}, 500)
	require.Len(t, grid.Rows, 222)
	assert.Equal(t, 1000, grid.Filled)
	assert.Equal(t, []int{200, 400, 500, 981}, []int{grid.Rows[199].Row, grid.Rows[200].Row, grid.Rows[201].Row, grid.Rows[202].Row})
	assert.Equal(t, []string{"P500", "Red"}, grid.Rows[201].Cells)
}
