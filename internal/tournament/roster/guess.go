package roster

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// These headings count only where the titles find nothing, and the cells below them bear them out.
var (
	givenNameTitles = []string{
		"firstname", "givenname", "first", "firstnames", "givennames", "forename", "forenames", "fname", "christianname",
		"vorname", "prénom", "prenom", "prénoms", "voornaam", "förnamn", "fornavn", "نامکوچک",
	}
	familyNameTitles = []string{"last", "lname", "family", "nachname", "familienname", "nom", "achternaam", "efternamn", "etternavn", "efternavn"}
	// foreignNameTitles tell a header from an entrant. They are not read unasked, as the columns beside them would be lost.
	foreignNameTitles = []string{
		"namn", "navn", "nimi", "imię", "jméno", "név", "ad", "adi", "имя", "фио", "名前", "姓名", "이름",
		"spieler", "teilnehmer", "jugador", "jogador", "joueur", "giocatore", "speler", "spelare", "gracz", "zawodnik", "игрок",
	}

	// The patterns below match a heading's words, as wordsOf gives them.
	realName = regexp.MustCompile(`^(your |\w+ s )?(full |real |preferred )?name$|^(` + someone + `)s?( s)?( full)?( names?)?$|` +
		`\b(your|full|real) (\w+ ){0,3}name\b|^name (and|of) |^who are you$|^(first|last) (name )?(and )?(first|last) name$|^نام (شما|شرکت ?کننده)`)
	handle      = regexp.MustCompile(`\b(gamer ?tag|nick ?name|user ?name|screen ?name|display ?name|in game name|ign)\b|^(your |player )?(handle|alias)$|call you\b|^نام (کاربری|مستعار)$`)
	givenName   = regexp.MustCompile(`\b(first|given) name\b`)
	familyName  = regexp.MustCompile(`\b((last|family) name|surname)\b`)
	someoneElse = regexp.MustCompile(`\b(team|club|school|company|parent|guardian|partner|emergency|captain|coach|event|tournament|file|sheet|deck)\b`)
	teamWord    = regexp.MustCompile(`^(your |(what|which) (is |s )?(your |the name of your )?)team\b|^تیم شما`)
	ratingWord  = regexp.MustCompile(`\b(\w*ratings?|rtg\w?|rtng|[inf]rtg?|elo|mmr|glicko|dwz|fide|uscf|wertung)\b`)
	notRating   = regexp.MustCompile(`\b(id|no|number|code|date|year|deviation|rd|change|diff|gain|rank|games|opp|opponents?|avg|average|perf|performance|k)\b`)
	// listTitle may head the names, or be a title above their real heading.
	listTitle = regexp.MustCompile(`^(` + someone + `)s$`)
	camelCase = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	emailLike = regexp.MustCompile(`^\S+@\S+\.\S+$`)
)

const someone = `participant|player|entrant|competitor|contestant|attendee|member|student|athlete|gamer|registrant`

// likelyRating is above the scales in use, and below a federation's ID numbers.
const likelyRating = 20_000

