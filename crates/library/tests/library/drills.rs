//! Drills, puzzles and their stored results.

use std::fs;
use std::io::Write;
use std::ops::ControlFlow;

use replay2048_analysis::Engine;
use replay2048_analysis::tables::{Cache, Exact, Formation};
use replay2048_core::Board;
use replay2048_core::Direction::{self, Down, Left, Right, Up};
use replay2048_library::{Drill, Goal, InvalidDrill, Outcome, Par, Puzzle, Results, Tally, paths};
use replay2048_record::{Library, Timestamp};

fn board(size: &str, tiles: &[u64]) -> Board {
    Board::from_tiles(size.parse().unwrap(), tiles).unwrap()
}

fn never_stop<T>(_: T) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn perfect_engine(size: &str) -> Engine {
    Engine::default().with_table(Exact::build(size.parse().unwrap(), never_stop).unwrap())
}

fn day(number: u64) -> Timestamp {
    Timestamp::from_unix(1_800_000_000 + number * 86_400).unwrap()
}

fn outcome(board: Board, goal: Goal, direction: Direction) -> Option<Outcome> {
    let mut attempt = Drill::new(board, goal).unwrap().start(1);
    attempt.play(direction).unwrap();
    attempt.outcome()
}

#[test]
fn a_tile_goal_needs_a_merge_even_if_the_tile_is_already_on_the_board() {
    let start = board("2x4", &[64, 16, 16, 0, 8, 8, 0, 0]);
    assert_eq!(outcome(start, Goal::Tile(16), Right), Some(Outcome::Success));
    assert_eq!(outcome(start, Goal::Tile(16), Down), None);
    assert_eq!(outcome(start, Goal::Tile(8), Left), None);
}

#[test]
fn surviving_needs_a_move_to_be_left_and_making_a_tile_does_not() {
    let start = board("2x2", &[8, 8, 32, 64]);
    assert_eq!(outcome(start, Goal::Survive(1), Left), Some(Outcome::Failure));
    assert_eq!(outcome(start, Goal::Tile(16), Left), Some(Outcome::Success));
    assert_eq!(
        outcome(board("2x2", &[2, 0, 0, 0]), Goal::Survive(1), Down),
        Some(Outcome::Success)
    );
}

#[test]
fn a_drill_that_makes_no_sense_is_refused() {
    let start = board("2x2", &[2, 0, 0, 2]);
    for tile in [0, 4, 24, 64] {
        assert_eq!(Drill::new(start, Goal::Tile(tile)), Err(InvalidDrill::Tile { most: 32 }));
    }
    assert_eq!(Drill::new(start, Goal::Survive(0)), Err(InvalidDrill::Moves));
    assert_eq!(Drill::suggested(board("2x2", &[2, 4, 4, 2]), &[]), Err(InvalidDrill::NoMove));
}

#[test]
fn the_suggested_goal_is_the_largest_tile_within_reach() {
    for (top_row, goal) in [
        ([2, 2, 0, 0], Goal::Tile(256)),
        ([1024, 512, 256, 8], Goal::Tile(2048)),
        ([4096, 256, 32, 0], Goal::Tile(512)),
        ([1024, 1024, 4, 0], Goal::Survive(50)),
    ] {
        let start = board("4x4", &[&top_row[..], &[0; 12]].concat());
        assert_eq!(Drill::suggested(start, &[]).unwrap().goal(), goal, "{start}");
    }
}

#[test]
fn a_hopeless_goal_is_replaced_by_an_easier_one() {
    let mut engine = perfect_engine("2x2");
    for (tiles, goal, within_reach) in [
        ([2, 0, 0, 2], Goal::Tile(16), Goal::Tile(16)),
        // In three free cells, even 16 needs a 4 to spawn at the right time.
        ([64, 0, 0, 2], Goal::Tile(32), Goal::Tile(8)),
        ([64, 32, 4, 0], Goal::Tile(128), Goal::Survive(1)),
    ] {
        let drill = Drill::new(board("2x2", &tiles), goal).unwrap();
        let found = drill.within_reach(&[], &mut engine, || never_stop(()));
        assert_eq!(found.map(|drill| drill.goal()), Some(within_reach), "{tiles:?}");
        assert_eq!(drill.within_reach(&[], &mut engine, || ControlFlow::Break(())), None);
    }
}

