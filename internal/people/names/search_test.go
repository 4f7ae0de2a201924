package names_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/people/names"
)

func TestSearchFindsANameAsPeopleTypeIt(t *testing.T) {
	finds := func(query, name string) bool { return names.NewSearch(query).Matches(names.Searchable(name)) }
	for _, pair := range [][2]string{
		{"eva holm", "Holm, Eva"}, {"Holm,Eva", "Eva Holm"}, {"o'ray", "O’Ray"}, {"oray", "O’Ray"}, {"o ray", "O'Ray"}, {"O´Ray", "OʼRay"},
		{"lucja", "Łucja"}, {"ŁUCJA", "Lucja"}, {"soren", "Søren"}, {"strauss", "Strauß"}, {"dorde", "Đorđe"}, {"aesa", "Æsa"},
		{"yildiz", "Yıldız"}, {"ipek", "İpek"}, {"nguyen", "Nguyễn"}, {"jose", "Jose\u0301"}, {"ｅｖａ", "Eva"}, {"οδυσσευσ", "Οδυσσεύς"},
		{"anne marie", "Anne-Marie"}, {"anne-marie", "Anne Marie"}, {"annemarie", "Anne–Marie"}, {"j r", "J.R. Lee"},
		{"علیرضا", "علی\u200cرضا"}, {"علی رضا", "علیرضا"}, {"علی\u200cرضا", "علی رضا"}, {"علي كريمي", "کریمی، علی"},
		{"فاطمة", "فاطمه"}, {"ارش", "آرش"}, {"محمد", "مُحَمَّـد"}, {"۱۲", "Bot 12"}, {"🦜", "Eva 🦜"}, {"...", "..."}, {"", "Eva"},
		{"player a", "Player A"}, {"a anna", "Anna Alm"},
	} {
		assert.True(t, finds(pair[0], pair[1]), pair)
	}
	for _, pair := range [][2]string{
		{"eva dahl", "Eva Holm"}, {"o'ray", "Ray Olsen"}, {"ann", "Ivan Novak"}, {"-", "Eva"}, {"#1", "Bot 1"}, {"bot 25", "Bot 125"}, {"eva", ""}, {"player a", "Player B"}, {"سارا", "صارا"},
	} {
		assert.False(t, finds(pair[0], pair[1]), pair)
	}
}
