package protocol

import "time"

// TournamentAction names a command to a tournament, and a line of its audit log.
type TournamentAction string

// What any player may send to a tournament.
const (
	DoJoin          TournamentAction = "join"
	DoCheckIn       TournamentAction = "check_in"
	DoWithdraw      TournamentAction = "withdraw"
	DoRest          TournamentAction = "rest"
	DoCallOrganiser TournamentAction = "call_organiser"
)

// What an organiser may send.
const (
	DoAddBots     TournamentAction = "add_bots"
	DoInvite      TournamentAction = "invite"
	DoApprove     TournamentAction = "approve"
	DoReject      TournamentAction = "reject"
	DoSchedule    TournamentAction = "schedule"
	DoStart       TournamentAction = "start"
	DoGo          TournamentAction = "go"
	DoPause       TournamentAction = "pause"
	DoResume      TournamentAction = "resume"
	DoProlong     TournamentAction = "extend"
	DoAnnounce    TournamentAction = "announce"
	DoRemove      TournamentAction = "remove"
	DoDisqualify  TournamentAction = "disqualify"
	DoReinstate   TournamentAction = "reinstate"
	DoVoid        TournamentAction = "void"
	DoCorrect     TournamentAction = "correct"
	DoReissueLink TournamentAction = "reissue_link"
	DoRename      TournamentAction = "rename"
	DoRedact      TournamentAction = "redact"
	DoFinish      TournamentAction = "finish"
	DoMessage     TournamentAction = "message"
	DoMute        TournamentAction = "mute"
	DoUnmute      TournamentAction = "unmute"
	DoHideName    TournamentAction = "hide_name"
	DoShowName    TournamentAction = "show_name"
	DoHideTeam    TournamentAction = "hide_team"
	DoShowTeam    TournamentAction = "show_team"
	DoCloseCall   TournamentAction = "close_call"
	DoDescribe    TournamentAction = "describe"
	DoOpenChat    TournamentAction = "open_chat"
	DoCloseChat   TournamentAction = "close_chat"
)

// What only the owner may send.
const (
	DoAddOrganiser    TournamentAction = "add_organiser"
	DoRemoveOrganiser TournamentAction = "remove_organiser"
	DoResetRecovery   TournamentAction = "reset_recovery"
	DoCancel          TournamentAction = "cancel"
	DoSetSeason       TournamentAction = "set_season"
	DoSetQualifiers   TournamentAction = "set_qualifiers"
	DoStopRepeat      TournamentAction = "stop_repeat"
)

// What routes of their own do. Each but DoClaim stands in the audit log.
const (
	DoCreate  TournamentAction = "create"
	DoImport  TournamentAction = "import"
	DoClaim   TournamentAction = "claim"
	DoRecover TournamentAction = "recover"

	DoAddWebhook    TournamentAction = "add_webhook"
	DoRemoveWebhook TournamentAction = "remove_webhook"
)

// TournamentCommand is what a client sends to a tournament.
type TournamentCommand struct {
	ID         string           `json:"id,omitempty" doc:"The client's own key for this command, which makes a retry safe; up to 128 bytes"`
	Type       TournamentAction `json:"type" enum:"join,check_in,withdraw,add_bots,approve,reject,schedule,start,go,pause,resume,extend,announce,remove,disqualify,reinstate,void,correct,reissue_link,rename,redact,add_organiser,remove_organiser,reset_recovery,cancel,call_organiser,close_call,finish,message,mute,unmute,hide_name,show_name,hide_team,show_team,describe,open_chat,close_chat,set_season,stop_repeat,rest,invite,set_qualifiers"`
	Entropy    string           `json:"entropy,omitempty" doc:"join, check_in: up to 64 characters that are mixed into your deals"`
	Count      *int             `json:"count,omitempty" doc:"add_bots: how many, by default 1"`
	Strength   Strength         `json:"strength,omitempty" doc:"add_bots: easy, normal (default), hard or expert"`
	Entrant    int              `json:"entrant,omitempty" doc:"The number of the entrant whom an organiser's command is about"`
	Entrants   []int            `json:"entrants,omitempty" doc:"remove, disqualify, reinstate: up to 5000 numbers, in place of entrant"`
	Password   string           `json:"password,omitempty" doc:"join: the tournament's password"`
	Answer     string           `json:"answer,omitempty" doc:"join: the answer to the tournament's question, which only organisers see; up to 500 characters"`
	All        bool             `json:"all,omitempty" doc:"approve: everyone who is pending"`
	Round      int              `json:"round,omitempty" doc:"void, correct, and extend for one table"`
	Table      int              `json:"table,omitempty" doc:"void, correct, and extend for one table"`
	Winners    []int            `json:"winners,omitempty" doc:"correct: the numbers of the entrants who won; none for nobody"`
	Seconds    int              `json:"seconds,omitempty" doc:"extend: 1 to 86400"`
	StartsAt   *time.Time       `json:"starts_at,omitempty" doc:"schedule: the new start; leave it out for none"`
	Stage      int              `json:"stage,omitempty" doc:"schedule: the stage whose start is moved, from 1, in place of the tournament's"`
	Players    []string         `json:"players,omitempty" doc:"invite: up to 1000 players' IDs"`
	Qualifiers []Qualifier      `json:"qualifiers,omitempty" doc:"set_qualifiers: replaces the plan's; leave it out for none"`
	Player     string           `json:"player,omitempty" doc:"add_organiser, remove_organiser"`
	Number     int              `json:"number,omitempty" doc:"redact: the line of the audit log whose text is erased"`
	Text       string           `json:"text,omitempty" doc:"announce, message: up to 2000 characters; rename: the new name; describe: up to 4000, or none"`
	Season     string           `json:"season,omitempty" doc:"set_season: a season of the caller's; leave it out for none"`
	Reason     string           `json:"reason,omitempty" doc:"Why, for the audit log; up to 2000 characters. Required by disqualify, void and correct"`
}

// AuditLine is one action of an organiser.
type AuditLine struct {
	Number   int              `json:"number"`
	At       time.Time        `json:"at"`
	By       Person           `json:"by"`
	Action   TournamentAction `json:"action"`
	Text     string           `json:"text,omitempty" doc:"The reason, the announcement or the name"`
	Entrant  int              `json:"entrant,omitempty"`
	Entrants []int            `json:"entrants,omitempty"`
	Name     string           `json:"name,omitempty" doc:"The name of the entrant or player concerned"`
	Names    []string         `json:"names,omitempty" doc:"Those of the first 20 entrants"`
	Player   string           `json:"player,omitempty"`
	Round    int              `json:"round,omitempty"`
	Table    int              `json:"table,omitempty"`
	Winners  []int            `json:"winners,omitempty"`
	Count    int              `json:"count,omitempty" doc:"Bots added, rows imported, entrants approved, players invited or qualifiers set"`
	Stage    int              `json:"stage,omitempty"`
	Seconds  int              `json:"seconds,omitempty"`
	StartsAt *time.Time       `json:"starts_at,omitempty"`
	Redacts  int              `json:"redacts,omitempty" doc:"The line whose text this one erased"`
}

// AuditPage is a page of the audit log, newest first.
type AuditPage struct {
	Lines []AuditLine `json:"lines"`
	Next  string      `json:"next,omitempty"`
}
