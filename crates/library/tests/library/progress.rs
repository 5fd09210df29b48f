//! Statistics of the player's games, and the cache of reviews.

use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;

use replay2048_analysis::tables::{Cache, Exact, Notice};
use replay2048_analysis::{Engine, Review};
use replay2048_core::{Direction, Game, Log, Rules, Variant};
use replay2048_library::{
    Catalogue, Change, Chart, Games, Group, Labels, Progress, ReviewSummary, Reviews, paths, words,
};
use replay2048_record::{Library, Replay, Timeline, Timestamp};
use tempfile::TempDir;

fn never_stop<T>(_: T) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn library() -> (TempDir, Library) {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path());
    (home, library)
}

fn day(number: u64) -> Timestamp {
    Timestamp::from_unix(1_800_000_000 + number * 86_400).unwrap()
}

/// Plays the directions in turn on 2x3, at `100 * seed` ms a move. The game starts on day number
/// `seed`.
fn circling(rules: Rules, seed: u64, moves: usize) -> Replay {
    let variant = Variant::new("2x3".parse().unwrap(), rules);
    let mut game = Game::new(variant, seed);
    let mut replay = Replay::new(Log::seeded(variant, seed)).unwrap();
    for direction in Direction::ALL.into_iter().cycle().take(moves * 4) {
        if game.moves() < moves
            && let Ok(turn) = game.play(direction)
        {
            replay.push(direction, turn.spawn, Some(100 * seed as u32)).unwrap();
        }
    }
    replay.set_started(Some(day(seed)));
    replay
}

fn lost(seed: u64) -> Replay {
    circling(Rules::Classic, seed, 999)
}

fn claim(library: &Library, replay: &Replay) {
    Labels::store(library, &Games::of(library).import(replay).unwrap(), &Change::Claimed(true))
        .unwrap();
}

fn progress(library: &Library) -> Progress {
    let catalogue = Catalogue::read(&Games::of(library), &Labels::read(library)).unwrap();
    Progress::new(&catalogue, Reviews::read(library))
}

fn perfect_review(replay: &Replay) -> Review {
    let table = Exact::build("2x3".parse().unwrap(), never_stop).unwrap();
    Review::of(replay.log(), &Engine::default().with_table(table), || {})
}

fn cache(library: &Library) -> PathBuf {
    library.root().join(format!("cache/reviews-{}.jsonl", Engine::EDITION))
}

#[test]
fn the_figures_match_a_worked_example() {
    let (_home, library) = library();
    let facts = [4, 1, 6, 2, 5, 3].map(|seed| {
        Games::of(&library).keep(&lost(seed)).unwrap();
        let game = Timeline::new(lost(seed));
        (seed, game.end().score(), game.end().board().max_tile(), game.moves())
    });
    assert_eq!(facts[..3], [(4, 144, 32, 21), (1, 52, 16, 11), (6, 52, 16, 12)]);
    assert_eq!(facts[3..], [(2, 76, 16, 16), (5, 24, 8, 9), (3, 72, 16, 15)]);

    let group = &progress(&library).groups()[0];
    let all = &group.overall;
    assert_eq!((all.games, all.best_score, all.mean_score, all.median_score), (6, 144, 70.0, 62.0));
    assert_eq!((all.accuracy, all.reviewed, all.dates), (None, 0, Some([day(1), day(6)])));
    // 84 moves in 1.1 + 3.2 + 4.5 + 8.4 + 4.5 + 7.2 seconds.
    assert!((all.moves_per_second.unwrap() - 84.0 / 28.9).abs() < 1e-9);
    let stages: Vec<_> =
        group.stages.iter().map(|stage| (stage.tile, stage.reached, stage.lost)).collect();
    assert_eq!(stages, [(32, 1, 1), (16, 5, 4), (8, 6, 1)]);
    assert_eq!(group.usually_lost_at(), Some(group.stages[1]));
    let scores: Vec<_> = group.history.iter().map(|period| period.mean_score).collect();
    assert_eq!(scores, [52.0, 76.0, 72.0, 144.0, 24.0, 52.0]);
}

