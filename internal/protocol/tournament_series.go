package protocol

// Series is how a final stands.
type Series struct {
	Games      int        `json:"games" doc:"The games of the series"`
	ExtraGames int        `json:"extra_games" doc:"The most that are added while the lead is shared"`
	Played     int        `json:"played" doc:"The games that have counted. A void one is played again."`
	Playing    bool       `json:"playing" doc:"Game number played + 1 is under way"`
	Finalists  []Finalist `json:"finalists" doc:"Best first"`
}

// Finalist is one player of a final. Their score is the standing's Final.
type Finalist struct {
	Standing
	Boarded []bool `json:"boarded" doc:"For each game that has counted, whether they won it"`
	Need    Need   `json:"need,omitempty" enum:"nothing,wins,stay_level,pull_ahead,catch_up,out" doc:"For the title. Absent once the tournament has ended, and for someone who has left."`
	Count   int    `json:"count,omitempty" doc:"wins: how many make sure of it; catch_up: how far they are behind"`
}

// Need is what a finalist has to do for the title. Any number of them may win one game.
type Need string

// The needs of a finalist.
const (
	// NeedNothing can't be caught.
	NeedNothing Need = "nothing"
	// NeedWins is sure of the title after Count wins in the games that are certain to be played, whatever the others do.
	NeedWins Need = "wins"
	// NeedStayLevel shares the lead, and has the best tie-breaks of those who do.
	NeedStayLevel Need = "stay_level"
	// NeedPullAhead shares the lead, and would lose on tie-breaks.
	NeedPullAhead Need = "pull_ahead"
	// NeedCatchUp is Count wins behind the leader.
	NeedCatchUp Need = "catch_up"
	// NeedOut can no longer win.
	NeedOut Need = "out"
)
