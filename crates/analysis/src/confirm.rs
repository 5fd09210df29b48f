//! Second opinions on a move that the search would mark.
//!
//! The network undervalues layouts that it would not have built itself. A deeper search sees past
//! some of that, and playing the game on from both moves sees past more.

use replay2048_core::{Board, Direction, Game, Rules};

use crate::{Engine, Judgement};

/// Play-outs from each of the two moves, between one look at the results and the next.
const BATCH: u64 = 32;
const MOST_BATCHES: u64 = 8;
/// Moves in a play-out, after which the network's estimate stands for the rest.
const HORIZON: usize = 40;
/// A spawn scores about this much for each doubling that it takes part in.
const MEAN_SPAWN: f64 = 2.2;
/// Play-outs stop once their estimate is this many standard errors from a mark's threshold.
const CLEAR: f64 = 2.0;

/// The engines that give the opinions.
pub(crate) struct Panel {
    deeper: Option<Engine>,
    quick: Engine,
}

impl Panel {
    pub(crate) fn for_depth(depth: u8) -> Self {
        let quick = Engine::with_depth(1).expect("1 is a depth");
        Self { deeper: Engine::with_depth(depth + 1), quick }
    }

    /// The judgement that stands. It has a grade only if every opinion gives one.
    pub(crate) fn confirm(&mut self, board: &Board, first: Judgement) -> Judgement {
        let deeper = self.deeper.as_mut().map(|engine| engine.assess(board));
        let second = deeper.and_then(|it| Judgement::new(it, first.played())).unwrap_or(first);
        if second.grade().is_none() || second.cost().points.is_none() {
            return second;
        }
        second.with_loss_at_most(self.loss_by_play_outs(board, &second))
    }

    fn loss_by_play_outs(&mut self, board: &Board, judgement: &Judgement) -> f32 {
        let mut pairs = Pairs::default();
        for batch in 0..MOST_BATCHES {
            // Both moves meet the same dice, so that luck cancels out as far as it can.
            for seed in batch * BATCH..(batch + 1) * BATCH {
                let ways = [judgement.best(), judgement.played()];
                pairs.0.push(ways.map(|way| self.play_out(board, way, seed)));
            }
            let (loss, error) = pairs.loss();
            if (loss - 0.07).abs() > CLEAR * error {
                break;
            }
        }
        pairs.loss().0 as f32
    }

    /// What `first` and the moves after it are worth, with the points still expected then.
    fn play_out(&mut self, board: &Board, first: Direction, seed: u64) -> f64 {
        // Each move counts the same, since it matters little when a large merge falls.
        let per_move = MEAN_SPAWN * f64::from(board.max_tile().ilog2());
        let (mut game, mut way, mut to_come) =
            (Game::from_board(*board, Rules::Classic, seed), first, 0.0);
        while game.moves() < HORIZON && game.play(way).is_ok() {
            let assessment = self.quick.assess(game.board());
            way = assessment.best().unwrap_or(way);
            to_come = assessment.outlook(way).and_then(|it| it.points).unwrap_or(0.0);
        }
        per_move * game.moves() as f64 + f64::from(to_come)
    }
}

/// The results of play-outs: after the best move, and after the played one.
#[derive(Default)]
struct Pairs(Vec<[f64; 2]>);

impl Pairs {
    /// The share that the played move gives up, and its standard error.
    fn loss(&self) -> (f64, f64) {
        let total = |side: usize| self.0.iter().map(|pair| pair[side]).sum::<f64>();
        let kept = total(1) / total(0);
        let squares = self.0.iter().map(|[best, played]| (played - kept * best).powi(2));
        (1.0 - kept, squares.sum::<f64>().sqrt() / total(0))
    }
}