#[test]
fn par_comes_from_a_table_whose_target_is_the_goal() {
    let folder = tempfile::tempdir().unwrap();
    let formation = Formation::new("xxxx/xxxx/xx../....".parse().unwrap(), 32).unwrap();
    let tables = [Cache::at(folder.path()).solve(formation, never_stop).unwrap()];
    let start = board("4x4", &[64, 128, 64, 128, 128, 64, 128, 64, 64, 128, 2, 0, 16, 4, 2, 0]);
    let drill = Drill::suggested(start, &tables).unwrap();
    let best = tables[0].chances(&start).unwrap().into_iter().flatten().fold(0.0, f32::max);
    let par = Par::of(&drill, &tables, &mut Engine::default(), |_| panic!("no play-outs"));
    assert_eq!((drill.goal(), par), (Goal::Tile(32), Some(Par::Table(formation, best.into()))));
}

#[test]
fn play_outs_find_the_true_rate_and_can_be_stopped() {
    // After either move, only a new 2 leaves a move: nine times in ten.
    let drill = Drill::new(board("2x2", &[8, 2, 16, 0]), Goal::Survive(1)).unwrap();
    let mut engine = perfect_engine("2x2");
    let Some(Par::Engine(tally)) = Par::of(&drill, &[], &mut engine, never_stop) else { panic!() };
    let [low, high] = tally.interval().unwrap();
    assert!(tally.tries == 400 && (low..high).contains(&0.9), "{tally:?}");
    assert_eq!(Par::of(&drill, &[], &mut engine, |_| ControlFlow::Break(())), None);
}

#[test]
fn the_interval_is_the_wilson_score_interval() {
    let interval = |successes, tries| {
        let tally: Tally = (0..tries).map(|index| index < successes).collect();
        tally.interval().map(|ends| ends.map(|end| (end * 1000.0).round()))
    };
    assert_eq!(interval(7, 10), Some([397.0, 892.0]));
    assert_eq!(interval(10, 10), Some([722.0, 1000.0]));
    assert_eq!(interval(0, 0), None);
}

