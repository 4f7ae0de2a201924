package roster_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"pgregory.net/rapid"

	"hellapagos/internal/people/names"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/standings"
)

const (
	latin       = "name,team,rating,ref\nJosé Muñoz,Röd,1500.5,a1\nÞóra Hämäläinen,,,a2\nBob,Röd,980,\n"
	latinWant   = "José Muñoz|Röd|1500.5|a1\nÞóra Hämäläinen|||a2\nBob|Röd|980|\n"
	persian     = "نام,تیم,امتیاز\nعلی رضایی,شیراز,1500\nپگاه کریمی,یزد,\nBob,,7\n"
	persianWant = "علی رضایی|شیراز|1500|\nپگاه کریمی|یزد||\nBob||7|\n"
)

func encode(enc encoding.Encoding, text string) string {
	encoded, err := enc.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

func as1256(text string) string {
	return encode(charmap.Windows1256, strings.ReplaceAll(text, "ی", "ي"))
}

func listed(entrants []roster.Entrant) string {
	var text strings.Builder
	for _, entrant := range entrants {
		rating := ""
		if entrant.Rating != nil {
			rating = fmt.Sprint(*entrant.Rating)
		}
		fmt.Fprintf(&text, "%s|%s|%s|%s\n", entrant.Name, entrant.Team, rating, entrant.Ref)
	}
	return text.String()
}

var readable = map[string][2]string{
	"clean":                 {latin, latinWant},
	"semicolons":            {strings.NewReplacer(",", ";", ".", ",").Replace(latin), latinWant},
	"tabs":                  {strings.ReplaceAll(latin, ",", "\t"), latinWant},
	"sep line":              {"sep=^\r\n" + strings.ReplaceAll(latin, ",", "^"), latinWant},
	"CRLF":                  {strings.ReplaceAll(latin, "\n", "\r\n") + "\x1a", latinWant},
	"CR":                    {strings.ReplaceAll(latin, "\n", "\r"), latinWant},
	"no last line end":      {strings.TrimSpace(latin), latinWant},
	"empty rows":            {strings.ReplaceAll(latin, "\n", "\n\n,,,\n \n"), latinWant},
	"title":                 {"Spring open; entrants, 2026\nName:,Spring open\n\n" + latin, latinWant},
	"title like a heading":  {"Names\n\nname\nPlayer\nBob\n", "Player|||\nBob|||\n"},
	"title with labels":     {"Name:,Spring open\nDate:,1 May\nname,email\nBob,b@x\n", "Bob|||\n"},
	"headings as values":    {"player,role\nBob,Player\nAl,Team\n", "Bob|||\nAl|||\n"},
	"padded":                {strings.ReplaceAll(latin, ",", " \u00a0, "), latinWant},
	"trailing separators":   {strings.ReplaceAll(latin, "\n", ",,\n"), latinWant},
	"UTF-8 with a mark":     {"\ufeff" + latin, latinWant},
	"UTF-16LE":              {encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), persian), persianWant},
	"UTF-16BE":              {encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), latin), latinWant},
	"UTF-32":                {encode(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), latin), latinWant},
	"headings":              {"No.,REF, Full_Name* ,E-mail,Rating (optional)\n1,۰۱۲,Bob,b@x,۱۵۰۰٫۵\n", "Bob||1500.5|012\n"},
	"name beats player":     {"player,name\np-1,Bob\n", "Bob|||\n"},
	"surnames":              {"نام;نام\u200cخانوادگی\nعلی;رضایی\nسارا;\n", "علی رضایی|||\nسارا|||\n"},
	"surname beside name":   {"name,surname\nBob Lee,Lee\n", "Bob Lee|||\n"},
	"quotes":                {"name,note,team\n \"Lee, \"\"Doc\"\"\" ,\"a\nb\",x\n\"Doc\" Lee,5\" tall\n", "Lee, \"Doc\"|x||\n\"Doc\" Lee|||\n"},
	"names with commas":     {"name\nLee, Bob\n\"Kim,Al\"\nSara,\n", "Lee, Bob|||\nKim,Al|||\nSara|||\n"},
	"spreadsheet guards":    {"name,team,ref\n'=Bob,'@home,=\"007\"\n't Hart,,\n", "=Bob|@home||007\n't Hart|||\n"},
	"namesakes":             {"name\nBob\nBob\n", "Bob|||\nBob|||\n"},
	"joined lists":          {"name,team\nBob,Red\n\ufeffName,Team\nAl,RED\nCy,-\n", "Bob|Red||\nAl|Red||\nCy|||\n"},
	"column shows commas":   {"name;rating\nA;1.500\nB;2,5\nC;1,250\n", "A||1500|\nB||2.5|\nC||1.25|\n"},
	"column shows points":   {"name;rating\nA;1,500\nB;1,234.5\n", "A||1500|\nB||1234.5|\n"},
	"column shows hundreds": {"name;rating\nA;1,500\nB;950\n", "A||1500|\nB||950|\n"},
	"ruled lines":           {"```csv\nname,team\n----,----\nBob,Red\n```\n", "Bob|Red||\n"},
	"plain three decimals":  {"name,rating\nA,27.635\n", "A||27.635|\n"},
	"other numbers":         {"name;rating\nA;1 500\nB;−3\nC;۱۲/۵\nD;1,5E+03\nE;N/A\nF;۱٬۵۰۰\n", "A||1500|\nB||-3|\nC||12.5|\nD||1500|\nE|||\nF||1500|\n"},
}

