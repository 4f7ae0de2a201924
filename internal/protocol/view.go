package protocol

import "time"

// View is a table as one viewer may see it. Everything private is under You.
type View struct {
	Game     string     `json:"game"`
	Version  int        `json:"version"`
	Phase    Phase      `json:"phase"`
	Step     int        `json:"step"`
	Round    int        `json:"round"`
	Deadline *time.Time `json:"deadline" doc:"null in a lobby, while paused, and when over"`
	Paused   bool       `json:"paused,omitempty"`
	Settings Settings   `json:"settings" doc:"With the preset, record and timers filled in"`
	Rules    Rules      `json:"rules" doc:"In a lobby, what they would be with the seats taken so far"`
	Origin   *Origin    `json:"origin,omitempty"`
	Island   []Card     `json:"island" doc:"The cards as turned up, all round long"`
	Wood     int        `json:"wood"`
	Seats    []Seat     `json:"seats" doc:"In a lobby, in the order of joining"`
	Order    []int      `json:"order,omitempty" doc:"This round's turn order"`
	Standing []int      `json:"standing,omitempty" doc:"The living, highest standing first"`
	Story    []Round    `json:"story,omitempty" doc:"The last round, if any, then this one so far"`
	Ending   *Ending    `json:"ending"`
	Winners  []int      `json:"winners"`

	HostClaim    *HostClaim `json:"host_claim,omitempty"`
	Awaited      int        `json:"awaited,omitempty" doc:"In a rematch's lobby: how many of those invited have not sat down"`
	RulesVersion int        `json:"rules_version,omitempty" doc:"The ruleset: 1 for the presets rulebook and long, 3 for contest, and 2 for its earlier games"`
	ChatFrom     time.Time  `json:"chat_from,omitzero" required:"false" doc:"When a private table was made public. Spectators read its chat from then on"`

	Commitment string    `json:"commitment,omitempty" doc:"The hash of the seed; in a lobby and when over"`
	Seed       string    `json:"seed,omitempty" doc:"When over"`
	Hidden     Character `json:"hidden,omitempty" doc:"The face-down character, when over"`
	Deck       []Card    `json:"deck,omitempty" doc:"The cards not yet turned up, top first, when over"`
	Hash       string    `json:"hash,omitempty" doc:"The last hash of the game's record, when over"`

	You *You `json:"you,omitempty"`
}

// HostClaim is a claim on the host's role that is waiting.
type HostClaim struct {
	Player string    `json:"player"`
	Due    time.Time `json:"due" doc:"When the role passes, unless the host shows up"`
}

// Seat is what everyone knows of one player.
type Seat struct {
	Player    string    `json:"player"`
	Name      string    `json:"name" doc:"Empty for a player who erased themselves, or whose name is hidden"`
	Character Character `json:"character,omitempty"`
	Spent     bool      `json:"spent,omitempty" doc:"A once-a-game ability has been used"`
	Status    Status    `json:"status"`
	Life      int       `json:"life"`
	Water     int       `json:"water"`
	Food      int       `json:"food"`
	Built     int       `json:"built"`
	Moved     bool      `json:"moved"`
	Away      bool      `json:"away"`
	Bot       bool      `json:"bot"`
	Strength  Strength  `json:"strength,omitempty"`
	Host      bool      `json:"host,omitempty"`
	Reclaimed int       `json:"reclaimed,omitempty" doc:"How often the host's link has handed this seat over"`
	Program   bool      `json:"program,omitempty" doc:"The player signed up as a bot"`
	Entrant   int       `json:"entrant,omitempty" doc:"At a tournament's table: the entrant's number"`
	Namesake  bool      `json:"namesake,omitempty" doc:"Another entrant's name looks like this one: show the number beside it"`
	Muted     bool      `json:"muted,omitempty" doc:"An organiser has taken them out of the chat"`
	Barred    Bar       `json:"barred,omitempty" enum:"replaced,out" doc:"At a tournament's table: its player is shut out, as their link was issued again or they are out of the event"`
	Ordinal   int       `json:"ordinal,omitempty" doc:"Outside tournaments: 1, 2 and so on for seats whose names look alike. Show it beside the name"`
	ChatFrom  time.Time `json:"chat_from,omitzero" required:"false" doc:"For someone who sat down after the table was made public: they read its chat from then on"`
}

