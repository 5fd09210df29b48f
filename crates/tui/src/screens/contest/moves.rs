//! Deciding when a move is sent, so that a stalled connection never makes a run of blind moves.
//!
//! A move that has been written to a socket cannot be taken back: it arrives whenever the
//! connection recovers. So a move that is typed ahead is held here until the one before it is
//! answered, and is dropped if that answer is late. The browser's `session-moves.js` has the same
//! rules.

use std::collections::VecDeque;
use std::time::Duration;

use replay2048_core::{Board, Direction};

/// After this long with no answer, the player is told.
const STALL: Duration = Duration::from_millis(400);
/// However slow the connection, a move is held no longer than this.
const MAX_HOLD: Duration = Duration::from_millis(1500);
/// From this round trip up, waiting for each answer would slow a fast player down.
const SLOW_ROUND_TRIP: Duration = Duration::from_millis(100);
/// How many moves may be unanswered at once on such a slow connection.
const MAX_UNANSWERED: usize = 3;

#[derive(Default)]
pub(super) struct MoveQueue {
    /// Unanswered moves, the oldest first, and when each was sent.
    sent: VecDeque<(Direction, Duration)>,
    /// The moves that follow those, and when each was typed.
    held: VecDeque<(Direction, Duration)>,
    /// When the current wait for an answer began.
    silent_since: Duration,
    /// The last two round-trip times.
    round_trips: [Duration; 2],
}

impl MoveQueue {
    pub(super) fn push(&mut self, direction: Direction, now: Duration) {
        self.held.push_back((direction, now));
    }

    /// The next move to send, if one may be sent now. `board` is the latest board from the referee.
    pub(super) fn next_to_send(&mut self, board: &Board, now: Duration) -> Option<Direction> {
        if let Some(&(_, oldest)) = self.sent.front() {
            // On a slow connection, moves may be sent ahead, but only until the oldest answer is
            // due. After that, the connection may have stalled.
            let usual = self.usual_round_trip();
            if usual < SLOW_ROUND_TRIP || now >= oldest + usual || self.sent.len() >= MAX_UNANSWERED
            {
                return None;
            }
        } else {
            while self.held.front().is_some_and(|&(direction, _)| board.slide(direction).is_none())
            {
                self.held.pop_front();
            }
            self.silent_since = now;
        }
        let (direction, _) = self.held.pop_front()?;
        self.sent.push_back((direction, now));
        Some(direction)
    }

    /// Records the answer to the oldest move. If it came late, the held moves are dropped, and
    /// their number is returned.
    pub(super) fn answered(&mut self, now: Duration) -> usize {
        let Some((_, sent_at)) = self.sent.pop_front() else { return 0 };
        let timeout = (2 * self.usual_round_trip()).clamp(STALL, MAX_HOLD);
        let first_typed = self.held.front().map_or(now, |&(_, typed_at)| typed_at);
        let is_late = now >= self.silent_since.min(first_typed) + timeout;
        self.silent_since = now;
        let round_trip = now.saturating_sub(sent_at);
        // Anything longer was a stall, and says nothing of the connection's speed.
        if round_trip < MAX_HOLD {
            self.round_trips = [round_trip, self.round_trips[0]];
        }
        if is_late { self.drop_held() } else { 0 }
    }

    /// Forgets the oldest sent moves, whose answers were lost with a connection.
    pub(super) fn settle(&mut self, count: usize) {
        self.sent.drain(..count.min(self.sent.len()));
    }

    /// Drops the held moves, and returns how many there were.
    pub(super) fn drop_held(&mut self) -> usize {
        std::mem::take(&mut self.held).len()
    }

    pub(super) fn unanswered(&self) -> impl ExactSizeIterator<Item = Direction> {
        self.sent.iter().map(|&(direction, _)| direction)
    }

    /// When the connection will count as stalled, unless an answer comes first.
    pub(super) fn stalls_at(&self) -> Option<Duration> {
        (!self.sent.is_empty()).then(|| self.silent_since + STALL)
    }

    /// The lesser of the last two round trips, so that one delay does not make the connection count
    /// as slow.
    fn usual_round_trip(&self) -> Duration {
        self.round_trips[0].min(self.round_trips[1])
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use replay2048_core::{Game, Variant};

    use super::*;

    #[derive(Debug, Default, PartialEq)]
    struct Outcome {
        sent: usize,
        dropped: usize,
        /// Moves that were sent from the start of the stall on, and typed before its end.
        sent_in_stall: usize,
    }

    /// Plays two moves to measure the round trip, and then types 40, one every `gap`. All times are
    /// in milliseconds.
    fn simulate(round_trip: u64, gap: u64, stall: Range<u64>) -> Outcome {
        let board = *Game::new(Variant::default(), 1).board();
        let direction =
            Direction::ALL.into_iter().find(|&direction| board.slide(direction).is_some()).unwrap();
        let (mut queue, mut outcome) = (MoveQueue::default(), Outcome::default());
        for start in [0, round_trip].map(Duration::from_millis) {
            queue.push(direction, start);
            queue.next_to_send(&board, start);
            queue.answered(start + Duration::from_millis(round_trip));
        }
        let mut answers = VecDeque::new();
        for millis in 0..60_000 {
            let now = Duration::from_millis(2 * round_trip + millis);
            while !stall.contains(&millis) && answers.front().is_some_and(|&due| due <= millis) {
                answers.pop_front();
                outcome.dropped += queue.answered(now);
            }
            if millis % gap == 0 && millis / gap < 40 {
                queue.push(direction, now);
            }
            while queue.next_to_send(&board, now).is_some() {
                let typed_at = (outcome.sent + outcome.dropped) as u64 * gap;
                outcome.sent_in_stall += usize::from(millis >= stall.start && typed_at < stall.end);
                outcome.sent += 1;
                answers.push_back(millis + round_trip);
            }
        }
        outcome
    }

    #[test]
    fn fast_play_loses_no_move_on_a_healthy_or_slow_connection() {
        for (round_trip, gap) in [(2, 1), (30, 30), (90, 100), (150, 100), (300, 125), (600, 250)] {
            let Outcome { sent, dropped, .. } = simulate(round_trip, gap, 0..0);
            assert_eq!((sent, dropped), (40, 0), "{round_trip} ms, a move each {gap} ms");
        }
    }

    #[test]
    fn only_the_first_of_twelve_moves_typed_during_a_stall_is_sent() {
        for (round_trip, gap) in [(20, 250), (90, 100), (200, 250), (300, 250)] {
            let outcome = simulate(round_trip, gap, 8 * gap..20 * gap);
            assert_eq!((outcome.sent_in_stall, outcome.dropped), (1, 11), "{round_trip} ms");
        }
    }

    #[test]
    fn a_backlog_is_dropped_before_it_becomes_a_blind_run() {
        let outcome = simulate(90, 10, 0..0);
        assert_eq!((outcome.sent, outcome.dropped), (5, 35));
    }
}
