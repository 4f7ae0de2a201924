/** The shapes of tournaments and ratings. */
declare namespace Wire {
  interface TableRules extends Omit<Settings, 'public'> {
    table_size?: number;
  }
  interface Stage extends TableRules {
    format: 'swiss' | 'arena' | 'cut' | 'final';
    rounds?: number;
    seconds?: number;
    games?: number;
    extra_games?: number;
    top?: number;
    wait?: boolean;
  }
  interface Tournament extends TableRules {
    id: string;
    version: number;
    name: string;
    status: 'open' | 'running' | 'paused' | 'over' | 'cancelled';
    stages: Stage[];
    entry: 'open' | 'approval' | 'roster';
    check_in?: boolean;
    late_join?: boolean;
    starts_at?: string;
    break_seconds?: number;
    max_entrants?: number;
    caster_delay?: number;
    owner: Person;
    organisers: Person[];
    stage: number;
    round: number;
    stage_round: number;
    waiting_for_go: boolean;
    next_round_at?: string;
    arena_ends_at?: string;
    entrants: number;
    ready: number;
    pending: number;
    tables: number;
    tables_open: number;
    announcements: Array<{ number: number; text: string; at: string }>;
    champion?: Standing;
    commitment: string;
    seed?: string;
    you?: { owner: boolean; organiser: boolean; standing?: Standing; game?: string };
  }
  type TournamentSummary = Pick<Tournament, 'id' | 'name' | 'status' | 'entry' | 'entrants' | 'starts_at'>;
  interface Person {
    player: string;
    name: string;
  }
  interface Entrant {
    entrant: number;
    name: string;
    namesake?: boolean;
    player?: string;
    bot?: boolean;
  }
  interface Standing extends Entrant {
    rank: number;
    team?: string;
    status: string;
    points: number;
    games: number;
    cuts: number;
    final: number;
    opponents: number;
    margin: number;
    lot: number;
    qualifies?: boolean;
  }
  interface EntrantDetail extends Standing {
    rating?: number;
    ref?: string;
    code?: string;
  }
  interface RosterReply {
    entrants: Array<{ name: string; team: string; rating: number | null }>;
    added: number;
    updated: number;
  }
  interface TournamentTable {
    round: number;
    table: number;
    game: string;
    status: 'open' | 'counted' | 'corrected' | 'void';
    ending?: Ending;
    seated_at: string;
    seats: Array<Entrant & { won?: boolean; no_show?: boolean }>;
  }
  interface Report {
    round: number;
    table: number;
    by: Person;
    about: Person;
    entrant: number;
    reason: string;
    at: string;
    finished: boolean;
  }
  interface Review {
    table: TournamentTable;
    view: View;
    rounds: Round[];
    chat: Message[];
    reports: Report[];
  }
  interface AuditLine {
    number: number;
    at: string;
    by: Person;
    action: string;
    text?: string;
    entrant?: number;
    name?: string;
    player?: string;
    round?: number;
    table?: number;
    winners?: number[];
    count?: number;
    seconds?: number;
    starts_at?: string;
    redacts?: number;
  }
  interface Rating {
    rank: number;
    rating: number;
    mu: number;
    sigma: number;
    games: number;
    wins: number;
  }
  interface Ranked extends Rating {
    id: string;
    name: string;
  }
  interface RatedGame {
    game: string;
    tournament?: string;
    ended_at: string;
    seats: number;
    winners: number;
    won: boolean;
    change: number;
  }
  interface Profile extends Ranked {
    recent: RatedGame[];
  }
}
