package protocol

import "time"

// AppendJSON gives what json.Marshal would, several times faster, as a view is drawn for every
// move. The struct tags stay the definition, and a test holds this to them.
func (v *View) AppendJSON(data []byte) []byte {
	e := &encoder{data: data}
	e.open("", '{')
	e.text("game", v.Game)
	e.number("version", v.Version)
	e.text("phase", string(v.Phase))
	e.number("step", v.Step)
	e.number("round", v.Round)
	if v.Deadline == nil {
		e.null("deadline")
	} else {
		e.name("deadline")
		e.data = append(v.Deadline.AppendFormat(append(e.data, '"'), time.RFC3339Nano), '"')
	}
	e.someFlag("paused", v.Paused)
	v.Settings.encode(e)
	v.Rules.encode(e)
	if v.Origin != nil {
		e.reflected("origin", v.Origin)
	}
	list(e, "island", v.Island, asText)
	e.number("wood", v.Wood)
	list(e, "seats", v.Seats, (*Seat).encode)
	someList(e, "order", v.Order, asNumber)
	someList(e, "standing", v.Standing, asNumber)
	someList(e, "story", v.Story, (*Round).encode)
	if v.Ending == nil {
		e.null("ending")
	} else {
		e.text("ending", string(*v.Ending))
	}
	list(e, "winners", v.Winners, asNumber)
	if v.HostClaim != nil {
		e.reflected("host_claim", v.HostClaim)
	}
	e.someNumber("awaited", v.Awaited)
	e.someNumber("rules_version", v.RulesVersion)
	e.someText("commitment", v.Commitment)
	e.someText("seed", v.Seed)
	e.someText("hidden", string(v.Hidden))
	someList(e, "deck", v.Deck, asText)
	e.someText("hash", v.Hash)
	if v.You != nil {
		e.name("you")
		e.data = v.You.AppendJSON(e.data)
	}
	e.close('}')
	return e.data
}

// AppendJSON gives what json.Marshal would.
func (y *You) AppendJSON(data []byte) []byte {
	e := &encoder{data: data}
	e.open("", '{')
	e.number("seat", y.Seat)
	if y.Move != nil {
		e.name("move")
		e.data = y.Move.appendJSON(e.data)
	}
	if legal := y.Legal; legal != nil {
		e.open("legal", '{')
		someList(e, "actions", legal.Actions, asText)
		e.someNumber("max_actions", legal.MaxActions)
		e.someFlag("swap", legal.Swap)
		someList(e, "fatal", legal.Fatal, asText)
		someList(e, "risky", legal.Risky, asText)
		someList(e, "targets", legal.Targets, asNumber)
		e.someNumber("leave", legal.Leave)
		e.close('}')
	}
	someList(e, "next_island", y.NextIsland, asText)
	someList(e, "next_lot", y.NextLot, asNumber)
	e.someText("hidden", string(y.Hidden))
	e.close('}')
	return e.data
}

func (s *Settings) encode(e *encoder) {
	e.open("settings", '{')
	e.someText("preset", s.Preset)
	if options := &s.Options; *options != (Options{}) {
		e.open("options", '{')
		e.numberIfSet("life", options.Life)
		e.numberIfSet("water", options.Water)
		e.numberIfSet("food", options.Food)
		e.numberIfSet("boat_wood", options.BoatWood)
		e.numberIfSet("boat_seats", options.BoatSeats)
		e.numberIfSet("max_rounds", options.MaxRounds)
		if options.Deck != nil {
			options.Deck.encode(e)
		}
		e.close('}')
	}
	e.someText("record", s.Record)
	e.someFlag("public", s.Public)
	if s.Timers != (Timers{}) {
		e.open("timers", '{')
		e.numberIfSet("choose", s.Timers.Choose)
		e.numberIfSet("vote", s.Timers.Vote)
		e.numberIfSet("board", s.Timers.Board)
		e.close('}')
	}
	e.close('}')
}

func (r *Rules) encode(e *encoder) {
	e.open("rules", '{')
	e.number("life", r.Life)
	e.number("water", r.Water)
	e.number("food", r.Food)
	e.number("boat_wood", r.BoatWood)
	e.number("boat_seats", r.BoatSeats)
	e.number("max_rounds", r.MaxRounds)
	r.Deck.encode(e)
	e.close('}')
}

func (d *Deck) encode(e *encoder) {
	e.open("deck", '{')
	e.number("water", d.Water)
	e.number("food", d.Food)
	e.number("boat", d.Boat)
	e.number("storm", d.Storm)
	e.close('}')
}

func (s *Seat) encode(e *encoder) {
	e.open("", '{')
	e.text("player", s.Player)
	e.text("name", s.Name)
	e.someText("character", string(s.Character))
	e.someFlag("spent", s.Spent)
	e.text("status", string(s.Status))
	e.number("life", s.Life)
	e.number("water", s.Water)
	e.number("food", s.Food)
	e.number("built", s.Built)
	e.flag("moved", s.Moved)
	e.flag("away", s.Away)
	e.flag("bot", s.Bot)
	e.someText("strength", string(s.Strength))
	e.someFlag("host", s.Host)
	e.someNumber("reclaimed", s.Reclaimed)
	e.someFlag("program", s.Program)
	e.someNumber("entrant", s.Entrant)
	e.someFlag("namesake", s.Namesake)
	e.someFlag("muted", s.Muted)
	e.someNumber("ordinal", s.Ordinal)
	e.close('}')
}

func (r *Round) encode(e *encoder) {
	e.open("", '{')
	e.number("round", r.Round)
	list(e, "island", r.Island, asText)
	list(e, "happenings", r.Happenings, (*Happening).encode)
	if len(r.Moves) > 0 {
		e.reflected("moves", r.Moves)
	}
	e.close('}')
}

func (h *Happening) encode(e *encoder) {
	e.open("", '{')
	e.text("kind", string(h.Kind))
	e.numberIfSet("seat", h.Seat)
	e.someText("character", string(h.Character))
	e.someText("action", string(h.Action))
	e.someNumber("amount", h.Amount)
	e.someFlag("card", h.Card)
	e.someFlag("missed", h.Missed)
	e.someText("ability", string(h.Ability))
	e.someNumber("yes", h.Yes)
	e.someNumber("no", h.No)
	someList(e, "named", h.Named, asNumber)
	someList(e, "tied", h.Tied, asNumber)
	someList(e, "lacked", h.Lacked, asText)
	e.someNumber("life", h.Life)
	e.someText("lost", h.Lost)
	someList(e, "seats", h.Seats, asNumber)
	e.someText("ending", string(h.Ending))
	e.someNumber("salvaged", h.Salvaged)
	e.close('}')
}
