//! Playing in a contest, against a real referee.

use std::fs;
use std::time::Duration;

use replay2048_core::{Deal, Direction, Variant};
use replay2048_library::{Catalogue, Games, Labels};
use replay2048_record::seal::{Attempt, Ending, Signer};
use replay2048_record::{Library, Moment, Overwrite, Replay};
use replay2048_referee::Played;

use super::referee::TestReferee;
use super::rig::*;
use crate::{Contest, Start};

fn as_ada(referee: &TestReferee) -> Contest {
    Contest::new(referee.link.clone()).player("ada")
}

fn playing(referee: &TestReferee) -> Rig {
    let mut rig = Rig::new(as_ada(referee));
    rig.awaits("Press Enter").press("\n").awaits("Moves 0 ");
    rig
}

/// Presses each key once the one before it has been answered.
fn play<'a>(rig: &'a mut Rig, keys: &str) -> &'a mut Rig {
    for key in keys.chars() {
        rig.press(&key.to_string()).awaits("● refereed");
    }
    rig
}

/// While answers are delayed, presses keys until one moves something, and returns all the keys
/// pressed.
fn press_a_key_that_moves(rig: &mut Rig) -> String {
    let mut keys = String::new();
    for key in ["←", "→", "↓"] {
        keys += key;
        if rig.press_every(400, key).has("Waiting for the referee…") {
            return keys;
        }
    }
    panic!("no key is waiting in\n{}", rig.screen())
}

fn sealed(game: &Replay) -> Attempt {
    game.check_seal().unwrap().unwrap().attempt
}

/// Checks that a sealed game is what these keys give, each pressed once.
#[track_caller]
fn assert_played(game: &Replay, keys: &str) {
    let attempt = sealed(game);
    let (deal, mut board) = (Deal::new(attempt.secret, attempt.nonce), game.log().start());
    let keys = keys.chars().filter_map(Direction::from_char);
    let moves = keys.filter(|&direction| deal.play(&mut board, direction).is_ok()).collect();
    assert_eq!(game.log().moves(), &moves);
}

#[test]
fn the_terms_come_first_and_only_enter_uses_an_attempt() {
    let closes = Moment::now().after(Duration::from_secs(100 * 3600));
    let referee = TestReferee::open(|terms| terms.closes = Some(closes));
    let mut rig = Rig::new(as_ada(&referee));
    rig.awaits("Press Enter to start attempt 1 of 2").press("←↓→rny");
    rig.shows("Player ada Game 4x4 classic Ranked by the best game Attempts 2 of 2 left");
    rig.shows("Closes in 4 days").shows(&referee.organiser.key().to_string());
    rig.shows("cannot show that no engine").draws_at_any_size();
    rig.wait(99 * 3_600_000).shows("Closes in 59:").press("?").snapshot("help_contests");
    rig.quit();
    assert_eq!(referee.organiser.overview(referee.link.contest()).unwrap().attempts_used, 0);
}

