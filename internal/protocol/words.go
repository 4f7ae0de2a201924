package protocol

// Phase is what a table is waiting for.
type Phase string

// The phases of a game.
const (
	PhaseLobby  Phase = "lobby"
	PhaseChoose Phase = "choose"
	PhaseVote   Phase = "vote"
	PhaseBoard  Phase = "board"
	PhaseOver   Phase = "over"
)

// Card is an island card.
type Card string

// The island cards.
const (
	CardWater Card = "water"
	CardFood  Card = "food"
	CardBoat  Card = "boat"
	CardStorm Card = "storm"
)

// Action is what a player chooses to do in a round.
type Action string

// The actions.
const (
	ActionWater    Action = "water"
	ActionFood     Action = "food"
	ActionBuild    Action = "build"
	ActionSabotage Action = "sabotage"
)

// Character is a player's role, with one ability.
type Character string

// The twelve characters.
const (
	Athlete   Character = "athlete"
	Elder     Character = "elder"
	Dowser    Character = "dowser"
	Fisher    Character = "fisher"
	Forager   Character = "forager"
	Carpenter Character = "carpenter"
	Medic     Character = "medic"
	Sailor    Character = "sailor"
	Lookout   Character = "lookout"
	Scout     Character = "scout"
	Diplomat  Character = "diplomat"
	Drifter   Character = "drifter"
)

// Status says whether a seat is still in the game.
type Status string

// The statuses of a seat.
const (
	Alive    Status = "alive"
	Expelled Status = "expelled"
	Dead     Status = "dead"
	Left     Status = "left"
	Boarded  Status = "boarded"
)

// Ending is how a game ended.
type Ending string

// The endings. Abandoned is a lobby's, and Aborted is an organiser's.
const (
	Sailed    Ending = "sailed"
	Perished  Ending = "perished"
	Stranded  Ending = "stranded"
	Abandoned Ending = "abandoned"
	Aborted   Ending = "aborted"
)

// Strength is how well a bot plays.
type Strength string

// The bot strengths.
const (
	Easy   Strength = "easy"
	Normal Strength = "normal"
	Hard   Strength = "hard"
	Expert Strength = "expert"
)

// Strengths lists the strengths, weakest first.
var Strengths = []Strength{Easy, Normal, Hard, Expert}
