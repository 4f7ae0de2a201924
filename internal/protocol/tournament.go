package protocol

import "time"

// StageFormat is how a stage of a tournament is played.
type StageFormat string

// The formats of a stage.
const (
	FormatSwiss StageFormat = "swiss"
	FormatArena StageFormat = "arena"
	FormatCut   StageFormat = "cut"
	FormatFinal StageFormat = "final"
)

// Entry says who may enter a tournament.
type Entry string

// The kinds of entry. A roster may be uploaded under each.
const (
	EntryOpen     Entry = "open"
	EntryApproval Entry = "approval"
	EntryRoster   Entry = "roster"
)

// TableRules are what a tournament, or one of its stages, asks of its tables.
type TableRules struct {
	TableSize int     `json:"table_size,omitempty" minimum:"1" doc:"3 to 10; by default 5"`
	Preset    string  `json:"preset,omitempty" doc:"contest (default), long or rulebook. Only contest with no options is rated"`
	Options   Options `json:"options,omitzero" required:"false"`
	Record    string  `json:"record,omitempty" doc:"open (default) or sealed"`
	Timers    Timers  `json:"timers,omitzero" required:"false"`
}

// Stage is one part of a tournament. The table rules that it leaves out are the tournament's.
type Stage struct {
	Format     StageFormat `json:"format" doc:"swiss, arena, cut or final"`
	Rounds     int         `json:"rounds,omitempty" minimum:"1" doc:"swiss: 1 to 30, by default 3"`
	Seconds    int         `json:"seconds,omitempty" minimum:"1" doc:"arena: how long new tables are seated, by default 1800"`
	Games      int         `json:"games,omitempty" minimum:"1" doc:"arena: the most games for one entrant, by default 30; final: the games of the series, by default 3"`
	ExtraGames *int        `json:"extra_games,omitempty" doc:"final: the most games added while the lead is shared, by default 2"`
	Top        int         `json:"top,omitempty" doc:"cut: how many go on"`
	Wait       bool        `json:"wait,omitempty" doc:"The stage begins only at an organiser's go"`
	StartsAt   *time.Time  `json:"starts_at,omitempty" doc:"The stage begins no earlier"`
	TableRules
}

// TournamentPlan is everything about a tournament that is chosen at its creation, but its name.
type TournamentPlan struct {
	TableRules
	Stages       []Stage     `json:"stages,omitempty" doc:"By default, three Swiss rounds"`
	Entry        Entry       `json:"entry,omitempty" doc:"open (default), approval or roster"`
	CheckIn      bool        `json:"check_in,omitempty" doc:"Only those who checked in are seated"`
	LateJoin     bool        `json:"late_join,omitempty" doc:"Newcomers may join after the start, until the first cut or final"`
	StartsAt     *time.Time  `json:"starts_at,omitempty" doc:"It starts by itself then"`
	BreakSeconds int         `json:"break_seconds,omitempty" doc:"A rest between rounds, up to 86400"`
	MaxEntrants  int         `json:"max_entrants,omitempty" minimum:"1" doc:"3 to 250000 (default)"`
	Public       bool        `json:"public,omitempty" doc:"It stands in the public list"`
	CasterDelay  int         `json:"caster_delay,omitempty" doc:"0 for no caster's feed, or its delay: 60 to 86400 seconds"`
	ChatOnAir    bool        `json:"chat_on_air,omitempty" doc:"Its tables' chat shows on the caster's feed and in replays"`
	Conditions   Conditions  `json:"conditions,omitzero" required:"false"`
	Question     string      `json:"question,omitempty" doc:"Asked of each entrant, such as how to reach them; up to 500 characters"`
	Description  string      `json:"description,omitempty" doc:"Plain text of up to 4000 characters"`
	Season       string      `json:"season,omitempty" doc:"The season that it counts for, which must be the caller's"`
	Repeat       *Repeat     `json:"repeat,omitempty" doc:"Needs starts_at"`
	NoChat       bool        `json:"no_chat,omitempty" doc:"Turns the event's own chat off"`
	Qualifiers   []Qualifier `json:"qualifiers,omitempty" doc:"Up to 32 tournaments that the caller runs, whose best are invited. Entry is then by default roster"`
}

// Period is how often a series is held.
type Period string

// The periods of a series.
const (
	EveryHour Period = "hour"
	EveryDay  Period = "day"
	EveryWeek Period = "week"
)

