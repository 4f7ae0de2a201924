package protocol

// Qualifier links a qualifier and its final. Each of the two names the other.
type Qualifier struct {
	Tournament string `json:"tournament"`
	Top        int    `json:"top" doc:"How many places in the final the qualifier gives"`
}

// Championship is a final with its qualifiers, and who has qualified so far.
type Championship struct {
	Final      TournamentSummary `json:"final"`
	Qualifiers []QualifierPlaces `json:"qualifiers" doc:"In the order of the plan"`
	Invited    []Qualified       `json:"invited" doc:"The first 200 whom an organiser has invited"`
}

// QualifierPlaces is one qualifier of a championship.
type QualifierPlaces struct {
	Tournament    TournamentSummary `json:"tournament"`
	Top           int               `json:"top"`
	HasQualifiers bool              `json:"has_qualifiers,omitempty" doc:"It is the final of a championship of its own"`
	Qualified     []Qualified       `json:"qualified" doc:"Those who hold its places, best first"`
}

// Qualified is someone who has a place in a final.
type Qualified struct {
	Entrant  int           `json:"entrant" doc:"Their number in the final"`
	Player   string        `json:"player"`
	Name     string        `json:"name"`
	Namesake bool          `json:"namesake,omitempty"`
	Status   EntrantStatus `json:"status" doc:"In the final: invited until they join"`
}