#[test]
fn games_are_grouped_by_size_rule_set_and_claim_and_each_exclusion_has_its_reason() {
    let (_home, library) = library();
    let changed = |seed, change: fn(&mut Replay)| {
        let mut replay = lost(seed);
        change(&mut replay);
        replay
    };
    let board = *Timeline::new(lost(1)).seek(3).board();
    let own = [
        lost(1),
        lost(2),
        circling(Rules::Moves, 3, 999),
        circling(Rules::Classic, 4, 2),
        changed(5, |replay| replay.set_assisted(true)),
        changed(6, |replay| replay.set_bot(true)),
        changed(7, |replay| replay.set_target(Some(128)).unwrap()),
        changed(8, |replay| replay.set_claim(Some(1))),
        Replay::new(Log::set_up(board, Rules::Classic, 1).unwrap()).unwrap(),
    ];
    own.iter().for_each(|replay| drop(Games::of(&library).keep(replay).unwrap()));
    Games::of(&library).import(&lost(9)).unwrap();
    claim(&library, &lost(10));
    claim(&library, &lost(1));

    let progress = progress(&library);
    let of_group = |group: &Group| (group.variant.rules(), group.claimed, group.overall.games);
    let groups: Vec<_> = progress.groups().iter().map(of_group).collect();
    let expected =
        [(Rules::Classic, false, 2), (Rules::Moves, false, 1), (Rules::Classic, true, 1)];
    assert_eq!(groups, expected);
    let excluded: Vec<_> =
        progress.excluded().iter().map(|(why, games)| format!("{games} {why}")).collect();
    assert_eq!(
        excluded.join(", "),
        "1 rejected, 1 by a bot, 1 imported and not claimed, 1 set up, 1 assisted, 1 to a target, \
         1 unfinished, 0 with no seed, 1 repeated"
    );
    assert_eq!(progress.unreviewed(), 4);
}

#[test]
fn a_long_history_is_divided_into_even_periods_that_hold_every_game() {
    let (_home, library) = library();
    (1..=80).for_each(|seed| drop(Games::of(&library).keep(&lost(seed)).unwrap()));
    let group = &progress(&library).groups()[0];
    let periods: Vec<_> = group.history.iter().map(|period| period.games).collect();
    assert_eq!(periods, [2, 3].repeat(16));
    assert_eq!(group.history[31].dates, Some([day(78), day(80)]));
}

#[test]
fn the_newest_game_is_reviewed_first_unless_a_group_is_preferred() {
    let (_home, library) = library();
    [3, 4, 2].iter().for_each(|&seed| drop(Games::of(&library).keep(&lost(seed)).unwrap()));
    claim(&library, &lost(1));
    let mut reviewing = progress(&library);
    reviewing.review_next(Some(&reviewing.groups()[1]), never_stop);
    reviewing.review_next(Some(&reviewing.groups()[1]), never_stop);
    reviewing.review_next(None, never_stop);

    let groups = progress(&library).groups();
    let [one, three, four] = [1, 3, 4].map(|seed| perfect_review(&lost(seed)).accuracy().unwrap());
    assert_eq!(groups[1].overall.accuracy, Some(one));
    let own = &groups[0].overall;
    assert_eq!((own.accuracy, own.reviewed), (Some((three + four) / 2.0), 2));
    assert_eq!(groups[0].history[0].accuracy, None);
}

#[test]
fn a_table_that_cannot_be_stored_is_built_and_reported_once() {
    let (_home, library) = library();
    [1, 2].iter().for_each(|&seed| drop(Games::of(&library).keep(&lost(seed)).unwrap()));
    fs::write(paths::tables(&library), "a file where the folder should be").unwrap();
    let mut progress = progress(&library);
    assert!(matches!(progress.review_next(None, never_stop)[..], [Notice::NotStored(..)]));
    assert_eq!(progress.review_next(None, never_stop), []);
    let [one, two] = [1, 2].map(|seed| perfect_review(&lost(seed)).accuracy().unwrap());
    assert_eq!(progress.groups()[0].overall.accuracy, Some((one + two) / 2.0));
}

#[test]
fn a_game_whose_file_has_gone_is_skipped() {
    let (_home, library) = library();
    let file = Games::of(&library).keep(&lost(1)).unwrap();
    let mut progress = progress(&library);
    fs::remove_file(file).unwrap();
    progress.review_next(None, never_stop);
    assert_eq!((progress.unreviewed(), progress.groups()[0].overall.reviewed), (0, 0));
}

