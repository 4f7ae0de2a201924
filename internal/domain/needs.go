package domain

import (
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// needs has each living player use 1 water and 1 food, and lose 1 life for each that they lack.
func (d *draft) needs() {
	consumed := &events.Consumed{}
	var wants []*events.Lacked
	for _, seat := range d.Living() {
		player := &d.Seats[seat]
		if player.Water > 0 {
			consumed.Water = append(consumed.Water, seat)
		}
		if player.Food > 0 {
			consumed.Food = append(consumed.Food, seat)
		}
		if lacked := player.lacks(); len(lacked) > 0 {
			life, ability := d.hurt(player, len(lacked))
			wants = append(wants, &events.Lacked{Seat: seat, Supplies: lacked, Life: life, Ability: ability})
		}
	}
	d.emit(consumed)
	for _, want := range wants {
		d.emit(want)
	}
	d.markDead()
}

func (s *Seat) lacks() []string {
	var lacked []string
	if s.Water == 0 {
		lacked = append(lacked, events.Water)
	}
	if s.Food == 0 {
		lacked = append(lacked, events.Food)
	}
	return lacked
}

// storm strikes once, however many storm cards there are.
func (d *draft) storm() {
	if d.faceUp(protocol.CardStorm) == 0 {
		return
	}
	for _, seat := range d.Living() {
		lost, ability := d.stormLoss(&d.Seats[seat])
		d.emit(&events.StormStruck{Seat: seat, Lost: lost, Ability: ability})
	}
	d.markDead()
}

// stormLoss is whichever supply the player holds more of, water on a tie, and life if they hold neither.
func (s *State) stormLoss(player *Seat) (lost string, ability protocol.Character) {
	switch {
	case s.Ability(player).Stormproof:
		return "", player.Character
	case player.Food > player.Water:
		return events.Food, ""
	case player.Water > 0:
		return events.Water, ""
	}
	if _, saved := s.hurt(player, 1); saved != "" {
		return "", saved
	}
	return events.Life, ""
}

func (d *draft) markDead() {
	for _, seat := range d.Living() {
		if d.Seats[seat].Life == 0 {
			d.emit(&events.Died{Seat: seat})
		}
	}
}
