package texts

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"hellapagos/internal/people/names"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// The most characters of each kind of text.
const (
	maxName        = 120
	maxText        = 2000
	maxQuestion    = 500
	maxDescription = 4000
	MaxPassword    = 100
	MaxAnswer      = 500
)

func isName(action protocol.TournamentAction) bool {
	return action == protocol.DoCreate || action == protocol.DoRename
}

// Clean tidies a tournament's name, an announcement or a reason. All but a name may be empty.
func Clean(action protocol.TournamentAction, raw string) (string, error) {
	switch {
	case action == protocol.DoDescribe:
		return Tidy("text", raw, maxDescription)
	case !isName(action):
		return Tidy(rules.TextField(action), raw, maxText)
	}
	name := strings.Join(strings.Fields(names.Tidy(raw)), " ")
	if _, blank := names.CleanText(name); blank != nil || utf8.RuneCountInString(name) > maxName {
		return "", protocol.Because("name_length", "field", "name", "max", maxName).Refuse(protocol.BadName, "a tournament's name has 1 to %d characters", maxName)
	}
	return name, nil
}

// Tidy cleans a field's text, and refuses one that is too long.
func Tidy(field, raw string, most int) (string, error) {
	text := strings.TrimSpace(names.Tidy(raw))
	if utf8.RuneCountInString(text) > most {
		return "", protocol.Because("too_long", "field", field, "max", most).Refuse(protocol.TooLarge, "%s holds at most %d characters", field, most)
	}
	return text, nil
}

// TakeFromPlan takes the words out of a new tournament, by their field. In the plan it leaves the field's name.
func TakeFromPlan(created *protocol.NewTournament) (map[string]string, error) {
	plan := &created.TournamentPlan
	name, badName := Clean(protocol.DoCreate, created.Name)
	password, badPassword := Tidy("conditions.password", plan.Conditions.Password, MaxPassword)
	question, badQuestion := Tidy(Question, plan.Question, maxQuestion)
	description, badDescription := Tidy(Description, plan.Description, maxDescription)
	if password == "" && (plan.Conditions.Password != "" || plan.Conditions.HasPassword) {
		badPassword = cmp.Or(badPassword, protocol.Because("blank", "field", "password").Refuse(protocol.BadOption, "conditions.password is blank"))
	}
	plan.Conditions.Password, plan.Conditions.HasPassword, plan.Question, plan.Description = "", password != "", "", ""
	if question != "" {
		plan.Question = Question
	}
	if description != "" {
		plan.Description = Description
	}
	return map[string]string{Name: name, Password: password, Question: question, Description: description}, cmp.Or(badName, badPassword, badQuestion, badDescription)
}