// Repeat has the next tournament created when this one starts, or should have.
type Repeat struct {
	Every Period `json:"every" doc:"week, day or hour"`
	Zone  string `json:"zone" doc:"The IANA time zone whose clock it keeps to, such as Europe/Berlin"`
}

// Conditions are what a player must meet to join. A personal link meets all but NoBots.
type Conditions struct {
	Password      string `json:"password,omitempty" doc:"Up to 100 characters. Only organisers are sent it"`
	HasPassword   bool   `json:"has_password,omitempty" doc:"In replies: join needs a password"`
	SignedIn      bool   `json:"signed_in,omitempty" doc:"Only accounts that have a passkey or the site's provider. A recovery code is not enough"`
	Provider      bool   `json:"provider,omitempty" doc:"Only players who have signed in through the site's provider. Each account there lets one player in"`
	MinAgeDays    int    `json:"min_age_days,omitempty" doc:"The account's age, up to 3650"`
	MinGames      int    `json:"min_games,omitempty" doc:"Games played to their end, up to 10000"`
	MaxPerNetwork int    `json:"max_per_network,omitempty" doc:"Entries from one IPv4 address or IPv6 /64"`
	NoBots        bool   `json:"no_bots,omitempty" doc:"Keeps out players who signed up as bots"`
}

// NewTournament is the request to create a tournament.
type NewTournament struct {
	Name   string `json:"name" required:"false" doc:"Up to 120 characters. Only a copy may leave it out"`
	CopyOf string `json:"copy_of,omitempty" doc:"A tournament that the caller runs, whose name and plan fill in what is left out"`
	TournamentPlan
}

// TournamentCreated answers a NewTournament.
type TournamentCreated struct {
	ID           string `json:"id"`
	RecoveryCode string `json:"recovery_code" doc:"Makes whoever presents it the owner. Empty for a key"`
}

// TournamentStatus is where a tournament is in its life.
type TournamentStatus string

// The statuses of a tournament.
const (
	TournamentOpen      TournamentStatus = "open"
	TournamentRunning   TournamentStatus = "running"
	TournamentPaused    TournamentStatus = "paused"
	TournamentOver      TournamentStatus = "over"
	TournamentCancelled TournamentStatus = "cancelled"
)

// Tournament is a tournament as one caller sees it.
type Tournament struct {
	ID      string           `json:"id"`
	Version int              `json:"version"`
	Name    string           `json:"name"`
	Status  TournamentStatus `json:"status"`
	TournamentPlan
	Official   bool        `json:"official,omitempty" doc:"A moderator has marked it as the site's own"`
	TakenDown  bool        `json:"taken_down,omitempty" doc:"By a moderator, or by its owner's ban. It is paused and closed, and its texts are empty"`
	Owner      Person      `json:"owner"`
	Organisers []Person    `json:"organisers" doc:"The co-organisers"`
	SeasonName string      `json:"season_name,omitempty"`
	RepeatedAs string      `json:"repeated_as,omitempty" doc:"The next tournament of its series, once that is created"`
	Feeds      []Qualifier `json:"feeds,omitempty" doc:"The finals that it is a qualifier of, each with the places that it gives"`
	StartedAt  *time.Time  `json:"started_at,omitempty"`

	Stage                int        `json:"stage" doc:"The stage being played or waited for, from 1; 0 before the start"`
	Round                int        `json:"round" doc:"Counts from 1 through all stages; an arena is one round"`
	StageRound           int        `json:"stage_round" doc:"The round within its stage; 0 before the stage's first"`
	WaitingForGo         bool       `json:"waiting_for_go"`
	RoundBegan           *time.Time `json:"round_began,omitempty"`
	NextRoundAt          *time.Time `json:"next_round_at,omitempty" doc:"During a break, or a wait for a stage's start time"`
	ArenaEndsAt          *time.Time `json:"arena_ends_at,omitempty"`
	WaitsForPlayersUntil *time.Time `json:"waits_for_players_until,omitempty" doc:"While too few are ready to fill a table"`

	Entrants   int `json:"entrants" doc:"All but the pending and the rejected"`
	Ready      int `json:"ready" doc:"Those who would be seated now"`
	Pending    int `json:"pending" doc:"Those who await approval"`
	Tables     int `json:"tables" doc:"In this round"`
	TablesOpen int `json:"tables_open"`

	Announcements []Announcement `json:"announcements" doc:"The latest 20, newest first"`
	Series        *Series        `json:"series,omitempty" doc:"From the final's first game on"`
	Champion      *Standing      `json:"champion,omitempty" doc:"When over, if anyone has earned it"`
	Ruleset       int            `json:"ruleset" doc:"The version of its scoring and seating"`
	Commitment    string         `json:"commitment" doc:"The hash of the seed"`
	Seed          string         `json:"seed,omitempty" doc:"When it and all of its games have ended"`

	You *TournamentYou `json:"you,omitempty" doc:"Present with a token"`
}

