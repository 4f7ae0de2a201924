package protocol

import "time"

// Phrase is a quick phrase, which each reader sees in their own language.
type Phrase string

// The quick phrases. PhraseExpel, PhraseSuspect and PhraseThanks may be about a player.
const (
	PhraseHello     Phrase = "hello"
	PhraseBuild     Phrase = "lets_build"
	PhraseNeedWater Phrase = "need_water"
	PhraseNeedFood  Phrase = "need_food"
	PhraseVoteNo    Phrase = "vote_no"
	PhraseExpel     Phrase = "expel"
	PhraseSuspect   Phrase = "suspect"
	PhraseTrustMe   Phrase = "trust_me"
	PhraseThanks    Phrase = "thanks"
	PhraseSorry     Phrase = "sorry"
	PhraseGoodGame  Phrase = "good_game"
)

// Message is one line of a table's chat.
type Message struct {
	ID     uint64    `json:"id" doc:"Grows with each message at this table"`
	Player string    `json:"player"`
	Name   string    `json:"name"`
	Text   string    `json:"text,omitempty"`
	Phrase Phrase    `json:"phrase,omitempty"`
	About  string    `json:"about,omitempty" doc:"The player that the phrase is about"`
	At     time.Time `json:"at"`
}

// Call is a quick phrase, said in the vote at Step, that asks the table to expel a seat or, with no Expel, nobody.
type Call struct {
	Game    string `json:"game"`
	Step    int    `json:"step"`
	Speaker int    `json:"speaker"`
	Expel   *int   `json:"expel,omitempty"`
}
