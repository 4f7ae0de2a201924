package protocol

import "time"

// EntrantStatus says whether an entrant is seated in the next round, and if not, why.
type EntrantStatus string

// The statuses of an entrant. Only the active are seated.
const (
	// EntrantInvited has yet to open their personal link, or to join after an invitation.
	EntrantInvited EntrantStatus = "invited"
	// EntrantPending awaits approval.
	EntrantPending EntrantStatus = "pending"
	// EntrantRegistered has yet to check in.
	EntrantRegistered   EntrantStatus = "registered"
	EntrantActive       EntrantStatus = "active"
	EntrantWithdrawn    EntrantStatus = "withdrawn"
	EntrantNoShow       EntrantStatus = "no_show"
	EntrantEliminated   EntrantStatus = "eliminated"
	EntrantRemoved      EntrantStatus = "removed"
	EntrantDisqualified EntrantStatus = "disqualified"
	EntrantRejected     EntrantStatus = "rejected"
	// EntrantResting sits out an arena's tables, and still makes a cut.
	EntrantResting EntrantStatus = "resting"
	// EntrantReplaced held a qualifier's place, until that qualifier's standings changed.
	EntrantReplaced EntrantStatus = "replaced"
)

// Standing is one entrant's line in the standings.
type Standing struct {
	Rank       int           `json:"rank" doc:"No two are the same; 0 for the pending, the rejected and those who withdrew before their first table"`
	Entrant    int           `json:"entrant" doc:"The entrant's number, from 1"`
	Name       string        `json:"name" doc:"Empty for someone who erased themselves, or whose name is hidden"`
	NameHidden bool          `json:"name_hidden,omitempty"`
	Banned     bool          `json:"banned,omitempty" doc:"The site has banned their player"`
	Namesake   bool          `json:"namesake,omitempty" doc:"Another entrant has this name: show the number beside it"`
	Team       string        `json:"team,omitempty"`
	Player     string        `json:"player,omitempty"`
	Bot        bool          `json:"bot,omitempty"`
	Program    bool          `json:"program,omitempty" doc:"The player signed up as a bot"`
	Status     EntrantStatus `json:"status"`
	Points     int           `json:"points"`
	Games      int           `json:"games"`
	Cuts       int           `json:"cuts" doc:"How many cuts they passed; a place in the final is one"`
	Final      int           `json:"final" doc:"Points won in the final"`
	Opponents  float64       `json:"opponents" doc:"First tie-break"`
	Margin     float64       `json:"margin" doc:"Second tie-break"`
	Lot        uint32        `json:"lot" doc:"Last tie-break; the higher goes first"`
	Qualifies  bool          `json:"qualifies,omitempty" doc:"They would pass the next cut, were it made now"`
}

// StandingsPage is a page of the standings.
type StandingsPage struct {
	Version   int        `json:"version" doc:"The tournament's version that they were counted at"`
	Total     int        `json:"total" doc:"How many match, on all pages"`
	Standings []Standing `json:"standings"`
	Next      string     `json:"next,omitempty"`
}

// EntrantDetail is an entrant as an organiser sees them.
type EntrantDetail struct {
	Standing
	Rating     *float64 `json:"rating,omitempty"`
	Ref        string   `json:"ref,omitempty"`
	Code       string   `json:"code,omitempty" doc:"For a roster's entrant. Their personal link is /t/{id}#CODE"`
	TeamHidden bool     `json:"team_hidden,omitempty"`
	Unclaimed  bool     `json:"unclaimed,omitempty" doc:"Their link was issued again, and has not been opened since"`
	Answer     string   `json:"answer,omitempty" doc:"To the tournament's question"`
	Network    string   `json:"network,omitempty" doc:"Equal for those who joined from one network; it means nothing in another tournament"`
	Muted      bool     `json:"muted,omitempty"`
}

// FlagKind says what a Flag rests on.
type FlagKind string

// The kinds of flag.
const (
	FlagNetwork FlagKind = "network"
	FlagBallots FlagKind = "ballots"
)

