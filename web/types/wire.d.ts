/** The client's names for the shapes of the OpenAPI document. `npm run types` generates api.d.ts from that. */
declare namespace Wire {
  type Schemas = import('./api.d.ts').components['schemas'];

  type View = Schemas['View'];
  type Phase = View['phase'];
  type Card = View['island'][number];
  type Seat = Schemas['Seat'];
  type Legal = Schemas['Legal'];
  type Move = Schemas['Move'];
  type Action = NonNullable<Move['actions']>[number];
  type SeatMove = Schemas['SeatMove'];
  type Round = Schemas['Round'];
  type Happening = Schemas['Happening'];
  type Settings = Schemas['Settings'];
  type Origin = Schemas['Origin'];
  type Message = Schemas['Message'];
  type SeatReview = Schemas['ReviewReport'];
  type Decision = Schemas['ReviewDecision'];
  type Table = Schemas['TablesCall'];

  type Player = Schemas['PlayerIdentity'];
  type Remembered = Schemas['PlayerRemembered'];
  type Key = Schemas['Key'];
  type Method = Schemas['SigninMethod'];
  type OwnGame = Schemas['MygamesGame'];
  type Person = Schemas['Person'];
  type Ranked = Schemas['RatedPlayer'];
  type RatedGame = Schemas['RatedGame'];
  type PlayerStats = Schemas['PlayerStats'];
  type Profile = Schemas['PlayerPage'];

  /** The server fills in what a plan leaves out. */
  type Tournament = Schemas['Tournament'] & Required<Pick<Schemas['Tournament'], 'stages' | 'entry'>>;
  type TournamentSummary = Schemas['TournamentSummary'];
  type Qualifier = Schemas['Qualifier'];
  type Championship = Schemas['Championship'];
  type QualifierPlaces = Schemas['QualifierPlaces'];
  type Qualified = Schemas['Qualified'];
  type Stage = Schemas['Stage'];
  type TableRules = Pick<Stage, 'table_size' | 'preset' | 'options' | 'record' | 'timers'>;
  type Standing = Schemas['Standing'];
  /** What names an entrant, wherever they are listed. */
  type Entrant = Pick<Standing, 'entrant' | 'name'> & Partial<Standing>;
  type EntrantDetail = Schemas['EntrantDetail'];
  type RosterGrid = Schemas['RosterGrid'];
  type EventChat = Schemas['EventChat'];
  type EventMessage = Schemas['EventMessage'];
  type Season = Schemas['Season'];
  type SeasonSummary = Schemas['SeasonSummary'];
  type SeasonStanding = Schemas['SeasonStanding'];
  type TournamentTable = Schemas['TournamentTable'];
  type Report = Schemas['TournamentReport'];
  type TableReview = Schemas['TableReview'];
  type AuditLine = Schemas['AuditLine'];
  type OrganiserCall = Schemas['OrganiserCall'];
  type Ruling = Schemas['Ruling'];
  type Webhook = Schemas['Webhook'];
  type WebhookDelivery = Schemas['WebhookDelivery'];
  type Flag = Schemas['Flag'];
  type SharedGame = Schemas['SharedGame'];

  type Site = Schemas['AppSite'];
  type Case = Schemas['ModerationCase'];
  type SubjectState = Schemas['ModerationSubjectState'];
  type LogLine = Schemas['ModerationLogLine'];

  type Moment = Schemas['ReplayMoment'];
  type Moves = Schemas['CastMoves'];
  type Talk = Schemas['CastTalk'];
  type Series = Schemas['Series'];
  type Finalist = Schemas['Finalist'];
  type Channel = Schemas['CastChannel'];
  type ChannelDocument = Schemas['CastDocument'];
  type Desk = Schemas['CastDesk'];
}
