//! An attempt as the player sees it, which is one slide ahead of the referee.

use std::time::Duration;

use replay2048_core::{Board, Direction, Game, Turn};
use replay2048_library::Bests;
use replay2048_record::Timeline;
use replay2048_referee::client::{Progress, Receipt};

use super::moves::MoveQueue;
use crate::context::Context;
use crate::widgets::board::{FIRST_NOTABLE_TILE, LastMove, notable_milestones};
use crate::widgets::scene::{Scene, Split};

pub(super) struct Attempt {
    pub(super) number: u32,
    /// The game, up to the last tile that the referee has dealt.
    pub(super) game: Game,
    pub(super) moves: MoveQueue,
    /// The board after the first unanswered move that moves anything.
    slid: Option<Board>,
    last_move: Option<LastMove>,
    /// The attempt's clock at the time `read_at`. If `read_at` is `None`, the clock has stopped.
    elapsed: Duration,
    read_at: Option<Duration>,
    splits: Vec<Split>,
    /// The bests of all other games.
    pub(super) bests: Option<Bests>,
}

impl Attempt {
    pub(super) fn new(number: u32, game: Game) -> Self {
        let (moves, slid, last_move, elapsed, read_at, splits, bests) = Default::default();
        Self { number, game, moves, slid, last_move, elapsed, read_at, splits, bests }
    }

    /// Replaces the game with the referee's copy of it, as after a start or a reconnection.
    pub(super) fn resume(&mut self, progress: &Progress, context: &Context) {
        let mut game = progress.log.start();
        let known = std::mem::take(&mut self.splits);
        for step in progress.log.steps() {
            game = step.after;
            let split = known.iter().find(|split| split.at == game.moves());
            self.note_split(&step.before, &game, split.and_then(|split| split.time));
        }
        (self.elapsed, self.read_at) =
            (progress.elapsed.max(self.elapsed(context.now)), Some(context.now));
        self.moves.settle(progress.settled);
        if game.board() != self.game.board() || progress.settled > 0 {
            (self.slid, self.last_move) = (None, None);
        }
        self.game = game;
        self.slide(context);
    }

    /// The next move for the referee, if one may be sent now. Its tiles slide at once.
    pub(super) fn next_to_send(&mut self, context: &Context) -> Option<Direction> {
        let direction = self.moves.next_to_send(self.game.board(), context.now)?;
        self.slide(context);
        Some(direction)
    }

    /// Shows the tile that the referee has dealt for an answered move.
    pub(super) fn deal(&mut self, turn: Turn, context: &Context) {
        let before = *self.game.board();
        let Ok(turn) = self.game.play_listed(turn.direction, turn.spawn) else { return };
        // The slide's animation continues, instead of starting again.
        let made = self.slid.take().and(self.last_move).and_then(|last| last.made);
        self.last_move = Some(LastMove::new(before, turn, made));
        self.note_split(&before, &self.game.clone(), Some(self.elapsed(context.now)));
        self.slide(context);
    }

    /// Shows the sealed game, with the referee's times.
    pub(super) fn seal(&mut self, receipt: &Receipt, timeline: &Timeline) {
        self.stop(Duration::ZERO);
        if receipt.game.board() != self.game.board() {
            self.last_move = None;
        }
        self.game = receipt.game.clone();
        self.elapsed = receipt.seal.attempt.ended.since(receipt.seal.attempt.started);
        let splits = notable_milestones(timeline).iter().map(|milestone| Split {
            tile: milestone.tile,
            at: milestone.at,
            time: timeline.replay().is_timed().then(|| timeline.elapsed(milestone.at)),
        });
        self.splits = splits.collect();
    }

    /// Stops the clock, and takes back a slide that will get no tile.
    pub(super) fn stop(&mut self, now: Duration) {
        (self.elapsed, self.read_at) = (self.elapsed(now), None);
        self.moves = MoveQueue::default();
        if self.slid.take().is_some() {
            self.last_move = None;
        }
    }

    fn slide(&mut self, context: &Context) {
        let before = *self.game.board();
        let next = self
            .moves
            .unanswered()
            .find_map(|direction| Some((direction, before.slide(direction)?.board)));
        if let Some((direction, board)) = next.filter(|_| self.slid.is_none()) {
            let made = context.options.animation.then_some(context.now);
            self.last_move = Some(LastMove { before, direction, spawn: None, made });
            self.slid = Some(board);
        }
    }

    fn note_split(&mut self, before: &Board, after: &Game, time: Option<Duration>) {
        let tile = after.board().max_tile();
        if tile > before.max_tile() && tile >= FIRST_NOTABLE_TILE {
            self.splits.push(Split { tile, at: after.moves(), time });
        }
    }

    pub(super) fn is_stalled(&self, now: Duration) -> bool {
        self.moves.stalls_at().is_some_and(|stall| now >= stall)
    }

    fn elapsed(&self, now: Duration) -> Duration {
        self.elapsed + self.read_at.map_or(Duration::ZERO, |then| now.saturating_sub(then))
    }

    pub(super) fn next_frame(&self, now: Duration) -> Option<Duration> {
        let into_second = Duration::from_nanos(self.elapsed(now).subsec_nanos().into());
        let clock = self.read_at.map(|_| now + Duration::from_secs(1) - into_second);
        let stall = self.moves.stalls_at().filter(|&stall| stall > now);
        let animation = self.last_move.and_then(|last| last.next_frame(now));
        [animation, clock, stall].into_iter().flatten().min()
    }

    pub(super) fn scene<'a>(&'a self, banner: Option<&'a str>, now: Duration) -> Scene<'a> {
        Scene {
            game: &self.game,
            board: self.slid.as_ref().unwrap_or(self.game.board()),
            last_move: self.last_move.as_ref(),
            elapsed: self.elapsed(now),
            splits: self.splits.clone(),
            bests: self.bests.as_ref(),
            counts_towards_bests: true,
            is_whole_game: true,
            rival: None,
            is_paused: false,
            banner,
        }
    }
}
