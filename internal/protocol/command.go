package protocol

import "time"

// CommandType names a command.
type CommandType string

// What a player may send to a table.
const (
	Join      CommandType = "join"
	Leave     CommandType = "leave"
	AddBot    CommandType = "add_bot"
	Remove    CommandType = "remove"
	Configure CommandType = "configure"
	Start     CommandType = "start"
	Choose    CommandType = "choose"
	Vote      CommandType = "vote"
	Board     CommandType = "board"
	Pause     CommandType = "pause"
	Resume    CommandType = "resume"
	Say       CommandType = "say"
	ClaimHost CommandType = "claim_host"
)

// Create makes a table. A gateway sends it for a host, and the service sends it for a seated table.
const Create CommandType = "create"

// What only the service itself may send to a table. It may also send Pause and Resume.
const (
	TimeOut CommandType = "time_out"
	Extend  CommandType = "extend"
	Prolong CommandType = "prolong"
	Reseat  CommandType = "reseat"
	SetBars CommandType = "set_bars"
	Abort   CommandType = "abort"
	// KeepHost and PassHost name the host as Player: one who has shown up, and one who is erased or banned.
	KeepHost CommandType = "keep_host"
	PassHost CommandType = "pass_host"
)

// Command is what a client sends to a table.
type Command struct {
	ID       string      `json:"id,omitempty" doc:"The client's own key for this command, which makes a retry safe; up to 128 bytes"`
	Type     CommandType `json:"type" enum:"join,leave,add_bot,remove,configure,start,choose,vote,board,pause,resume,say,claim_host"`
	Step     *int        `json:"step,omitempty" doc:"choose, vote, board: the view's step"`
	Actions  []Action    `json:"actions,omitempty" doc:"choose: one action, or the athlete's two"`
	Swap     bool        `json:"swap,omitempty" doc:"choose: the drifter becomes the face-down character"`
	Expel    *int        `json:"expel,omitempty" nullable:"true" doc:"vote: the seat to expel, or null for no"`
	Leave    []int       `json:"leave,omitempty" doc:"board: the seats to leave behind"`
	Known    []Move      `json:"known,omitempty" maxItems:"100" doc:"choose, vote, board: if given, and you have a standing move that is none of these, it stays and this one gets conflict"`
	Entropy  string      `json:"entropy,omitempty" doc:"join: up to 64 characters that are mixed into the deal"`
	Strength Strength    `json:"strength,omitempty" doc:"add_bot: easy, normal (default), hard or expert"`
	Player   string      `json:"player,omitempty" doc:"remove: the player to remove; say: the player that a phrase is about"`
	Settings *Settings   `json:"settings,omitempty" doc:"configure: replaces the table's settings"`
	Text     string      `json:"text,omitempty" doc:"say: up to 500 characters"`
	Phrase   Phrase      `json:"phrase,omitempty" doc:"say: a quick phrase, in place of text"`
}

// Order is a command as the rules engine gets it, with what the service knows added.
type Order struct {
	Command
	// Table is for Create.
	Table *NewTable `json:"table,omitempty"`
	// The log holds no names, so a gateway compares them for a Join. A seated namesake refuses
	// it with NameTaken, and a seated person in neither list with Recheck.
	Namesakes []string `json:"namesakes,omitempty"`
	Distinct  []string `json:"distinct,omitempty"`
	// Deadline and Step name what a TimeOut is for.
	Deadline time.Time `json:"deadline,omitzero"`
	// From and Until bound the outage that an Extend makes up for.
	From  time.Time `json:"from,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// Seconds is what Prolong adds to the open phase.
	Seconds int `json:"seconds,omitempty"`
	// Replaces is the away player whose seat Reseat gives to Player.
	Replaces string `json:"replaces,omitempty"`
	// Bars are all that hold at the table, by player. They are for SetBars, and for the service's Create.
	Bars map[string]Bar `json:"bars,omitempty"`
}

// Bar says why a player may neither use their seat at a tournament's table nor see its secrets.
type Bar string

const (
	// BarReplaced is for a device whose link was issued again. The table waits for the new one.
	BarReplaced Bar = "replaced"
	// BarOut is for someone who is removed, disqualified or banned. Nobody waits for them.
	BarOut Bar = "out"
)

// NewTable describes a table to create.
type NewTable struct {
	Settings Settings `json:"settings"`
	Origin   *Origin  `json:"origin,omitempty"`
	// Bots and Invited carry a rematch's company over to its lobby.
	Bots    []Strength `json:"bots,omitempty"`
	Invited []string   `json:"invited,omitempty"`
	// Seated makes a table with no host that starts at once. Only the service may set it.
	Seated []Sitter `json:"seated,omitempty"`
	// Seed, in hex, replaces the one that the coordinator mints. Only the service may set it.
	Seed string `json:"seed,omitempty"`
}

// Sitter is a player at a table that the service seats.
type Sitter struct {
	Player  string   `json:"player"`
	Bot     Strength `json:"bot,omitempty"`
	Entropy string   `json:"entropy,omitempty"`
}
