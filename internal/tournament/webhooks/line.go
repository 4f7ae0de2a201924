package webhooks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hellapagos/internal/protocol"
)

// With these bounds a line fits Discord's 2,000 characters, even if every one of them is escaped.
const (
	maxTitleRunes        = 80
	maxAnnouncementRunes = 800
	maxNameRunes         = 40
	maxNames             = 10
)

// An invisible space keeps Telegram from finding a mention or a bot's command in plain text.
var (
	mentions      = strings.NewReplacer("@", "@\u200b", " /", " /\u200b")
	discordMarkup = regexp.MustCompile("[\\\\*_~`|<>\\[\\]#:-]")
)

// plainText makes someone's words one short line that mentions nobody.
func plainText(words string, maxRunes int) string {
	runes := []rune(strings.Join(strings.Fields(words), " "))
	if len(runes) > maxRunes {
		runes = append(runes[:maxRunes], '…')
	}
	return mentions.Replace(" " + string(runes))[1:]
}

// discordText also keeps them from being read as Markdown, a link or an emoji.
func discordText(words string, maxRunes int) string {
	return discordMarkup.ReplaceAllString(plainText(words, maxRunes), `\$0`)
}

// quote is plainText or discordText.
type quote func(words string, maxRunes int) string

// lineOf tells of an event in English.
func lineOf(tournament string, event protocol.FeedEvent, q quote) string {
	return q(cmp.Or(tournament, "Tournament"), maxTitleRunes) + ": " + q.sentence(event.Type, event.Data)
}

func (q quote) sentence(kind protocol.FeedType, data protocol.FeedData) string {
	switch kind {
	case protocol.FeedStarted:
		return "The tournament has started."
	case protocol.FeedRoundStarted:
		return fmt.Sprintf("Round %d has started.", data.Round)
	case protocol.FeedTableFinished:
		return fmt.Sprintf("Round %d, table %d has finished. %s", data.Round, data.Table, q.result(data))
	case protocol.FeedRoundFinished:
		return fmt.Sprintf("Round %d has finished.", data.Round)
	case protocol.FeedRuling:
		return q.ruling(data)
	case protocol.FeedAnnouncement:
		return q(data.Text, maxAnnouncementRunes)
	case protocol.FeedFinished:
		if data.Champion == nil {
			return "The tournament is over, with no champion."
		}
		return "The tournament is over. The champion is " + q.names([]protocol.FeedEntrant{*data.Champion}) + "."
	case protocol.FeedCancelled:
		return "The tournament is cancelled."
	}
	return "This is a test of the webhook."
}

func (q quote) ruling(data protocol.FeedData) string {
	if data.Table != 0 {
		return fmt.Sprintf("The organisers have ruled on round %d, table %d. %s", data.Round, data.Table, q.result(data))
	}
	done := map[protocol.TournamentAction]string{protocol.DoDisqualify: "disqualified", protocol.DoRemove: "removed", protocol.DoReinstate: "reinstated"}
	return fmt.Sprintf("The organisers have %s %s.", done[data.Action], q.names(data.Entrants))
}

func (q quote) result(data protocol.FeedData) string {
	winners := slices.DeleteFunc(slices.Clone(data.Seats), func(seat protocol.FeedEntrant) bool { return !seat.Won })
	switch {
	case data.Status == protocol.TableVoid:
		return "It does not count."
	case len(winners) == 0:
		return "Nobody won."
	}
	return "Won by " + q.names(winners) + "."
}

func (q quote) names(entrants []protocol.FeedEntrant) string {
	var names []string
	for _, entrant := range entrants[:min(len(entrants), maxNames)] {
		names = append(names, cmp.Or(q(entrant.Name, maxNameRunes), fmt.Sprint("entrant ", entrant.Entrant)))
	}
	if more := len(entrants) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}