var refused = map[string][2]string{
	"empty":             {" \n\n", "the file is empty"},
	"workbook":          {"PK\x03\x04\x14\x00", ".xlsx"},
	"binary":            {"name\nab\x00\nc", "row 2: this is not UTF-8 text"},
	"no header":         {"\nBob,Red\n", `row 2: no column is headed "name"`},
	"header alone":      {"x\nname\n", "row 2: there are no entrants"},
	"two name columns":  {"name,Name\na,b\n", "row 1: two columns"},
	"wider second list": {"name,team\nA,x\nB,y\nname,team,rating\nC,z,1\n", "row 4: this looks like a header, and so does row 1"},
	"other second list": {"name,team\nA,x\nTeam,Name\ny,B\n", "row 3: this looks like a header, and so does row 1"},
	"short second list": {"name,team\nA,x\nName\nB\n", "row 3: this looks like a header"},
	"no name":           {"name,team\nBob,x\n\n,Red\n", "row 4: the name is empty"},
	"long name":         {"name\n" + strings.Repeat("a", 500), "row 2: the name"},
	"long team":         {"name,team\nBob," + strings.Repeat("a", 129), "longer than 128"},
	"same ref":          {"name,ref\nA,12\nB,۱۲\n", `row 3: the ref "12" is also in row 2`},
	"rounded ref":       {"name,ref\nA,9.12346E+11\n", "rounded by a spreadsheet"},
	"unquoted comma":    {"name,team\nLee, Bob,Red\n", "row 2: it has 3 cells and the header has 2"},
	"comma, empty last": {"name,team\nLee, Bob,\n", "row 2: it has 3 cells"},
	"split decimal":     {"name,rating,ref\nBob,1500,5,\n", "row 2: it has 4 cells"},
	"missing headings":  {"name\nBob,Red\n", "row 2: it has 2 cells"},
	"other separator":   {"name,team\nA,x\nBob;Red\n", "row 3: \"Bob;Red\" is not divided"},
	"open quote":        {"name\nA\n\"Bob\nCy\n", "row 3: a quotation mark"},
	"two stray quotes":  {"name\n\"Bob\nCy\"\n", "row 2: the name \"Bob\\nCy\" runs over"},
	"not a number":      {"name,rating\nA,1\nB,good\n", `row 3: the rating "good" is not a number`},
	"a date":            {"name,rating\nA,1/5\n", "is not a number"},
	"huge":              {"name,rating\nA,1e999\n", "too large"},
	"ambiguous comma":   {"name,rating\nA,\"1,500\"\n", "could mean 1500 or 1.5"},
	"ambiguous point":   {"name;rating\nA;1.500\n", "could mean 1500 or 1.5"},
	"total":             {"name,rating\nA,1\nTotal,1\n", "row 3: \"Total 1\" looks like a total"},
	"formula error":     {"name\n#REF!\n", "formula's error"},
	"lost letters":      {"name\n??? ?????\n", "row 2: the name \"??? ?????\" lost letters"},
	"garbled Latin":     {"name\nJosÃ©\n", "garbled"},
	"garbled Persian":   {"name\nط¹ظ„غŒ\n", "garbled"},
	"UTF-8 in part":     {"name\nJosé\nRen\xe9\n", "row 3: this is not UTF-8"},
}

