/** What the server sends and takes: the shapes of internal/protocol. */
declare namespace Wire {
  type Phase = 'lobby' | 'choose' | 'vote' | 'board' | 'over';
  type Card = 'water' | 'food' | 'boat' | 'storm';
  type Action = 'water' | 'food' | 'build' | 'sabotage';
  type Status = 'alive' | 'expelled' | 'dead' | 'left' | 'boarded';
  type Ending = 'sailed' | 'perished' | 'stranded' | 'abandoned' | 'aborted';

  interface View {
    game: string;
    version: number;
    phase: Phase;
    step: number;
    round: number;
    deadline: string | null;
    paused?: boolean;
    settings: Settings;
    rules: Rules;
    origin?: Origin;
    island: Card[];
    wood: number;
    seats: Seat[];
    order?: number[];
    standing?: number[];
    story?: Round[];
    ending: Ending | null;
    winners: number[];
    rules_version?: number;
    commitment?: string;
    seed?: string;
    hidden?: string;
    hash?: string;
    you?: You;
  }
  interface Seat {
    player: string;
    name: string;
    character?: string;
    spent?: boolean;
    status: Status;
    life: number;
    water: number;
    food: number;
    built: number;
    moved: boolean;
    away: boolean;
    bot: boolean;
    strength?: string;
    host?: boolean;
    reclaimed?: number;
  }
  interface You {
    seat: number;
    move?: Move;
    legal?: Legal;
    next_island?: Card[];
    next_lot?: number[];
    hidden?: string;
  }
  interface Legal {
    actions?: Action[];
    max_actions?: number;
    swap?: boolean;
    fatal?: Action[];
    risky?: Action[];
    targets?: number[];
    leave?: number;
  }
  interface Move {
    actions?: Action[];
    swap?: boolean;
    expel?: number | null;
    leave?: number[];
  }
  interface SeatMove {
    seat: number;
    phase: Phase;
    move: Move;
    replaced?: boolean;
  }
  interface Round {
    round: number;
    island: Card[];
    happenings: Happening[];
    moves?: SeatMove[];
  }
  interface Happening {
    kind: 'lot' | 'swap' | 'act' | 'vote' | 'needs' | 'storm' | 'death' | 'boarding' | 'end';
    seat?: number;
    character?: string;
    action?: Action;
    amount?: number;
    card?: boolean;
    missed?: boolean;
    ability?: string;
    yes?: number;
    no?: number;
    named?: number[];
    tied?: number[];
    lacked?: string[];
    salvaged?: number;
    life?: number;
    lost?: string;
    seats?: number[];
    ending?: Ending;
  }
  interface Settings {
    preset?: string;
    options?: Partial<Rules>;
    record?: string;
    public?: boolean;
    timers?: { choose?: number; vote?: number; board?: number };
  }
  interface Rules {
    life: number;
    water: number;
    food: number;
    boat_wood: number;
    boat_seats: number;
    max_rounds: number;
    deck: Record<Card, number>;
  }
  interface Origin {
    kind: 'rematch' | 'quick_match' | 'tournament';
    game?: string;
    tournament?: string;
    round?: number;
    table?: number;
    commitment?: string;
    caster_delay?: number;
  }
  interface Message {
    id: number;
    player: string;
    name: string;
    text?: string;
    phrase?: string;
    about?: string;
    at: string;
  }
  interface Table {
    game: string;
    origin?: Origin;
  }
  interface Player {
    id: string;
    name: string;
    token: string;
  }
}