#[test]
fn a_puzzle_accepts_the_moves_that_are_nearly_the_best() {
    let mut engine = perfect_engine("2x3");
    let mut checked = 0;
    for seed in 0..20 {
        let start = board("2x3", &[2, 0, 0, 0, 0, 2]);
        let mut attempt = Drill::new(start, Goal::Survive(99)).unwrap().start(seed);
        for direction in Direction::ALL.into_iter().cycle().take(99) {
            let before = *attempt.game().board();
            if attempt.play(direction).is_err()
                || engine.judge(&before, direction).unwrap().grade().is_none()
            {
                continue;
            }
            let solution = Puzzle::new(before, direction).unwrap().solve(&mut engine);
            let worth = |direction| {
                let outlook = solution.mistake().assessment().outlook(direction);
                outlook.and_then(|outlook| outlook.points).unwrap_or(0.0)
            };
            let best = worth(solution.mistake().best());
            for answer in Direction::ALL {
                let share = 1.0 - worth(answer) / best;
                assert!(solution.accepts(answer) || share > 0.009, "{answer} on\n{before}");
                assert!(!solution.accepts(answer) || share < 0.021, "{answer} on\n{before}");
            }
            assert!(!solution.accepts(direction));
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn a_failed_puzzle_comes_back_after_one_three_and_seven_days() {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path());
    let puzzle = Puzzle::new(board("2x3", &[2, 4, 0, 0, 0, 2]), Up).unwrap();
    let next_due = |today: u64, is_right: bool| {
        Results::store_answer(&library, &puzzle, Some(Left), is_right, day(today)).unwrap();
        let results = Results::read(&library);
        (today..99).find(|&later| results.due_puzzles(day(later)) == [puzzle])
    };
    assert_eq!(next_due(0, true), None);
    let answers = [(0, false), (0, true), (0, true), (1, true), (5, false), (5, true), (6, true)];
    assert_eq!(answers.map(|(day, right)| next_due(day, right).unwrap()), [0, 1, 1, 4, 5, 6, 9]);
    assert_eq!([next_due(9, true), next_due(16, true)], [Some(16), None]);
}

const FIRST_VERSION: &str = r#"{"version":1,"date":"2027-01-15T08:00:00Z","board":[[8,8],[32,64]],"kind":"try","goal":{"tile":16},"outcome":"success","par":null,"seed":"7","moves":"L"}
{"version":1,"date":"2027-01-15T08:00:00Z","board":[[8,8],[32,64]],"kind":"answer","played":"R","answer":"L","right":true}
"#;

#[test]
fn results_keep_their_format_and_survive_torn_and_unknown_lines() {
    let home = tempfile::tempdir().unwrap();
    let (library, start) = (Library::at(home.path()), board("2x2", &[8, 8, 32, 64]));
    let drill = Drill::new(start, Goal::Tile(16)).unwrap();
    let mut attempt = drill.start(7);
    attempt.play(Left).unwrap();
    Results::store_try(&library, &attempt, None, day(0)).unwrap();
    let puzzle = Puzzle::new(start, Right).unwrap();
    Results::store_answer(&library, &puzzle, Some(Left), true, day(0)).unwrap();
    assert_eq!(fs::read_to_string(paths::results(&library)).unwrap(), FIRST_VERSION);

    let newer = FIRST_VERSION.replace("\"version\":1", "\"version\":2");
    let more_keys = FIRST_VERSION.replace("\"par\":null", "\"par\":0.5,\"mood\":[1]");
    let mut file = fs::File::options().append(true).open(paths::results(&library)).unwrap();
    let other_kind = FIRST_VERSION.replace("\"kind\":\"", "\"kind\":\"new_");
    write!(file, "{newer}{other_kind}{more_keys}{}", &FIRST_VERSION[..40]).unwrap();
    Results::store_try(&library, &drill.start(8), None, day(1)).unwrap();
    let results = Results::read(&library);
    let of_drill = results.of_drill(&drill).unwrap();
    let outcomes: Vec<_> = of_drill.tries.iter().map(|&(_, outcome)| outcome).collect();
    assert_eq!(outcomes, [Outcome::Success, Outcome::Success, Outcome::Abandoned]);
    assert_eq!(of_drill.par, Some(0.5));
    assert!(results.notice().unwrap().contains("results.jsonl: 5 lines"));
    assert!(fs::read_to_string(paths::results(&library)).unwrap().contains(&newer));
}

#[test]
fn concurrent_writers_lose_no_tries() {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path().join("new"));
    let attempt = Drill::suggested(board("2x2", &[2, 0, 0, 2]), &[]).unwrap().start(1);
    let store =
        || (0..100).for_each(|_| drop(Results::store_try(&library, &attempt, None, day(0))));
    std::thread::scope(|scope| [(); 4].map(|()| drop(scope.spawn(store))));
    let results = Results::read(&library);
    assert_eq!((results.drills()[0].tally().tries, results.notice()), (400, None));
}

#[test]
fn a_forgotten_drill_starts_afresh_and_the_others_stay() {
    let home = tempfile::tempdir().unwrap();
    let (library, start) = (Library::at(home.path()), board("2x2", &[2, 0, 0, 2]));
    let [one, other] = [8, 16].map(|tile| Drill::new(start, Goal::Tile(tile)).unwrap());
    let store = |drill: Drill| Results::store_try(&library, &drill.start(1), None, day(0)).unwrap();
    let tries = || {
        let results = Results::read(&library);
        assert_eq!(results.notice(), None);
        let tries =
            [one, other].map(|drill| results.of_drill(&drill).map(|tried| tried.tries.len()));
        (results.drills().len(), tries)
    };
    [one, other, other, one].into_iter().for_each(store);
    (0..2).for_each(|_| Results::forget_drill(&library, &one, day(1)).unwrap());
    assert_eq!(tries(), (1, [None, Some(2)]));
    store(one);
    assert_eq!(tries(), (2, [Some(1), Some(2)]));
}