#[test]
fn a_game_is_reviewed_once_and_its_worst_move_comes_first() {
    let ((_home, library), game) = (library(), Timeline::new(lost(3)));
    let summary = Reviews::read(&library).review(&game, never_stop).cloned().unwrap();
    let review = perfect_review(game.replay());
    let losses: Vec<_> =
        summary.marks.iter().map(|number| review.judgements()[number - 1].cost().loss).collect();
    assert!(losses.len() > 1 && losses.is_sorted_by(|one, next| one >= next), "{losses:?}");
    assert_eq!((losses.len(), summary.accuracy), (review.marks().count(), review.accuracy()));

    let mut reviews = Reviews::read(&library);
    assert_eq!(reviews.review(&game, |_| panic!("reviewed again")), Some(&summary));
    reviews.keep(&game, &review);
    assert_eq!(fs::read_to_string(cache(&library)).unwrap().lines().count(), 1);
}

#[test]
fn an_unfinished_game_is_not_reviewed_and_an_unfinished_review_is_not_kept() {
    let (_home, library) = library();
    let mut reviews = Reviews::read(&library);
    let unfinished = Timeline::new(circling(Rules::Classic, 3, 4));
    assert_eq!(reviews.review(&unfinished, |_| panic!("reviewed")), None);
    reviews.keep(&unfinished, &perfect_review(unfinished.replay()));

    // The first call stops while the table is built, and the second while the moves are judged.
    let game = Timeline::new(lost(3));
    assert_eq!(reviews.review(&game, |_| ControlFlow::Break(())), None);
    Cache::at(paths::tables(&library)).exact("2x3".parse().unwrap(), never_stop).unwrap();
    assert_eq!(reviews.review(&game, |_| ControlFlow::Break(())), None);
    assert!(!cache(&library).exists());
}

#[test]
fn an_estimate_made_without_the_sizes_table_is_not_stored() {
    let ((_home, library), game) = (library(), Timeline::new(lost(3)));
    let mut reviews = Reviews::read(&library);
    reviews.keep(&game, &Review::of(game.replay().log(), &Engine::default(), || {}));
    assert!(reviews.get(&game).is_some(), "this run does not review it again");

    let exact = ReviewSummary::from(&perfect_review(game.replay()));
    assert_ne!(reviews.get(&game), Some(&exact));
    assert_eq!(Reviews::read(&library).review(&game, never_stop), Some(&exact));
}

#[test]
fn a_truncated_or_damaged_cache_never_gives_a_wrong_summary() {
    let ((_home, library), game) = (library(), Timeline::new(lost(3)));
    let summary = Reviews::read(&library).review(&game, never_stop).cloned().unwrap();
    let intact = fs::read(cache(&library)).unwrap();
    for index in 0..intact.len() - 1 {
        let mut flipped = intact.clone();
        flipped[index] ^= 1;
        for bytes in [&flipped, &intact[..index]] {
            fs::write(cache(&library), bytes).unwrap();
            assert_eq!(Reviews::read(&library).get(&game), None, "byte {index}");
        }
    }
    assert_eq!(Reviews::read(&library).review(&game, never_stop), Some(&summary));
    assert_eq!(Reviews::read(&library).get(&game), Some(&summary));
}

#[test]
fn another_editions_cache_is_ignored_and_an_unwritable_cache_is_not_an_error() {
    let ((_home, library), game) = (library(), Timeline::new(lost(3)));
    let summary = Reviews::read(&library).review(&game, never_stop).cloned();
    let older = format!("reviews-{}.jsonl", Engine::EDITION - 1);
    fs::rename(cache(&library), cache(&library).with_file_name(older)).unwrap();
    fs::create_dir(cache(&library)).unwrap();
    let mut reviews = Reviews::read(&library);
    assert_eq!(reviews.get(&game), None);
    assert_eq!(reviews.review(&game, never_stop), summary.as_ref());
}

#[test]
fn the_words_and_charts_match_a_worked_example() {
    let (_home, library) = library();
    for seed in 1..=6 {
        Games::of(&library).keep(&lost(seed)).unwrap();
    }
    let mut group = progress(&library).groups().remove(0);
    assert_eq!(words::losses(&group), "Most often lost on the way from 16 to 32: 4 of 6 games.");
    // The scores are 6, 8, 8, 16, 3 and 6 sixteenths of the best.
    let [score, accuracy, _] = Chart::all(&group);
    assert_eq!(score.rows(6, 2), ["   █  ", "▆███▃▆"]);
    assert_eq!(score.labels, ["144", "0"]);
    assert_eq!(accuracy.rows(6, 1), ["······"]);
    group.overall.games = 200;
    let shares = [0, 1, 2, 198, 199, 200].map(|games| words::share(games, &group));
    assert_eq!(shares, ["0%", "<1%", "1%", "99%", ">99%", "100%"]);
}