func TestEachWayOfSavingGivesTheSameEntrants(t *testing.T) {
	for name, file := range readable {
		t.Run(name, func(t *testing.T) {
			entrants, err := parse([]byte(file[0]))
			require.NoError(t, err)
			assert.Equal(t, file[1], listed(entrants))
		})
	}
}

func TestRefusalsNameTheRowAndTheCause(t *testing.T) {
	for name, file := range refused {
		t.Run(name, func(t *testing.T) {
			entrants, err := parse([]byte(file[0]))
			require.ErrorContains(t, err, file[1], listed(entrants))
			assert.Equal(t, protocol.BadRoster, protocol.CodeOf(err))
			assert.Empty(t, entrants)
		})
	}
}

func TestAFileThatIsNotUnicodeIsReadOnlyInANamedEncoding(t *testing.T) {
	for _, c := range []struct{ encoding, saved, want, sample string }{
		{"windows-1252", encode(charmap.Windows1252, latin), latinWant, "José Muñoz"},
		{"windows-1254", encode(charmap.Windows1254, "name\nAyşe Yılmaz\nÇağla\x1a"), "Ayşe Yılmaz|||\nÇağla|||\n", "Ayşe Yılmaz · Çağla"},
		{"windows-1256", as1256(persian), persianWant, "علی رضایی"},
		{"windows-1256", as1256("name\nعلي\nفاطمة\n"), "علي|||\nفاطمة|||\n", "علي"},
		{"windows-1251", encode(charmap.Windows1251, "name\nИван Петров\n"), "Иван Петров|||\n", "Иван Петров"},
		{"windows-1250", encode(charmap.Windows1250, "name\r"+"Lech Wałęsa"), "Lech Wałęsa|||\n", "Wałęsa"},
		{"macintosh", encode(charmap.Macintosh, "name\nJosé\n"), "José|||\n", "José"},
		{"utf-16le", encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), persian), persianWant, "علی رضایی"},
		{"utf-16be", encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), latin), latinWant, "José Muñoz"},
	} {
		file, err := roster.OpenText([]byte(c.saved), nil)
		require.NoError(t, err)
		_, err = file.Read(roster.Choices{})
		require.ErrorContains(t, err, "encoding=", c.encoding)
		assert.Equal(t, "encoding", roster.ProblemOf(err).Asks)
		samples := map[string]string{}
		for _, offered := range file.Grid(roster.Choices{}, 0).Encodings {
			samples[offered.Name] = offered.Sample
		}
		assert.Contains(t, samples[c.encoding], c.sample)
		read, err := readWith(c.saved, "encoding="+c.encoding)
		require.NoError(t, err, c.encoding)
		assert.Equal(t, c.want, listed(read.Entrants))
	}
}

func TestANamedEncodingGarblesNoUnicode(t *testing.T) {
	read, err := readWith(persian, "encoding=windows-1256")
	require.NoError(t, err)
	assert.Equal(t, persianWant, listed(read.Entrants))
	_, err = readWith("name\nJosé\nRen\xe9\n", "encoding=windows-1252")
	require.ErrorContains(t, err, `row 2: the name "JosÃ©" was garbled`)
	_, err = readWith(as1256("name\nعل?\n"), "encoding=windows-1256")
	require.ErrorContains(t, err, "lost letters")
}