// You is what only the viewer may see.
type You struct {
	Seat       int       `json:"seat"`
	Move       *Move     `json:"move,omitempty" doc:"Your move in this phase"`
	Legal      *Legal    `json:"legal,omitempty" doc:"Present while you may move"`
	NextIsland []Card    `json:"next_island,omitempty"`
	NextLot    []int     `json:"next_lot,omitempty" doc:"The contest's scout: the living in next round's turn order"`
	Hidden     Character `json:"hidden,omitempty"`
}

// Legal lists the moves that are open to a player.
type Legal struct {
	Actions    []Action `json:"actions,omitempty"`
	MaxActions int      `json:"max_actions,omitempty"`
	Swap       bool     `json:"swap,omitempty"`
	Fatal      []Action `json:"fatal,omitempty" doc:"Single actions after which you die this round, even if you get the card"`
	Risky      []Action `json:"risky,omitempty" doc:"Single actions after which you die if others take the cards first"`
	Targets    []int    `json:"targets,omitempty" doc:"vote, board: the seats that you may name"`
	Leave      int      `json:"leave,omitempty" doc:"board: how many seats to name"`
}

// Round tells what has happened in one round.
type Round struct {
	Round      int         `json:"round"`
	Island     []Card      `json:"island"`
	Happenings []Happening `json:"happenings"`
	Moves      []SeatMove  `json:"moves,omitempty" doc:"In the history only: the secret moves that the caller may see"`
}

// SeatMove is a secret move, shown to someone who may see it.
type SeatMove struct {
	Seat     int   `json:"seat"`
	Phase    Phase `json:"phase"`
	Move     Move  `json:"move"`
	Replaced bool  `json:"replaced,omitempty"`
}

// HappeningKind names a public outcome.
type HappeningKind string

// The happenings, in the order that they occur in a round.
const (
	// HappenedLot: the living Seats in the order drawn, which gives the turn order.
	// Only a ruleset that draws lots has it.
	HappenedLot HappeningKind = "lot"
	// HappenedSwap: Seat became Character, which changed its water by Amount.
	HappenedSwap HappeningKind = "swap"
	// HappenedAct: Seat did Action and changed water, food or wood by Amount (0 if it did nothing).
	// Card says that it took a face-up card. A sabotage may have Salvaged supplies.
	// There is one for each action, in turn order.
	HappenedAct HappeningKind = "act"
	// HappenedVote: the totals Yes, No and Named. Seat is the one picked, if any, who is expelled
	// unless Ability is the diplomat's. Tied lists the most named when standing had to decide.
	HappenedVote HappeningKind = "vote"
	// HappenedNeeds: Seat lacked supplies and lost Life. There is none for a seat that lacked nothing.
	HappenedNeeds HappeningKind = "needs"
	// HappenedStorm: Seat lost one of Lost ("water", "food" or "life"), or nothing thanks to Ability.
	HappenedStorm HappeningKind = "storm"
	// HappenedDeath: Seat died.
	HappenedDeath HappeningKind = "death"
	// HappenedBoarding: the totals Named, the Seats left behind, and those Tied at the cut.
	HappenedBoarding HappeningKind = "boarding"
	// HappenedEnd: the game's Ending, with the winners as Seats.
	HappenedEnd HappeningKind = "end"
)

// Happening is one public outcome. Its kind says which fields it has.
type Happening struct {
	Kind      HappeningKind `json:"kind"`
	Seat      *int          `json:"seat,omitempty"`
	Character Character     `json:"character,omitempty"`
	Action    Action        `json:"action,omitempty"`
	Amount    int           `json:"amount,omitempty"`
	Card      bool          `json:"card,omitempty"`
	Missed    bool          `json:"missed,omitempty" doc:"The action was the default for a missed choice"`
	Ability   Character     `json:"ability,omitempty" doc:"The character whose ability changed this outcome"`
	Yes       int           `json:"yes,omitempty"`
	No        int           `json:"no,omitempty"`
	Named     []int         `json:"named,omitempty" doc:"Weight against each seat, by seat"`
	Tied      []int         `json:"tied,omitempty"`
	Lacked    []string      `json:"lacked,omitempty" doc:"water, food or both"`
	Life      int           `json:"life,omitempty"`
	Lost      string        `json:"lost,omitempty"`
	Seats     []int         `json:"seats,omitempty"`
	Ending    Ending        `json:"ending,omitempty"`
	Salvaged  int           `json:"salvaged,omitempty" doc:"The water, and the food, that a sabotage gave"`
}
