//! Verifying a replay against the rules, its own claimed score, and the caller's demands.

use replay2048_core::{Fault, Game, Origin, PlayOut, Rules, Size, Variant};

use crate::formats::Header;
use crate::seal::{BadSeal, ContestName, RefereeKey, Seal};
use crate::text::{counted, grouped};
use crate::{ErrorKind, Replay, Status};

/// A game this long takes milliseconds to decode, so it is read even if it is sure to be rejected,
/// and its report can give its score.
const QUICKLY_READ_MOVES: usize = 50_000;

/// Requirements on a replay, beyond legal moves and a true claimed score. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Demands {
    seed: Option<u64>,
    size: Option<Size>,
    rules: Option<Rules>,
    score: Option<u64>,
    finished: bool,
    max_moves: Option<usize>,
    referee: Option<RefereeKey>,
    contest: Option<ContestName>,
    /// Whether a game with listed spawns passes even if a seed is demanded.
    allows_listed: bool,
}

impl Demands {
    /// Demands a seed. That rejects listed spawns and set-up boards, and demands 4x4 classic
    /// unless told otherwise.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Lets a game with listed spawns pass, even if a seed is demanded.
    pub fn allow_listed(self) -> Self {
        Self { allows_listed: true, ..self }
    }

    /// Demands a board size.
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Demands a rule set.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// Demands an exact score.
    pub fn score(self, score: u64) -> Self {
        Self { score: Some(score), ..self }
    }

    /// Demands that no move is left. Reaching a speedrun's target is not enough, since anyone can
    /// add a target to a file.
    pub fn finished(self) -> Self {
        Self { finished: true, ..self }
    }

    /// Demands no more than this many moves. It bounds the work that a small file can ask for.
    pub fn max_moves(self, max: usize) -> Self {
        Self { max_moves: Some(max), ..self }
    }

    /// Demands a seal by this referee.
    pub fn referee(self, key: RefereeKey) -> Self {
        Self { referee: Some(key), ..self }
    }

    /// Demands a seal for this contest. Any referee can use any name, so demand the key too.
    pub fn contest(self, name: ContestName) -> Self {
        Self { contest: Some(name), ..self }
    }

    fn wants_seal(&self) -> bool {
        self.referee.is_some() || self.contest.is_some()
    }

    /// Whether any demand can be checked from a header alone.
    pub(crate) fn can_check_header(&self) -> bool {
        self.seed.is_some()
            || self.size.is_some()
            || self.rules.is_some()
            || self.max_moves.is_some()
            || self.wants_seal()
    }

    /// Rejects a replay from its header, if decoding its moves would be slow and could not change
    /// the verdict.
    pub(crate) fn check_header(&self, header: Header) -> Result<(), Rejection> {
        if header.stated_moves > QUICKLY_READ_MOVES {
            self.check_kind(header.variant, header.origin)?;
        }
        self.check_length(header.min_moves)
    }

    fn check_length(&self, found: usize) -> Result<(), Rejection> {
        match self.max_moves {
            Some(most) if found > most => Err(Rejection::TooLong { most, found }),
            _ => Ok(()),
        }
    }

    fn check_kind(&self, variant: Variant, origin: Origin) -> Result<(), Rejection> {
        if !origin.is_whole_game() && (self.seed.is_some() || self.wants_seal()) {
            return Err(Rejection::SetUp);
        }
        if self.wants_seal() && origin != Origin::Refereed {
            return Err(Rejection::NotRefereed);
        }
        let (size, rules) = (variant.size(), variant.rules());
        match (self.seed, origin.seed()) {
            (Some(wanted), Some(found)) if wanted != found => {
                return Err(Rejection::WrongSeed { wanted, found });
            }
            (Some(wanted), None) if !self.allows_listed => {
                return Err(Rejection::ListedSpawns { wanted });
            }
            _ => {}
        }
        if let Some(wanted) =
            self.size.or(self.seed.map(|_| Size::default())).filter(|&wanted| wanted != size)
        {
            return Err(Rejection::WrongSize { wanted, found: size });
        }
        if let Some(wanted) =
            self.rules.or(self.seed.map(|_| Rules::default())).filter(|&wanted| wanted != rules)
        {
            return Err(Rejection::WrongRules { wanted, found: rules });
        }
        Ok(())
    }

    fn check_seal(&self, seal: &Seal) -> Result<(), Rejection> {
        if let Some(wanted) = self.referee.filter(|&wanted| wanted != seal.key) {
            return Err(Rejection::WrongReferee { wanted, found: seal.key });
        }
        let found = seal.attempt.contest;
        match self.contest.filter(|&wanted| wanted != found) {
            Some(wanted) => {
                Err(Rejection::WrongContest { wanted: wanted.into(), found: found.into() })
            }
            None => Ok(()),
        }
    }

