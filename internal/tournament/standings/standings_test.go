package standings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/tournament/standings"
)

func TestWordsStayTextInASpreadsheet(t *testing.T) {
	for words, want := range map[string]string{
		"Sara": "Sara", "Anne-Marie": "Anne-Marie", "": "", "a; b": "a; b",
		"=1+1": "'=1+1", "+49": "'+49", "-x": "'-x", "@sum(A1)": "'@sum(A1)", " =1": "' =1", "＝1": "'＝1", "a;=1+1": "a;'=1+1",
	} {
		assert.Equal(t, want, standings.Text(words))
	}
}

func TestNamesakesComeAndGo(t *testing.T) {
	var register standings.Register
	for i, name := range []string{"Sara", "sara", "Ali", "", ""} {
		register.Set(i+1, standings.Label{Name: name})
	}
	assert.True(t, register.HasNamesake(1))
	assert.False(t, register.HasNamesake(3))
	assert.False(t, register.HasNamesake(4), "the erased are not each other's namesakes")
	register.Set(2, standings.Label{})
	assert.False(t, register.HasNamesake(1))
}

func TestSearch(t *testing.T) {
	var register standings.Register
	register.Set(1, standings.Label{Name: "José", Team: "Reds", Ref: "m-77"})
	register.Set(2, standings.Label{Name: "علی کریمی"})
	register.SetBot(3)
	found := func(search string, byRef bool) (entrants []int) {
		for entrant := 1; entrant <= 3; entrant++ {
			if register.Finder(search, byRef)(entrant) {
				entrants = append(entrants, entrant)
			}
		}
		return entrants
	}
	for search, want := range map[string][]int{
		"": {1, 2, 3}, " JOSE ": {1}, "red": {1}, "علي كريمي": {2}, "#۲": {2}, "José #1": {1}, "bot 3": {3}, "m-77": nil,
	} {
		assert.Equal(t, want, found(search, false), search)
	}
	assert.Equal(t, []int{1}, found("m-77", true))
}