func TestRowsCountAsInASpreadsheet(t *testing.T) {
	entrants, err := parse([]byte("Title\n\nname,note\nA,\"two\nlines\"\n\nB,\n"))
	require.NoError(t, err)
	assert.Equal(t, []roster.Entrant{{Name: "A", Row: 4}, {Name: "B", Row: 6}}, entrants)
}

func TestOurOwnExportsAreReadBack(t *testing.T) {
	for _, name := range []string{"=1+1", "-Bob-", "@Bob", "＝Bob", `"=Bob"`, "Bob; =1;+2", "'t Hart", "O'Neil-Lee"} {
		var file bytes.Buffer
		cell := standings.Text(name)
		require.NoError(t, csv.NewWriter(&file).WriteAll([][]string{{"entrant", "name", "team"}, {"1", cell, cell}}))
		entrants, err := parse(file.Bytes())
		require.NoError(t, err)
		assert.Equal(t, []roster.Entrant{{Name: name, Team: name, Row: 2}}, entrants)
	}
}

func TestLimits(t *testing.T) {
	_, err := parse([]byte("name\n" + strings.Repeat("A\n", roster.MaxEntrants+1)))
	assert.Equal(t, protocol.TooLarge, protocol.CodeOf(err))
	require.ErrorContains(t, err, "row 200002", "the 200,000 before it were taken")
	_, err = parse(make([]byte, roster.MaxBytes+1))
	assert.Equal(t, protocol.TooLarge, protocol.CodeOf(err))
}

func TestWhatACSVWriterWritesIsReadBack(t *testing.T) {
	label := rapid.StringMatching(`[a-cé][a-c,;"|é]{0,5}( [بپی]{2,4})?`)
	rapid.Check(t, func(t *rapid.T) {
		var file bytes.Buffer
		var want []roster.Entrant
		rows := [][]string{{"team", "Name", "rating"}}
		for i := range rapid.IntRange(1, 5).Draw(t, "rows") {
			rating := float64(rapid.IntRange(-9999, 999999).Draw(t, "rating")) / 100
			want = append(want, roster.Entrant{Name: label.Draw(t, "name") + fmt.Sprint(i), Team: label.Draw(t, "team"), Rating: &rating, Row: i + 2})
			rows = append(rows, []string{want[i].Team, want[i].Name, fmt.Sprint(rating)})
		}
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		require.NoError(t, writer.WriteAll(rows))
		got, err := parse(file.Bytes())
		require.NoError(t, err)
		assert.Equal(t, want, got)
	})
}

func FuzzParse(f *testing.F) {
	for _, files := range []map[string][2]string{readable, refused} {
		for _, file := range files {
			f.Add([]byte(file[0]))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entrants, err := parse(data)
		if err != nil {
			require.Contains(t, []protocol.Code{protocol.BadRoster, protocol.TooLarge}, protocol.CodeOf(err))
			require.True(t, utf8.ValidString(err.Error()))
			return
		}
		require.NotEmpty(t, entrants)
		row := 1
		for _, entrant := range entrants {
			clean, err := names.Clean(entrant.Name)
			require.NoError(t, err)
			require.Equal(t, clean, entrant.Name)
			require.True(t, utf8.ValidString(entrant.Team+entrant.Ref))
			require.True(t, entrant.Rating == nil || math.Abs(*entrant.Rating) < 1e9)
			require.Greater(t, entrant.Row, row)
			row = entrant.Row
		}
	})
}

func BenchmarkParseLargest(b *testing.B) {
	file := bytes.NewBufferString("name;team;rating;ref\n")
	for i := range roster.MaxEntrants {
		fmt.Fprintf(file, "علی رضایی %d;Team %d;%d,5;m-%d\n", i, i%500, 1000+i%900, i)
	}
	for b.Loop() {
		_, err := parse(file.Bytes())
		require.NoError(b, err)
	}
}