// Flag is entrants who may be acting together. It is for a person to review, and punishes nobody.
type Flag struct {
	Kind     FlagKind     `json:"kind" enum:"network,ballots"`
	Entrants []int        `json:"entrants" doc:"The first 5000, by number"`
	Total    int          `json:"total"`
	Out      []int        `json:"out,omitempty" doc:"Those of them who are disqualified or removed"`
	Members  []Standing   `json:"members" doc:"The first 20"`
	Network  string       `json:"network,omitempty"`
	Evidence []SharedGame `json:"evidence,omitempty" doc:"ballots: the games that the pair shared"`
}

// SharedGame is how a pair voted in one game.
type SharedGame struct {
	Round   int     `json:"round"`
	Table   int     `json:"table"`
	Ballots int     `json:"ballots" doc:"Votes in which both cast a ballot"`
	Alike   int     `json:"alike" doc:"Those in which the two ballots were the same"`
	Apart   int     `json:"apart" doc:"Those in which they were the same, and unlike everyone else's"`
	Score   float64 `json:"score" doc:"The natural log of how much likelier this is for a pair that pools its ballots"`
}

// FlagsPage is a page of flags: those for ballots, then those for networks, the largest first.
type FlagsPage struct {
	Total int    `json:"total"`
	Flags []Flag `json:"flags"`
	Next  string `json:"next,omitempty"`
}

// EntrantsPage is a page of entrants, by number.
type EntrantsPage struct {
	Total    int             `json:"total"`
	Entrants []EntrantDetail `json:"entrants"`
	Next     string          `json:"next,omitempty"`
}

// TableStatus is what has become of a tournament's table.
type TableStatus string

// The statuses of a tournament's table.
const (
	TableOpen      TableStatus = "open"
	TableCounted   TableStatus = "counted"
	TableCorrected TableStatus = "corrected"
	TableVoid      TableStatus = "void"
)

// TournamentTable is one table of a tournament.
type TournamentTable struct {
	Round     int         `json:"round"`
	Table     int         `json:"table"`
	Stage     int         `json:"stage"`
	Game      string      `json:"game"`
	Status    TableStatus `json:"status"`
	Ending    Ending      `json:"ending,omitempty"`
	SeatedAt  time.Time   `json:"seated_at"`
	CountedAt *time.Time  `json:"counted_at,omitempty"`
	Seats     []TableSeat `json:"seats" doc:"Not in the order of the game's seats, which are dealt"`
}

// TableSeat is an entrant at a table.
type TableSeat struct {
	Entrant  int    `json:"entrant"`
	Player   string `json:"player"`
	Name     string `json:"name"`
	Namesake bool   `json:"namesake,omitempty"`
	Bot      bool   `json:"bot,omitempty"`
	Program  bool   `json:"program,omitempty"`
	Won      bool   `json:"won,omitempty"`
	NoShow   bool   `json:"no_show,omitempty"`
}

// TablesPage is a page of tables, in the order that they were seated.
type TablesPage struct {
	Total  int               `json:"total"`
	Tables []TournamentTable `json:"tables"`
	Next   string            `json:"next,omitempty"`
}

// TournamentReport is a player's report of another, at one of a tournament's tables or, with no Game, in its chat.
type TournamentReport struct {
	Game     string    `json:"game"`
	Round    int       `json:"round"`
	Table    int       `json:"table"`
	By       Person    `json:"by"`
	About    Person    `json:"about"`
	Entrant  int       `json:"entrant" doc:"The number of the entrant who is reported"`
	Reason   string    `json:"reason"`
	At       time.Time `json:"at"`
	Finished bool      `json:"finished" doc:"The game can be reviewed"`
}

// ReportsPage is a page of reports, newest first.
type ReportsPage struct {
	Reports []TournamentReport `json:"reports"`
	Next    string             `json:"next,omitempty"`
}

// TableReview is an organiser's view of a finished game.
type TableReview struct {
	Table   TournamentTable    `json:"table"`
	View    View               `json:"view" doc:"The game's last view, as a spectator's"`
	Rounds  []Round            `json:"rounds" doc:"With every secret move, even if the record is sealed"`
	Chat    []Message          `json:"chat" doc:"Every message, oldest first"`
	Reports []TournamentReport `json:"reports"`
}
