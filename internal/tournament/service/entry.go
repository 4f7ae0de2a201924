package service

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const (
	maxPasswordRunes    = 100
	maxQuestionRunes    = 500
	maxDescriptionRunes = 4000
	maxAnswerRunes      = 500
	// In the log's plan, these keys stand for the words.
	passwordKey    = "password"
	questionKey    = "question"
	descriptionKey = "description"
	answersAtOnce  = 32
)

func tidy(field, raw string, most int) (string, error) {
	text := strings.TrimSpace(names.Tidy(raw))
	if utf8.RuneCountInString(text) > most {
		return "", protocol.Because("too_long", "field", field, "max", most).Refuse(protocol.TooLarge, "%s holds at most %d characters", field, most)
	}
	return text, nil
}

// takePlanTexts takes the words out of a plan, and leaves their keys.
func takePlanTexts(plan *protocol.TournamentPlan) (map[string]string, error) {
	password, badPassword := tidy("conditions.password", plan.Conditions.Password, maxPasswordRunes)
	question, badQuestion := tidy("question", plan.Question, maxQuestionRunes)
	if password == "" && (plan.Conditions.Password != "" || plan.Conditions.HasPassword) {
		badPassword = cmp.Or(badPassword, protocol.Because("blank", "field", "password").Refuse(protocol.BadOption, "conditions.password is blank"))
	}
	texts := map[string]string{}
	plan.Conditions.Password, plan.Conditions.HasPassword, plan.Question = "", password != "", ""
	if password != "" {
		texts[passwordKey] = password
	}
	if question != "" {
		texts[questionKey], plan.Question = question, questionKey
	}
	description, badDescription := tidy("description", plan.Description, maxDescriptionRunes)
	plan.Description = ""
	if description != "" {
		texts[descriptionKey], plan.Description = description, descriptionKey
	}
	return texts, cmp.Or(badPassword, badQuestion, badDescription)
}

// planLine says how a plan's words are stored. A description dies with its author, as an announcement does.
func planLine(creator, key string) rules.Audited {
	if key == descriptionKey {
		return rules.Audited{By: creator, Action: protocol.DoDescribe, Text: key}
	}
	return rules.Audited{Action: protocol.DoCreate, Text: key}
}

func (t *Tournament) description(ctx context.Context) (string, error) {
	var line rules.Audited
	t.View(func(state *rules.State) {
		line = planLine(state.Audit[0].By, state.Plan.Description)
		if state.Described != 0 {
			line = state.Audit[state.Described-1]
		}
	})
	if line.Text == "" || line.Redacted {
		return "", nil
	}
	return t.loadText(ctx, line)
}

func (t *Tournament) planText(ctx context.Context, key string) (string, error) {
	return t.loadText(ctx, rules.Audited{Action: protocol.DoCreate, Text: key})
}

func (t *Tournament) readPlanTexts(ctx context.Context, shown *protocol.Tournament) (err error) {
	shown.Description, err = t.description(ctx)
	if err == nil && shown.Question != "" {
		shown.Question, err = t.planText(ctx, questionKey)
	}
	if err == nil && shown.Conditions.HasPassword && shown.You != nil && shown.You.Organiser {
		shown.Conditions.Password, err = t.planText(ctx, passwordKey)
	}
	return err
}

func (t *Tournament) join(ctx context.Context, r Request[protocol.TournamentCommand]) (int, error) {
	var conditions protocol.Conditions
	t.View(func(state *rules.State) {
		// Someone who comes back has met them already.
		if state.NumberOf(r.By) == 0 && !state.Ended() {
			conditions = state.Plan.Conditions
		}
	})
	if err := t.checkPassword(ctx, conditions, r.Body.Password); err != nil {
		return 0, err
	}
	if err := t.service.checkAccount(ctx, conditions, r.By); err != nil {
		return 0, err
	}
	return t.enter(ctx, orderOf(r.Body), r.By, r.Address, r.Body.Answer)
}

// enter sends a join or a claim, with the answer and the network's tag stored first. It stores nothing of
// someone whom the rules would refuse anyway.
func (t *Tournament) enter(ctx context.Context, order rules.Order, player, address, rawAnswer string) (int, error) {
	s := t.service
	answer, err := tidy("answer", rawAnswer, maxAnswerRunes)
	if err != nil {
		return 0, err
	}
	var asks, tags, newcomer, byProvider bool
	t.View(func(state *rules.State) {
		_, err = state.Decide(decider.Command{By: player, Body: order.Encode(), Now: time.Now()})
		asks, newcomer = state.Plan.Question != "", state.NumberOf(player) == 0
		byProvider = state.Plan.Conditions.Provider && newcomer && order.Type == protocol.DoJoin
		tags = state.RaisesFlags() && address != "" && (newcomer || order.Type == protocol.DoClaim)
	})
	if err == nil && asks && newcomer && answer == "" {
		err = protocol.RefuseEntry("answer", "this tournament has a question; send your answer to it as answer")
	}
	if err == nil {
		err = s.note(ctx, player, t.id)
	}
	if err == nil && byProvider {
		err = t.noteProviders(ctx, player)
	}
	if err == nil && tags {
		order.Network, err = t.networkTag(ctx, address)
	}
	if err == nil && asks && answer != "" {
		var sealed []byte
		if sealed, err = s.players.Seal(ctx, player, answer); err == nil {
			err = s.answers.Put(ctx, t.id+"."+player, sealed, 0)
		}
	}
	if err != nil {
		return 0, err
	}
	return s.send(ctx, t.id, player, order)
}

// addAnswers reads the answers of a page's entrants, and shortens the page if they would not fit.
func (t *Tournament) addAnswers(ctx context.Context, page *protocol.EntrantsPage) error {
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(answersAtOnce)
	var holders []string
	t.View(func(state *rules.State) {
		for i := 0; i < len(page.Entrants) && state.Plan.Question != ""; i++ {
			holders = append(holders, state.Entrant(page.Entrants[i].Entrant).LastPlayer())
		}
	})
	for i, player := range holders {
		reads.Go(func() error {
			sealed, _, err := t.service.answers.Get(ctx, t.id+"."+player)
			if err == nil {
				page.Entrants[i].Answer, err = t.service.players.Unseal(ctx, player, sealed)
			}
			if errors.Is(err, bus.ErrNotFound) || errors.Is(err, account.ErrErased) {
				return nil
			}
			return err
		})
	}
	err := reads.Wait()
	used := 0
	for i := range holders {
		entrant := page.Entrants[i]
		used += itemBytes + escapeBytes*len(entrant.Name+entrant.Team+entrant.Ref+entrant.Code+entrant.Answer)
		if used > pageBytes {
			page.Entrants, page.Next = page.Entrants[:i], strconv.Itoa(page.Entrants[i-1].Entrant)
			break
		}
	}
	return err
}
