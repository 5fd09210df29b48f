//! The `engine` flag: evidence that an engine chose the moves.
//!
//! `benches/evidence/README.md` gives the method and its figures.

mod candidate;
mod choices;
mod pace;
mod perfect;
mod sequential_test;

use std::fmt;
use std::ops::{Range, RangeInclusive};

use replay2048_core::{Board, Log, Size};

use self::candidate::CandidateEngine;
use self::choices::{Choice, moves_at, sample};
use self::pace::Pace;
use self::sequential_test::{Agreement, SequentialTest};
use crate::engine::heuristic::Heuristic;
use crate::engine::{Engine, best_direction};

/// The engine is tried at these depths.
const DEPTHS: RangeInclusive<u8> = 1..=3;
/// A long game is tested in up to this many parts, so that an engine which takes over midway is
/// still found.
const MAX_PARTS: usize = 3;
const MIN_PART_MOVES: usize = 600;
/// How many moves [`resembles_engine`] samples.
const SCREENING_MOVES: usize = 120;
/// Our deeper searches agree with depth 1 on more than this percentage of choices.
const MIN_AGREEMENT: usize = 43;
/// The same percentage, for the half of the choices in which the best move's lead is largest.
const MIN_CLEAR_AGREEMENT: usize = 56;

/// A reason to think that an engine chose a game's moves. It displays as a sentence.
///
/// It is not proof. An engine that is unlike ours and plays at a person's pace leaves no such
/// evidence.
///
/// ```
/// use replay2048_analysis::{Engine, EngineEvidence};
/// use replay2048_core::{Game, Log, Variant};
///
/// let (mut game, mut log) = (Game::new(Variant::default(), 7), Log::seeded(Variant::default(), 7));
/// let mut engine = Engine::with_depth(2).expect("2 is a depth");
/// for _ in 0..400 {
///     let best = engine.best_move(game.board()).expect("the game is young");
///     log.push(best, game.play(best)?.spawn);
/// }
/// let evidence = EngineEvidence::find(&log, None).expect("the engine played");
/// assert!(evidence.to_string().contains("depth 2"));
/// # Ok::<(), replay2048_core::Blocked>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineEvidence(Finding);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Finding {
    HardChoices { depth: u8, agreement: Agreement, moves: Range<usize> },
    PaceAndAgreement(Pace, Agreement),
    PaceAndSurvival(Pace),
    PerfectPlay(Agreement),
}

impl EngineEvidence {
    /// Looks for evidence in a bounded sample of the moves before any illegal one. It finds nothing
    /// on 2x2.
    ///
    /// `witnessed` is the milliseconds before each move. Pass them only if someone trusted measured
    /// them, since a file can state any times.
    ///
    /// The answer depends only on the arguments, but the method may improve in a later release.
    pub fn find(log: &Log, witnessed: Option<&[u32]>) -> Option<Self> {
        // Nearly every move on 2x2 is forced, or as good as the other.
        if log.variant().size().cells() <= 4 {
            return None;
        }
        let moves = log.play_out().game.moves();
        let mut engine = CandidateEngine::for_size(log.variant().size());
        let times = witnessed.map(|times| &times[..moves.min(times.len())]);
        let by_pace = times.and_then(|times| by_pace(log, moves, times, &mut engine));
        by_pace.or_else(|| by_hard_choices(log, moves, &mut engine)).map(Self)
    }

    /// Looks for the moves of a table of perfect play. It finds nothing unless `engine` has the table
    /// for the game's size.
    pub fn of_perfect_play(log: &Log, engine: &Engine) -> Option<Self> {
        perfect::agreement(log, engine).map(Finding::PerfectPlay).map(Self)
    }
}

/// Tests whether the player agrees with `engine` on close decisions more often than other good
/// players do.
fn by_hard_choices(log: &Log, moves: usize, engine: &mut CandidateEngine) -> Option<Finding> {
    if !SequentialTest::HARD_CHOICES.can_still_flag(1.0, moves) {
        return None;
    }
    let parts = (moves / MIN_PART_MOVES).clamp(1, MAX_PARTS);
    (0..parts).find_map(|part| {
        let moves = moves * part / parts..moves * (part + 1) / parts;
        if parts > 1 && !resembles_engine(log, &moves, engine) {
            return None;
        }
        let hard = closer_half(sample(log, moves.len(), |nth| moves.start + nth), engine);
        DEPTHS.into_iter().find_map(|depth| {
            let agreement =
                SequentialTest::HARD_CHOICES.run(&hard, |board| engine.best(board, depth))?;
            Some(Finding::HardChoices { depth, agreement, moves: moves.clone() })
        })
    })
}

