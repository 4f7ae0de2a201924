package events

import "hellapagos/internal/protocol"

// Shuffled replaces the island deck. Its first card is the top one.
type Shuffled struct {
	Deck Cards `json:"deck"`
}

// Revealed begins a round, with cards from the top of the deck.
type Revealed struct {
	Round  int   `json:"round"`
	Island Cards `json:"island"`
	Order  []int `json:"order"`
	// ByLot says that the order was drawn.
	ByLot bool `json:"by_lot,omitempty"`
}

// Moved is a secret move in the open phase. It replaces the seat's earlier one, and brings the seat back.
type Moved struct {
	Seat int           `json:"seat"`
	Move protocol.Move `json:"move"`
}

// Swapped makes the drifter the face-down character, which may change the turn order.
type Swapped struct {
	Seat      int                `json:"seat"`
	Character protocol.Character `json:"character"`
	Order     []int              `json:"order"`
	// Water is the change in the seat's water that the character brings.
	Water int `json:"water,omitempty"`
}

// Acted is one action and what came of it.
type Acted struct {
	Seat   int             `json:"seat"`
	Action protocol.Action `json:"action"`
	// Amount is the change in the seat's water or food, or in the boat's wood. A sabotage's is negative.
	Amount int `json:"amount,omitempty"`
	// Built is the change in the seat's standing.
	Built int `json:"built,omitempty"`
	// Card says that a face-up card was taken, and Missed that the action was the default.
	Card    bool               `json:"card,omitempty"`
	Missed  bool               `json:"missed,omitempty"`
	Ability protocol.Character `json:"ability,omitempty"`
	// Salvaged is the water, and the food, that a sabotage gave.
	Salvaged int `json:"salvaged,omitempty"`
}

// VoteCounted announces a vote's totals. Picked is expelled, unless Ability saved them.
type VoteCounted struct {
	Yes     int                `json:"yes,omitempty"`
	No      int                `json:"no,omitempty"`
	Named   []int              `json:"named"`
	Tied    []int              `json:"tied,omitempty"`
	Picked  *int               `json:"picked,omitempty"`
	Ability protocol.Character `json:"ability,omitempty"`
}

// Consumed lists the seats that used 1 water, and those that used 1 food.
type Consumed struct {
	Water []int `json:"water,omitempty"`
	Food  []int `json:"food,omitempty"`
}

// The things that a seat can lack, or lose to a storm.
const (
	Water = "water"
	Food  = "food"
	Life  = "life"
)

// Lacked is the life that a seat lost for want of supplies.
type Lacked struct {
	Seat     int                `json:"seat"`
	Supplies []string           `json:"supplies"`
	Life     int                `json:"life,omitempty"`
	Ability  protocol.Character `json:"ability,omitempty"`
}

// StormStruck is what the storm cost a seat: 1 of Lost, or nothing thanks to Ability.
type StormStruck struct {
	Seat    int                `json:"seat"`
	Lost    string             `json:"lost,omitempty"`
	Ability protocol.Character `json:"ability,omitempty"`
}

// Died puts a seat out.
type Died struct {
	Seat int `json:"seat"`
}

// BoardingCounted announces the boarding vote's totals, and who is left behind.
type BoardingCounted struct {
	Named []int `json:"named"`
	Tied  []int `json:"tied,omitempty"`
	Left  []int `json:"left"`
}

// Ended is a game's last event. The living who are not among the winners are left.
type Ended struct {
	Ending  protocol.Ending `json:"ending"`
	Winners []int           `json:"winners,omitempty"`
}
