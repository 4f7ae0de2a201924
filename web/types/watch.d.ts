/** The shapes of internal/tournament/broadcast and internal/domain/replay. */
declare namespace Wire {
  interface View {
    deck?: Card[];
  }
  interface Moment {
    view: View;
    moves: SeatMove[];
    at: string;
  }
  interface Moves {
    game: string;
    step: number;
    round: number;
    phase: Phase;
    moves: SeatMove[];
  }
  interface Channel {
    id: string;
    name: string;
    status: string;
    delay: number;
    starts_at?: string;
    format?: string;
    round: number;
    next_round_at?: string;
    entrants: number;
    tables: number;
    tables_open: number;
    announcement?: string;
    following?: { round: number; table: number; game: string; pinned: boolean };
    standings: Standing[];
    champion?: Standing;
  }
  interface Desk {
    organiser: boolean;
    may_pin: boolean;
    caster_delay: number;
    links: Array<{ number: number; created: string }>;
    round: number;
    total: number;
    tables: Array<{ round: number; table: number; open: boolean; seats: Standing[] }>;
  }
}