// Person is a player and their name, which is empty if they erased themselves.
type Person struct {
	Player string `json:"player"`
	Name   string `json:"name"`
}

// Announcement is an organiser's word to everyone, or to one entrant.
type Announcement struct {
	Number int       `json:"number" doc:"Its number in the audit log"`
	Text   string    `json:"text"`
	At     time.Time `json:"at"`
}

// TournamentYou is the caller's part in a tournament.
type TournamentYou struct {
	Owner     bool            `json:"owner"`
	Organiser bool            `json:"organiser" doc:"True for the owner too"`
	Standing  *Standing       `json:"standing,omitempty" doc:"Present for an entrant"`
	Game      string          `json:"game,omitempty" doc:"The game that they are seated at now"`
	Messages  []Announcement  `json:"messages,omitempty" doc:"The organisers' latest 20 to this entrant, newest first"`
	Answer    string          `json:"answer,omitempty" doc:"Theirs to the tournament's question. Another join replaces it"`
	Rulings   []Ruling        `json:"rulings,omitempty" doc:"Their latest 20 games that were declared void or corrected, newest first"`
	Qualifier string          `json:"qualifier,omitempty" doc:"The qualifier whose place they hold"`
	PlaceLost bool            `json:"place_lost,omitempty" doc:"The place that they held has passed down"`
	Muted     bool            `json:"muted,omitempty"`
	Chat      ChatAccess      `json:"chat,omitempty" enum:"open,muted,seated,ended" doc:"Present if they may read the event's chat. They may post while it is open"`
	Called    bool            `json:"called,omitempty" doc:"Their call for an organiser is open"`
	Calls     []OrganiserCall `json:"calls,omitempty" doc:"For organisers: the oldest 50 open calls"`
}

// Ruling is what an entrant's game counts as, where that is not its own result.
type Ruling struct {
	Round  int         `json:"round"`
	Table  int         `json:"table"`
	Game   string      `json:"game"`
	Status TableStatus `json:"status" enum:"void,corrected"`
	Won    bool        `json:"won,omitempty" doc:"It counts as their win"`
}

// OrganiserCall is an entrant's call for an organiser to come to their table.
type OrganiserCall struct {
	Entrant int       `json:"entrant"`
	Name    string    `json:"name"`
	Round   int       `json:"round"`
	Table   int       `json:"table"`
	Game    string    `json:"game"`
	At      time.Time `json:"at"`
}

// TournamentSummary is a line in a list of tournaments.
type TournamentSummary struct {
	ID        string           `json:"id"`
	Name      string           `json:"name"`
	Status    TournamentStatus `json:"status"`
	Entry     Entry            `json:"entry"`
	Entrants  int              `json:"entrants"`
	People    int              `json:"people" doc:"The entrants who are not the service's bots"`
	Official  bool             `json:"official,omitempty"`
	TakenDown bool             `json:"taken_down,omitempty"`
	Invited   bool             `json:"invited,omitempty" doc:"In the caller's own list: they are invited, and have yet to answer"`
	Organiser bool             `json:"organiser,omitempty" doc:"In the caller's own list: they run it"`
	StartsAt  *time.Time       `json:"starts_at,omitempty"`
	Created   time.Time        `json:"created"`
}

// TournamentList is a page of tournaments: the running and the upcoming by their start, then the others, newest first.
type TournamentList struct {
	Tournaments []TournamentSummary `json:"tournaments"`
	Next        string              `json:"next,omitempty"`
}

// TournamentResult is what the results stream keeps of a finished tournament. It holds no standings, since
// a ruling may change them afterwards: read those from the tournament.
type TournamentResult struct {
	Tournament string           `json:"tournament"`
	Status     TournamentStatus `json:"status"`
	Entrants   int              `json:"entrants"`
	Rounds     int              `json:"rounds"`
	EndedAt    time.Time        `json:"ended_at"`
}