    fn check(&self, origin: Origin, end: &Game) -> Result<(), Rejection> {
        self.check_kind(end.variant(), origin)?;
        self.check_length(end.moves())?;
        if let Some(wanted) = self.score.filter(|&wanted| wanted != end.score()) {
            return Err(Rejection::WrongScore { wanted, found: end.score() });
        }
        if self.finished && !end.is_over() {
            return Err(Rejection::Unfinished);
        }
        Ok(())
    }
}

/// Proof that a replay's moves are legal and reach this end. Only verification makes one.
///
/// Without a [seal](Verified::seal), it says nothing of who played, how fast, or whether they
/// looked ahead or went back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified {
    end: Game,
    origin: Origin,
    seal: Option<Box<Seal>>,
}

impl Verified {
    /// What a referee states of the game, if it is sealed. Rely on it only if you trust the key.
    pub fn seal(&self) -> Option<&Seal> {
        self.seal.as_deref()
    }

    /// The game after its last move.
    pub fn game(&self) -> &Game {
        &self.end
    }

    /// [`Status::Verified`] for a seeded or sealed game, [`Status::Legal`] for listed spawns
    /// or a set-up board.
    pub fn status(&self) -> Status {
        Status::of_passed(self.origin)
    }
}

/// The first thing that verification found wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum Rejection {
    #[error(transparent)]
    IllegalMove(#[from] Fault),
    #[error("it claims a score of {}, but its moves score {}", grouped(*claimed), grouped(*found))]
    FalseClaim { claimed: u64, found: u64 },
    #[error("its moves score {}, not the {} asked for", grouped(*found), grouped(*wanted))]
    WrongScore { wanted: u64, found: u64 },
    #[error("its seed is {found}, not the {wanted} asked for")]
    WrongSeed { wanted: u64, found: u64 },
    #[error("its size is {found}, not the {wanted} asked for")]
    WrongSize { wanted: Size, found: Size },
    #[error("its rules are {found}, not the {wanted} asked for")]
    WrongRules { wanted: Rules, found: Rules },
    #[error("its spawns are listed, not drawn from seed {wanted}")]
    ListedSpawns { wanted: u64 },
    #[error("the game is not finished: a move is left")]
    Unfinished,
    #[error("it has {}, more than the {} allowed", counted(*found, "move"), grouped(*most as u64))]
    TooLong { most: usize, found: usize },
    #[error("its seal is broken: {0}")]
    BadSeal(#[from] BadSeal),
    #[error("it has no referee's seal")]
    NotRefereed,
    #[error("it is sealed by the key {found}, not the key {wanted} asked for")]
    WrongReferee { wanted: RefereeKey, found: RefereeKey },
    #[error("it is sealed for the contest {found}, not the {wanted} asked for")]
    WrongContest { wanted: Box<ContestName>, found: Box<ContestName> },
    #[error("it starts from a set-up board, so it is not a whole game")]
    SetUp,
}

impl Rejection {
    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::IllegalMove(_) => ErrorKind::IllegalMove,
            Self::FalseClaim { .. } => ErrorKind::FalseClaim,
            Self::WrongScore { .. } => ErrorKind::WrongScore,
            Self::WrongSeed { .. } => ErrorKind::WrongSeed,
            Self::WrongSize { .. } => ErrorKind::WrongSize,
            Self::WrongRules { .. } => ErrorKind::WrongRules,
            Self::ListedSpawns { .. } => ErrorKind::ListedSpawns,
            Self::Unfinished => ErrorKind::Unfinished,
            Self::TooLong { .. } => ErrorKind::TooLong,
            Self::BadSeal(_) => ErrorKind::BadSeal,
            Self::NotRefereed => ErrorKind::NotRefereed,
            Self::WrongReferee { .. } => ErrorKind::WrongReferee,
            Self::WrongContest { .. } => ErrorKind::WrongContest,
            Self::SetUp => ErrorKind::SetUp,
        }
    }
}

impl Replay {
    /// Plays the game again, and checks it against its claimed score and `demands`.
    pub fn verify(&self, demands: &Demands) -> Result<Verified, Rejection> {
        let PlayOut { game, fault } = self.log().play_out();
        self.judge(&game, fault, self.check_seal()?, demands)
    }

    /// Verifies a replay that has already been played to `end`, and whose seal has been checked.
    pub(crate) fn judge(
        &self,
        end: &Game,
        fault: Option<Fault>,
        seal: Option<Seal>,
        demands: &Demands,
    ) -> Result<Verified, Rejection> {
        if let Some(fault) = fault {
            return Err(fault.into());
        }
        if let Some(claimed) = self.claim().filter(|&claimed| claimed != end.score()) {
            return Err(Rejection::FalseClaim { claimed, found: end.score() });
        }
        seal.iter().try_for_each(|seal| demands.check_seal(seal))?;
        demands.check(self.origin(), end)?;
        Ok(Verified { end: end.clone(), origin: self.origin(), seal: seal.map(Box::new) })
    }
}