#[test]
fn a_game_typed_ahead_ends_sealed_ranked_and_in_the_output_file() {
    let referee = TestReferee::open(|terms| terms.size = "2x2".parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let (file, keys) = (folder.path().join("out.txt"), "←↓→↑".repeat(50));
    let mut rig = Rig::new(as_ada(&referee).output(&file, Overwrite::Refuse));
    rig.awaits("Press Enter").press(" ").awaits("Moves 0 ").press_every(1, &keys);
    rig.awaits("Game over").shows("Your rank: 1 of 1").shows("✓ Refereed").draws_at_any_size();
    rig.wait(500)
        .press("v")
        .shows("attempt 1 in spring Refereed, if you trust the key")
        .press("\x1bn");
    rig.awaits("1 of 2 left").shows("Leaders 1 ");
    let exit_summary = rig.quit();
    assert!(exit_summary.failures.is_empty());
    assert!(exit_summary.notes.iter().any(|note| note.starts_with("Your rank in spring: 1 of 1")));
    let [game] = &rig.games()[..] else { panic!() };
    assert_played(game, &keys);
    assert_eq!(sealed(&replay2048_record::open(&file).unwrap().replay), sealed(game));
}

#[test]
fn a_stall_is_reported_within_half_a_second_and_keys_typed_during_it_are_dropped() {
    let referee = TestReferee::open(|_| ());
    let mut rig = playing(&referee);
    let board = |rig: &Rig| rig.cells().rows(0, 54).skip(1).take(18).collect::<String>();
    let before = board(&rig);
    referee.hold(true);
    let keys = press_a_key_that_moves(&mut rig);
    assert_ne!(board(&rig), before, "the tiles slide before the answer");
    rig.press_every(250, &"←↓→↑".repeat(3)).shows("Moves 0 ").draws_at_any_size();
    referee.hold(false);
    rig.awaits("dropped 12 moves typed while waiting").shows("Moves 1 ");
    play(&mut rig, "←↓").press("ry").awaits("Resigned");
    assert_played(&rig.games()[0], &(keys + "←↓"));
}

#[test]
fn a_cut_connection_ignores_keys_and_does_not_resend_the_unanswered_move() {
    let referee = TestReferee::open(|_| ());
    let mut rig = playing(&referee);
    referee.hold(true);
    let keys = press_a_key_that_moves(&mut rig);
    rig.press_every(0, "↓↑");
    referee.cut();
    rig.awaits("No moves are taken meanwhile").shows("dropped 2 moves").press("←↓→↑");
    referee.hold(false);
    rig.awaits("Moves 1 ").press("ry").awaits("Resigned");
    assert_played(&rig.games()[0], &keys);
}

#[test]
fn a_frame_is_due_when_a_move_has_waited_too_long() {
    let referee = TestReferee::open(|_| ());
    let mut rig = playing(&referee);
    referee.hold(true);
    rig.press_every(0, "←→↓").wait(399);
    assert!(!rig.has("Waiting"));
    let app = rig.display.app();
    assert_eq!(app.next_frame(), Some(app.context.now + Duration::from_millis(1)));
    referee.hold(false);
}

#[test]
fn there_is_no_help_in_a_game_and_resigning_asks_first() {
    let referee = TestReferee::open(|terms| terms.attempts = 1.try_into().ok());
    let mut rig = playing(&referee);
    for key in ["u", "t", "v"] {
        rig.press(key).shows("No undo, hint or review");
    }
    rig.press("p").shows("There is no pause").press("r").shows("Resign?").press("\n");
    assert!(!rig.has("Resign?"));
    play(rig.press("rn"), "←↓→").press("ry").awaits("Resigned").awaits("n standings").press("n");
    rig.shows("No more play: you have used all your attempts").shows("Your rank 1 of 1");
    assert_played(&rig.games()[0], "←↓→");
    referee.organiser.void(referee.link.contest(), "ada", 1, "a fire drill").unwrap();
    rig.shows("enter check again").press("\n").awaits("start attempt 2 of 2");
    assert_eq!(rig.quit().failures, [""; 0]);
}

#[test]
fn the_resign_question_says_that_the_game_counts_except_in_a_race() {
    playing(&TestReferee::open(|_| ())).press("r").shows("ends as it stands, and counts");
    let race = TestReferee::open(|terms| terms.count = "race:64".parse().unwrap());
    let mut rig = playing(&race);
    rig.press("r").shows("is not ranked without the 64 tile").press("y").awaits("Resigned");
    assert!(!rig.awaits("next attempt").has("Your rank"));
}

#[test]
fn play_continues_after_a_void_or_a_new_size_and_moves_survive_the_contests_deletion() {
    let referee = TestReferee::open(|terms| terms.attempts = 1.try_into().ok());
    let (mut rig, name) = (playing(&referee), referee.link.contest());
    referee.organiser.void(name, "ada", 1, "a fire drill").unwrap();
    rig.awaits("Stopped by the organiser").wait(500).press("n").awaits("start attempt 2 of 2");

    let before = referee.organiser.overview(name).unwrap().listing.terms;
    let mut terms = before.clone();
    terms.size = "3x3".parse().unwrap();
    referee.organiser.edit(&before, &terms, Played::Discard).unwrap();
    rig.press("\n").awaits("Game 3x3").awaits("changed the contest to 3x3");
    rig.press("\n").awaits("Moves 0 ");

    referee.organiser.delete(name, Played::Discard).unwrap();
    let exit_summary = rig.awaits("deleted").quit();
    assert!(exit_summary.notes.iter().any(|note| note.contains("your own record of it is")));
    assert_eq!(exit_summary.failures, ["the contest has been deleted"]);
}

#[test]
fn leaving_keeps_the_attempt_and_a_receipt_that_was_missed_is_collected_once() {
    let referee = TestReferee::open(|_| ());
    let mut rig = playing(&referee);
    play(&mut rig, "←↓→")
        .press("\x1b")
        .shows("its clock runs on")
        .press("↓↓↓↓\n")
        .shows("Enter for spring");
    rig.press("\n").awaits("This attempt was under way");
    let mut rig = rig.reopen(Contest::new(referee.link.clone()));
    let exit_summary = play(rig.awaits("ada · spring · attempt 1 of 2"), "↑←").quit();
    let [note] = &exit_summary.notes[..] else { panic!("{exit_summary:?}") };
    assert!(note.contains("still under way") && rig.games().is_empty());

    referee.organiser.close(referee.link.contest()).unwrap();
    let folder = rig.home.path().join("contests").read_dir().unwrap().next().unwrap().unwrap();
    let files = folder.path().read_dir().unwrap().map(|file| file.unwrap().path());
    let files: Vec<_> = files.map(|path| (fs::read(&path).unwrap(), path)).collect();
    for _ in 0..2 {
        // The second round imitates a crash after the game was stored, but before that was
        // recorded.
        files.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
        rig = rig.reopen(as_ada(&referee));
        rig.awaits("Time is up: ");
    }
    let [game] = &rig.games()[..] else { panic!() };
    assert_played(game, "←↓→↑←");
    assert_eq!(sealed(game).ending, Ending::Closed);
}

#[test]
fn the_menu_asks_for_a_link_and_then_for_a_free_name() {
    let referee = TestReferee::open(|_| ());
    Rig::new(as_ada(&referee)).quit();
    let mut rig = Rig::new(Start::Menu);
    rig.press("↓↓↓↓\nspring\n").shows("a contest's link looks like").snapshot("contest_link");
    rig.paste(&referee.link.to_string()).shows("Type your name");
    rig.press("Ada\n").shows("someone here has that name").press(" Q\n").awaits("Player Ada Q ");
    let mut rig = rig.reopen(Start::Menu);
    rig.paste(&referee.link.to_string()).awaits("Player Ada Q ");
}

#[test]
fn a_second_window_takes_over_and_the_first_stays_out() {
    let referee = TestReferee::open(|_| ());
    let link = referee.organiser.invite(referee.link.contest(), &["ada"]).unwrap();
    let (base, token) = (referee.link.base().clone(), link[0].token.clone());
    let link = replay2048_contest::Link::new(base, referee.link.contest(), Some(token));
    let mut first = Rig::new(Contest::new(link.clone()));
    first.awaits("Press Enter").press("\n").awaits("Moves 0 ");
    let mut second = Rig::new(Contest::new(link));
    second.awaits("no record here of this attempt");
    first.awaits("Stopped: another connection has taken over").press("↑→");
    play(&mut second, "←↓").press("ry").awaits("Resigned");
    assert_played(&second.games()[0], "←↓");
}

#[test]
fn a_sealed_game_names_its_referee_counts_for_bests_and_is_never_continued() {
    let (signer, name) = (Signer::new(&[1; 32]), "spring".parse().unwrap());
    let attempt = Attempt::new(name, "ada".into(), 2, ([1; 32], [2; 16]), Moment::default());
    let deal = Deal::new(attempt.secret, attempt.nonce);
    let mut end = deal.start(Variant::default()).start();
    let directions = Direction::ALL.into_iter().cycle().take(20);
    let moves = directions
        .filter(|&direction| deal.play(&mut end, direction).is_ok())
        .map(|direction| (direction, 400));
    let game = signer.seal(attempt, Variant::default(), moves).unwrap();
    let rig = Rig::new(Start::Menu);
    let library = Library::at(rig.home.path());
    Games::of(&library).keep(&game).unwrap();
    let catalogue = Catalogue::read(&Games::of(&library), &Labels::default()).unwrap();
    assert_eq!(catalogue.bests(None).score(Variant::default()), Some(end.score()));

    let mut rig = rig.reopen(Start::Menu);
    assert!(!rig.has("Continue"));
    rig.press("↓↓\n").snapshot("library_sealed").press("c").shows("That contest game has ended");
    rig.press("\n").shows(&format!("Signed by key {}", signer.key()));
    rig.press("→t").shows("a new game with no seal").press("←↓").quit();
    assert_eq!(rig.games().iter().map(Replay::is_sealed).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_member_pastes_their_link_once_and_the_menu_then_lists_the_clubs_contests() {
    let referee = TestReferee::open(|terms| {
        (terms.open_entry, terms.members, terms.private) = (false, true, true);
        terms.title = Some("Spring cup".into());
    });
    let name =
        replay2048_referee::Settings { name: Some("Riverside".into()), ..Default::default() };
    referee.organiser.set_club(&name).unwrap();
    referee.organiser.delete_series("daily".parse().unwrap(), Played::Keep).unwrap();
    let token =
        referee.organiser.add_members(&[("ada".into(), None)]).unwrap().remove(0).token.unwrap();
    let mut rig = Rig::new(Start::Menu);
    assert!(!rig.has("Club"));
    rig.paste(&format!("{}/me#{token}", referee.link.base())).awaits("Spring cup");

    let mut rig = rig.reopen(Start::Menu);
    rig.awaits("Club Riverside")
        .press("↓↓\n")
        .awaits("Free play 2x4")
        .snapshot("club")
        .draws_at_any_size();
    rig.press("\n").awaits("Press Enter").shows("ada").press("\n").awaits("Moves 0 ");

    referee.organiser.relink("ada").unwrap();
    let mut rig = rig.reopen(Start::Menu);
    rig.awaits("Club Riverside").press("↓↓\n").awaits("Paste a new link");
}

#[test]
fn a_sealed_game_that_is_imported_and_claimed_sets_a_best() {
    let referee = TestReferee::open(|_| ());
    let mut elsewhere = playing(&referee);
    play(&mut elsewhere, "←↓→↑←↓→↑").press("ry").awaits("Resigned");
    let (game, home) = (elsewhere.games().remove(0), tempfile::tempdir().unwrap());
    Games::of(&Library::at(home.path())).importer().unwrap().import(&game).unwrap();
    let mut rig = Rig::at(home, Start::Menu, crate::draw::colours::Depth::None);
    rig.press("↓↓\n").awaits("ada").press("i").press("b").awaits("4x4 classic");
    rig.shows(&format!("4x4 classic {}", game.claim().unwrap()));
}
