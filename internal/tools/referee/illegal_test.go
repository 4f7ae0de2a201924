package referee_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/tools/referee"
)

const (
	cast   = `"characters":["athlete","drifter","sailor"],"hidden":"medic"`
	island = `"island":["water","water","food","food"]`
	gather = `"choices":["water","food","food"]`
	builds = `"choices":["build","build","build"]`
	allNo  = `"ballots":["no","no","no"]`
)

func round(parts ...string) string { return "{" + island + "," + strings.Join(parts, ",") + "}" }

func scenario(options string, rounds ...string) string {
	return fmt.Sprintf(`{"options":{%s},%s,"rounds":[%s]}`, options, cast, strings.Join(rounds, ","))
}

func TestAnIllegalScenarioNamesTheRoundTheSeatAndTheCause(t *testing.T) {
	choices := func(list string) string { return round(`"choices":[`+list+`]`, allNo) }
	ballots := func(list string) string { return round(gather, `"ballots":[`+list+`]`) }
	boarding := func(list string) string {
		return scenario(`"boat_wood":3,"boat_seats":2`, round(builds, allNo, `"boarding":[`+list+`]`))
	}
	twice, swap := choices(`{"actions":["food","water"]},null,null`), choices(`null,{"actions":["food"],"swap":true},null`)
	expelTwo := ballots(`2,2,"no"`)
	for cause, text := range map[string]string{
		"the scenario is empty":                                 " \n",
		"line 2: not JSON":                                      "{\n,}",
		"line 1: not JSON":                                      scenario("") + "{}",
		"expected an object, not []":                            "[]",
		`unknown field "round"`:                                 `{"round":[]}`,
		`unknown field "lives"`:                                 scenario(`"lives":2`),
		`the field "life" is given twice`:                       scenario(`"life":2,"life":3`),
		"options.life: expected a whole number":                 scenario(`"life":"2"`),
		"life must be from 1 to 4, not 5":                       scenario(`"life":5`),
		`"rounds" is missing`:                                   "{" + cast + "}",
		`"hidden" is missing`:                                   `{"characters":["athlete","drifter","sailor"]}`,
		"a table has 3 to 10 seats, not 2":                      `{"characters":["athlete","drifter"]}`,
		`characters: seat 1: "pirate" is not a character`:       strings.Replace(scenario(""), "drifter", "pirate", 1),
		"characters: seat 2: seat 0 is the athlete already":     strings.Replace(scenario(""), "sailor", "athlete", 1),
		"hidden: seat 2 is the sailor already":                  strings.Replace(scenario(""), "medic", "sailor", 1),
		`round 1: unknown field "votes"`:                        scenario("", round(`"votes":[]`)),
		"round 1: expected an object, not null":                 scenario("", "null"),
		"round 1, island: 3 seats turn up 4 cards, not 1":       scenario("", `{"island":["boat"]}`),
		`round 1, island: "wood" is not a card`:                 scenario("", `{"island":["boat","boat","boat","wood"]}`),
		"round 1, choices: missing":                             scenario("", round(allNo)),
		"round 1, choices: there are 2 entries for 3 seats":     scenario("", choices(`null,null`)),
		`round 1, choices: seat 2: "fish" is not an action`:     scenario("", choices(`null,null,"fish"`)),
		"round 1, choices: seat 0: a choice is an action":       scenario("", choices(`1,null,null`)),
		`round 1, choices: seat 0: unknown field "action"`:      scenario("", choices(`{"action":"food"},null,null`)),
		"round 1, choices: seat 1: a choice is one action":      scenario("", choices(`null,{"swap":true},null`)),
		"round 1, choices: seat 1: only the athlete":            scenario("", choices(`null,{"actions":["food","food"],"swap":true},null`)),
		"round 1, choices: seat 2: only the drifter":            scenario("", choices(`null,null,{"actions":["food"],"swap":true}`)),
		"round 2, choices: seat 0: only the athlete":            scenario("", twice, twice),
		"round 2, choices: seat 1: only the drifter":            scenario("", swap, swap),
		"round 2, choices: seat 2: a seat that is expelled":     scenario("", expelTwo, expelTwo),
		"round 1, ballots: missing":                             scenario("", round(gather)),
		`round 1, ballots: seat 0: a ballot is "no"`:            scenario("", ballots(`"yes",null,null`)),
		"round 1, ballots: seat 1: a player cannot name":        scenario("", ballots(`null,1,null`)),
		"round 1, ballots: seat 1: there is no seat 3":          scenario("", ballots(`null,3,null`)),
		"round 2, ballots: seat 0: seat 2 is expelled":          scenario("", expelTwo, round(`"choices":[null,null,null]`, `"ballots":[2,null,null]`)),
		"round 2, ballots: seat 0: a sole survivor's round":     scenario(`"life":1,"food":0`, round(`"choices":["food","build","build"]`, allNo), choices(`null,null,null`)),
		"round 1, boarding: seat 0: no boarding vote is held":   scenario("", round(gather, allNo, `"boarding":[[1],[0],[0]]`)),
		"round 1, boarding: no boarding vote is held":           scenario("", round(gather, allNo, `"boarding":[null,null,null]`)),
		"round 1, boarding: missing":                            boarding(``),
		"round 1, boarding: seat 1: a boarding ballot must":     boarding(`[1],[],[0]`),
		"round 1, boarding: seat 1: a boarding ballot is a":     boarding(`[1],[null],[0]`),
		"round 1, boarding: seat 2: a player cannot name":       boarding(`[1],[0],[2]`),
		"round 2, which is never played: the game ended sailed": scenario(`"boat_wood":3`, round(builds, allNo), round(builds, allNo)),
		"round 1, boarding: seat 0: seat 1 is named twice": `{"options":{"boat_wood":1,"boat_seats":2},"characters":["elder","scout","medic","sailor"],"hidden":"fisher",
			"rounds":[{"island":["boat","boat","boat","boat","boat"],"choices":["build",null,null,null],"ballots":[null,null,null,null],"boarding":[[1,1],null,null,null]}]}`,
	} {
		_, err := referee.Play([]byte(text))
		assert.ErrorContains(t, err, cause)
	}
}

func TestMissedMovesNeverMakeASeatAway(t *testing.T) {
	silent := round(`"choices":[null,null,null]`, `"ballots":[null,null,null]`)
	rounds := strings.Repeat(silent+",", 10) + silent
	played, err := referee.Play([]byte("\ufeff" + scenario(`"life":4.0,"water":9,"food":9`, rounds) + "\r\n"))
	require.NoError(t, err)
	var result struct {
		Rounds []any
		Ending any
	}
	require.NoError(t, json.Unmarshal(played, &result))
	assert.Len(t, result.Rounds, 11)
	assert.Nil(t, result.Ending)
}

func FuzzPlay(f *testing.F) {
	paths, err := filepath.Glob("testdata/*-the-boat.json")
	require.NoError(f, err)
	for _, path := range paths {
		f.Add(readFile(f, path))
	}
	f.Add([]byte(scenario("", round(`"choices":[{"actions":["food","build"]},{"actions":["food"],"swap":true},null]`, allNo))))
	f.Fuzz(func(t *testing.T, data []byte) {
		if played, err := referee.Play(data); err == nil {
			require.True(t, json.Valid(played))
		}
	})
}
