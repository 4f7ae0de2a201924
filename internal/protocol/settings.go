package protocol

// The presets and the kinds of record.
const (
	PresetRulebook = "rulebook"
	PresetLong     = "long"
	PresetContest  = "contest"
	RecordOpen     = "open"
	RecordSealed   = "sealed"
)

// Settings are what a host asks of a table. Whatever is left out takes its default.
type Settings struct {
	Preset  string  `json:"preset,omitempty" doc:"rulebook (default), long or contest"`
	Options Options `json:"options,omitzero" required:"false"`
	Record  string  `json:"record,omitempty" doc:"open (default) or sealed"`
	Public  bool    `json:"public,omitempty"`
	Timers  Timers  `json:"timers,omitzero" required:"false"`
}

// Rateable says that a table plays the contest as it was balanced. Elsewhere the seat may decide who wins.
func (s Settings) Rateable() bool { return s.Preset == PresetContest && s.Options == Options{} }

// Options override a preset.
type Options struct {
	Life      *int  `json:"life,omitempty"`
	Water     *int  `json:"water,omitempty"`
	Food      *int  `json:"food,omitempty"`
	BoatWood  *int  `json:"boat_wood,omitempty"`
	BoatSeats *int  `json:"boat_seats,omitempty"`
	MaxRounds *int  `json:"max_rounds,omitempty"`
	Deck      *Deck `json:"deck,omitempty"`
}

// Deck counts the island cards of each kind.
type Deck struct {
	Water int `json:"water" required:"false"`
	Food  int `json:"food" required:"false"`
	Boat  int `json:"boat" required:"false"`
	Storm int `json:"storm" required:"false"`
}

// Timers are the phases' lengths in seconds.
type Timers struct {
	Choose *int `json:"choose,omitempty"`
	Vote   *int `json:"vote,omitempty"`
	Board  *int `json:"board,omitempty"`
}

// Rules are a preset and its options, worked out for a number of seats.
type Rules struct {
	Life      int  `json:"life"`
	Water     int  `json:"water"`
	Food      int  `json:"food"`
	BoatWood  int  `json:"boat_wood"`
	BoatSeats int  `json:"boat_seats"`
	MaxRounds int  `json:"max_rounds"`
	Deck      Deck `json:"deck"`
}

// The kinds of Origin. A table that a person simply created has none.
const (
	OriginRematch    = "rematch"
	OriginQuickMatch = "quick_match"
	OriginTournament = "tournament"
)

// Origin says why a table exists.
type Origin struct {
	Kind       string `json:"kind"`
	Game       string `json:"game,omitempty" doc:"For a rematch, the game before it"`
	Tournament string `json:"tournament,omitempty"`
	Round      int    `json:"round,omitempty"`
	Table      int    `json:"table,omitempty"`
	// Commitment is the tournament's, made before its entrants gave their entropy.
	Commitment string `json:"commitment,omitempty"`
	// CasterDelay is the delay in seconds of the tournament's caster feed, or 0 if it has no live feed.
	CasterDelay int `json:"caster_delay,omitempty"`
	// Unrated is decided when the table is seated, so a later change to what is rated leaves this game as it was.
	Unrated bool `json:"unrated,omitempty" doc:"The tournament plays another preset than contest, or house rules"`
}