// wordsOf gives a heading's words in lower case, with no punctuation and no notes in brackets.
func wordsOf(cell string) string {
	const longest = 400
	if len(cell) > longest || strings.ContainsAny(trim(cell), "\t;|") {
		return ""
	}
	cell = persianLetters.Replace(strings.ToLower(camelCase.ReplaceAllString(titleNote.ReplaceAllString(cell, ""), "$1 $2")))
	return strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// findLikelyHeader gives the first row that seems to head a column of names, or nil, and a scanner just below it.
// Only a title may stand above it: rows with fewer cells, or rows that an empty one sets apart.
func findLikelyHeader(starts []scanner) (best *header, below scanner) {
	for _, rows := range starts {
		var found *header
		var belowFound scanner
		widestAbove, rowAbove := 0, 0
		for above := range headerSearchRows + 1 {
			cells, err := rows.nextFilled()
			if err != nil {
				break
			}
			h := headerOf(rows.row, rows.separator, cells)
			underTitle := found != nil && found.row == rowAbove && found.isTitle()
			if (countFilled(cells) > widestAbove || rows.row > rowAbove+1 || underTitle) && len(h.nameCandidates(nil)) > 0 &&
				(found == nil || underTitle || countFilled(found.cells) == 1 && countFilled(cells) > 1) {
				h.filled = above + 1
				found, belowFound = h, rows
			}
			widestAbove, rowAbove = max(widestAbove, countFilled(cells)), rows.row
		}
		if found != nil && (best == nil || countFilled(found.cells) > countFilled(best.cells)) {
			best, below = found, belowFound
		}
	}
	return best, below
}

func (h *header) isTitle() bool {
	return slices.ContainsFunc(h.cells, func(cell string) bool { return listTitle.MatchString(wordsOf(cell)) })
}

// recursIn is true of a supposed heading that is also one of its column's values, as "Member" may be.
func (h *header) recursIn(sample [][]string) bool {
	at := h.nameCandidates(nil)[0]
	return slices.ContainsFunc(sample, func(cells []string) bool {
		return !h.repeats(cells) && strings.EqualFold(cellAt(cells, at), cellAt(h.cells, at))
	})
}

// mayLabelASection is true of a lone "Students" with more rows above it than a title takes.
func (h *header) mayLabelASection() bool {
	return h.filled > 2 && countFilled(h.cells) == 1 && h.isTitle()
}

// isLabelAbove is true of a title such as "Name:,Spring open" that stands above the real header.
func (h *header) isLabelAbove(other *header) bool { return h.label && h.row < other.row }

// isAnswerUnder is true of a row that seems a header only because it answers a form's question with a word such as "Player".
func (h *header) isAnswerUnder(questions *header) bool {
	role := slices.Contains([]string{"player", "entrant", "participant", "بازیکن", "شرکتکننده"}, foldTitle(cellAt(h.cells, h.index[nameColumn])))
	return role && h.known == 1 && questions.row < h.row && questions.separator == h.separator && !questions.isTitle() &&
		len(h.cells) > 1 && countFilled(questions.cells) >= len(h.cells)
}

// unused gives the columns that are not read yet, and whose heading passes a check.
func (h *header) unused(passes func(heading string) bool) (found []int) {
	for at, heading := range h.cells {
		if !slices.Contains(h.index[:], at) && passes(heading) {
			found = append(found, at)
		}
	}
	return found
}

// nameCandidates are the columns of the likeliest kind: whole names, then first names, then handles.
func (h *header) nameCandidates(sample [][]string) []int {
	isGiven := func(heading string) bool { return isGivenName(heading) || givenName.MatchString(wordsOf(heading)) }
	for _, fits := range []func(string) bool{
		func(heading string) bool {
			words := wordsOf(heading)
			half := strings.Contains(words, "first") != familyName.MatchString(words) && !strings.Contains(words, " and ")
			return realName.MatchString(words) && !half && !handle.MatchString(words)
		},
		isGiven,
		func(heading string) bool { return handle.MatchString(wordsOf(heading)) },
	} {
		found := h.unused(func(heading string) bool { return fits(heading) && !someoneElse.MatchString(wordsOf(heading)) })
		// A form's "Username" is the address that it was sent from, and "Participant" may be a number.
		found = slices.DeleteFunc(found, func(at int) bool {
			return mostly(sample, at, func(cell string) bool { return emailLike.MatchString(cell) || digitsOnly.MatchString(cell) })
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func isGivenName(heading string) bool { return slices.Contains(givenNameTitles, foldTitle(heading)) }

// mostly says that more than half of a column's filled cells pass a check.
func mostly(sample [][]string, at int, passes func(cell string) bool) bool {
	lead := 0
	for _, cells := range sample {
		switch cell := cellAt(cells, at); {
		case meansUnrated(cell):
		case passes(cell):
			lead++
		default:
			lead--
		}
	}
	return lead > 0
}

func isRating(cell string) bool {
	value, err := readNumber(cell, '.')
	return err == nil && math.Abs(value) < likelyRating
}

// guessColumns adds the columns that have none of the titles, and refuses where two readings are likely.
func (h *header) guessColumns(sample [][]string) error {
	if h.twice != "" {
		return ask(asksColumns, h.row, "two columns are headed %s; delete or rename one, or name the columns", quote(h.twice))
	}
	if name := h.index[nameColumn]; foldTitle(cellAt(h.cells, name)) == "nombre" && mostly(sample, name, digitsOnly.MatchString) {
		h.index[nameColumn] = -1 // In French it means a count.
	}
	var unsure error
	if h.index[nameColumn] < 0 {
		unsure = h.guessName(sample)
	}
	return cmp.Or(unsure, h.guessSurname(sample), h.guessRating(sample))
}

func (h *header) guessName(sample [][]string) error {
	found := h.nameCandidates(sample)
	if len(found) == 0 {
		// The first column of words is only offered, unless there is no other.
		free := h.unused(func(string) bool { return true })
		h.index[nameColumn] = firstOf(slices.DeleteFunc(free, func(at int) bool { return !mostly(sample, at, hasLetters) }))
		if len(h.cells) == 1 && h.index[nameColumn] == 0 {
			return nil
		}
		return ask(asksColumns, h.row, `no column is headed "name"; name the columns, as in columns=name:%d`, max(h.index[nameColumn]+1, 1))
	}
	h.index[nameColumn] = found[0]
	if len(sample) > 0 && slices.Contains(foreignNameTitles, foldTitle(cellAt(sample[0], found[0]))) {
		return ask(asksColumns, h.row, "this may be a title, with the header below it; say header and columns")
	}
	if teams := h.unused(func(heading string) bool { return teamWord.MatchString(wordsOf(heading)) }); len(teams) == 1 && h.index[teamColumn] < 0 {
		h.index[teamColumn] = teams[0]
	}
	if len(found) > 1 {
		return h.either(nameColumn, found[0], found[1])
	}
	return nil
}

func hasLetters(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }

// firstOf gives -1 for an empty list.
func firstOf(numbers []int) int {
	if len(numbers) == 0 {
		return -1
	}
	return numbers[0]
}

// checkFirstHalf refuses to join a surname to a handle or a number, where another column has the first names.
func (h *header) checkFirstHalf(sample [][]string) error {
	name, surname, given := h.index[nameColumn], h.index[surnameColumn], firstOf(h.unused(isGivenName))
	lacksSurname := func(cells []string) bool {
		last := cellAt(cells, surname)
		return last != "" && cellAt(cells, given) != "" && !strings.HasSuffix(" "+cellAt(cells, name), " "+last)
	}
	if given < 0 || isGivenName(cellAt(h.cells, name)) || !slices.ContainsFunc(sample, lacksSurname) {
		return nil
	}
	h.index[nameColumn] = given
	return ask(asksColumns, h.row, "the name could be %s, or the first and last names; say columns=name:%d or columns=name:%d,surname:%d",
		quote(cellAt(h.cells, name)), name+1, given+1, surname+1)
}

// guessSurname finds the other half of a first name. Beside "First name", a column "Name" may be that half.
func (h *header) guessSurname(sample [][]string) error {
	name := h.index[nameColumn]
	heading := cellAt(h.cells, name)
	if h.index[surnameColumn] >= 0 {
		return h.checkFirstHalf(sample)
	}
	if words := wordsOf(heading); isGivenName(heading) || givenName.MatchString(words) && !familyName.MatchString(words) {
		found := h.unused(func(other string) bool {
			words := wordsOf(other)
			return slices.Contains(familyNameTitles, foldTitle(other)) || familyName.MatchString(words) && !someoneElse.MatchString(words)
		})
		h.index[surnameColumn] = firstOf(slices.DeleteFunc(found, func(at int) bool { return !mostly(sample, at, hasLetters) }))
		return nil
	}
	// An "apelido" is a surname in Portugal, and in Brazil a nickname beside the whole name.
	apelido := firstOf(h.unused(func(other string) bool { return strings.HasPrefix(foldTitle(other), "apelido") }))
	if apelido >= 0 {
		h.index[surnameColumn] = apelido
		if mostly(sample, name, func(cell string) bool { return strings.Contains(cell, " ") }) {
			return ask(asksColumns, h.row, "the column %s could hold surnames or nicknames; say columns=name:%d or columns=name:%[2]d,surname:%d",
				quote(cellAt(h.cells, apelido)), name+1, apelido+1)
		}
		return nil
	}
	given := firstOf(h.unused(isGivenName))
	if !isPlainHeading(foldTitle(heading)) || !mostly(sample, given, hasLetters) {
		return nil
	}
	whole, halves := 0, 0
	for _, cells := range sample {
		first, other := wordsOf(cellAt(cells, given)), wordsOf(cellAt(cells, name))
		switch {
		case first == "" || other == "":
		case strings.Contains(" "+other+" ", " "+first+" "):
			whole++
		default:
			halves++
		}
	}
	switch {
	case whole > halves:
	case whole == 0:
		h.index[nameColumn], h.index[surnameColumn] = given, name
	default:
		return ask(asksColumns, h.row, "beside %s, the column %s could hold whole names or surnames; say columns=name:%d or columns=name:%d,surname:%d",
			quote(cellAt(h.cells, given)), quote(heading), name+1, given+1, name+1)
	}
	return nil
}

func (h *header) guessRating(sample [][]string) error {
	if h.index[ratingColumn] >= 0 {
		return nil
	}
	found := h.unused(func(heading string) bool {
		words := wordsOf(strings.NewReplacer("(", " ", ")", " ").Replace(heading))
		return ratingWord.MatchString(words) && !notRating.MatchString(words)
	})
	found = slices.DeleteFunc(found, func(at int) bool {
		// A zero is how chess programs write no rating, so a column of zeros is no rival.
		return !mostly(sample, at, isRating) || !slices.ContainsFunc(sample, func(cells []string) bool { return strings.Trim(cellAt(cells, at), "0") != "" })
	})
	h.index[ratingColumn] = firstOf(found)
	if len(found) > 1 {
		return h.either(ratingColumn, found[0], found[1])
	}
	return nil
}