/// A cheap check at depth 1. It saves searching most parts of a long game that none of our engines
/// played.
fn resembles_engine(log: &Log, moves: &Range<usize>, engine: &mut CandidateEngine) -> bool {
    let index_of = |nth| moves.start + nth * moves.len() / SCREENING_MOVES;
    let (sampled, _) = moves_at(log, SCREENING_MOVES, index_of);
    let decisions = sampled.iter().filter_map(|(board, played)| {
        engine.lead(board).map(|(best, lead)| (lead, best == *played))
    });
    let mut decisions: Vec<(f32, bool)> = decisions.collect();
    decisions.sort_by(|one, other| one.0.total_cmp(&other.0));
    let agrees = |decisions: &[(f32, bool)], percent: usize| {
        100 * decisions.iter().filter(|(_, is_followed)| *is_followed).count()
            >= percent * decisions.len()
    };
    agrees(&decisions, MIN_AGREEMENT)
        && agrees(&decisions[decisions.len() / 2..], MIN_CLEAR_AGREEMENT)
}

/// The choices in which the best move's lead is at most the median.
fn closer_half(choices: Vec<Choice>, engine: &mut CandidateEngine) -> Vec<Choice> {
    let lead = |choice: &Choice| engine.lead(&choice.board).map_or(f32::MAX, |(_, lead)| lead);
    let leads: Vec<f32> = choices.iter().map(lead).collect();
    let mut sorted = leads.clone();
    sorted.sort_by(f32::total_cmp);
    let is_close = |lead: f32| lead <= sorted[sorted.len() / 2];
    choices
        .into_iter()
        .zip(leads)
        .filter(|&(_, lead)| is_close(lead))
        .map(|(choice, _)| choice)
        .collect()
}

/// Tests whether moves that came at a program's pace were also too good for key mashing or a simple
/// script.
fn by_pace(
    log: &Log,
    moves: usize,
    times: &[u32],
    engine: &mut CandidateEngine,
) -> Option<Finding> {
    let (pace, paced) = Pace::of(times)?;
    let is_nearly_all = 10 * paced.len() >= 9 * moves;
    if is_nearly_all && simple_play_limit(log.variant().size()).is_some_and(|limit| moves > limit) {
        return Some(Finding::PaceAndSurvival(pace));
    }
    let choices = sample(log, paced.len(), |nth| paced[nth]);
    let greedy = |board: &Board| best_direction(&Heuristic::unsearched(board));
    let agreement = SequentialTest::ANY_SKILL.run(&choices, greedy).or_else(|| {
        let test_depth =
            |depth| SequentialTest::OUR_SKILL.run(&choices, |board| engine.best(board, depth));
        DEPTHS.into_iter().find_map(test_depth)
    })?;
    Some(Finding::PaceAndAgreement(pace, agreement))
}

/// The length that a simple player exceeds in about one game in 1,000, from the `engine-survival`
/// part of the `evidence` benchmark. On larger boards, simple players last too long for length to
/// be evidence.
fn simple_play_limit(size: Size) -> Option<usize> {
    match (size.rows().min(size.columns()), size.rows().max(size.columns())) {
        (2, 3) => Some(46),
        (2, 4) => Some(113),
        (2, 5) => Some(237),
        (2, 6) => Some(352),
        (2, 7) => Some(483),
        (2, 8) => Some(696),
        (3, 3) => Some(125),
        (3, 4) => Some(323),
        (3, 5) => Some(675),
        (4, 4) => Some(660),
        _ => None,
    }
}

impl fmt::Display for EngineEvidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Finding::HardChoices { depth, agreement: Agreement { agreed, tried }, moves } => {
                write!(
                    f,
                    "it made the engine's move, at depth {depth}, in {agreed} of {tried} hard choices sampled from moves {} to {}",
                    moves.start + 1,
                    moves.end
                )
            }
            Finding::PaceAndAgreement(pace, Agreement { agreed, tried }) => write!(
                f,
                "{pace}, yet it left its habit for an engine's move in {agreed} of {tried} chances sampled"
            ),
            Finding::PerfectPlay(Agreement { agreed, tried }) => write!(
                f,
                "it made the move of perfect play in {agreed} of {tried} choices sampled that are too close for a person to call"
            ),
            Finding::PaceAndSurvival(pace) => {
                write!(f, "{pace}, yet it lasted longer than mashing or a simple rule does")
            }
        }
    }
}
