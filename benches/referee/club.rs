//! A club of 10,000 members, 1,000 contests and a million games, against one of a tenth the size.

use std::num::NonZeroU32;
use std::path::Path;
use std::time::{Duration, Instant};

use replay2048_contest::Terms;
use replay2048_contest::series::Series;
use replay2048_record::Moment;
use replay2048_referee::{Played, Referee};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::load::Players;
use crate::{PACE, PACED_ROUND, PEAK_FOR, PLAYERS, Server, report};

const ROUNDS: usize = 3;
/// Each route is requested for this long in each round.
const REQUESTING: Duration = Duration::from_millis(700);
const DAY_MILLIS: u64 = 86_400_000;

/// What is requested, and something that a right answer has. `N` stands for a number that varies.
const ROUTES: [(&str, &str); 13] = [
    ("/c/cup", "member"),
    ("/api/contests/cup/standings?page=1", "member"),
    ("/api/contests/series0-N/standings", "member"),
    ("/api/players/memberN", "best_score"),
    ("/api/players/memberN/games", "cup"),
    ("/u/memberN", "cup"),
    ("/api/leaderboards/4x4", "member"),
    ("/api/leaderboards/4x4?period=week&by=rating", "member"),
    ("/top/4x4", "member"),
    ("/s/series0", "member"),
    ("/", "lobby"),
    ("/contests", "cup"),
    ("/api/contests/cup/standings", "member"),
];

/// Every member has 50 games in `cup`. Each round of a series has 101 members, with 5 games each. The games
/// are of the last 30 days, and have no moves, since none of the routes reads those.
const GAMES: &str = "
    CREATE TEMP TABLE numbered AS SELECT id, name, row_number() OVER (ORDER BY id) AS nth FROM members;
    INSERT INTO players (contest, name, shape_key, token_hash, is_invited, is_listed, member)
    SELECT contests.id, numbered.name, numbered.name, randomblob(32), 1, 1, numbered.id FROM contests, numbered
    WHERE contests.name = 'cup'
        OR round IS NOT NULL AND (nth + contests.id * 101) % (SELECT max(nth) FROM numbered) < 101;
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 50)
    INSERT INTO attempts (player, number, secret, nonce, commitment, started, is_bot, ending, ended, score,
        game_id, findings, is_reviewed, played_as, size, sum)
    SELECT players.id, i, randomblob(32), randomblob(16), randomblob(32), 0, 0, 'over',
        unixepoch() * 1000 - abs(random() % 2592000000), abs(random() % 100000) * 4,
        lower(hex(randomblob(16))), '[]', 1, players.name, '4x4', 1000 + abs(random() % 10000) * 2
    FROM n CROSS JOIN players JOIN contests ON contests.id = contest WHERE i <= 5 OR contests.name = 'cup';
    INSERT INTO first_seals SELECT game_id, id FROM attempts ORDER BY game_id;
    UPDATE referee SET rankings_version = 0";

struct Club {
    server: Server,
    tokens: Vec<String>,
    _data: TempDir,
}

fn add_members(referee: &Referee, numbers: std::ops::Range<usize>) -> Vec<String> {
    let people: Vec<_> = numbers.map(|number| (format!("member{number}"), None)).collect();
    referee.add_members(&people).unwrap().into_iter().map(|member| member.token.unwrap()).collect()
}

/// Fills a data folder with a thousand members and a series of 99 rounds for each of its `tenths`. Returns the
/// tokens of enough members to play.
fn fill(data: &Path, tenths: usize) -> Vec<String> {
    let referee = Referee::open(data).unwrap();
    let terms = |name: &str| Terms { members: true, ..Terms::new(name.parse().unwrap()) };
    referee.delete_series("daily".parse().unwrap(), Played::Keep).unwrap();
    for number in 0..tenths {
        let series = Series {
            terms: terms(&format!("series{number}")),
            starts: Moment::from_unix_millis(Moment::now().unix_millis() - 98 * DAY_MILLIS)
                .unwrap(),
            every: "1d".into(),
            zone: "UTC".into(),
            rounds: NonZeroU32::new(99),
            drop: 0,
            points: Vec::new(),
        };
        referee.create_series(&series).unwrap();
    }
    referee.create(&terms("cup")).unwrap();
    let mut tokens = add_members(&referee, 0..1000 * tenths);
    let sql = rusqlite::Connection::open(data.join("referee.sqlite")).unwrap();
    sql.execute_batch(&format!("PRAGMA cache_size = -500000; BEGIN; {GAMES}; COMMIT")).unwrap();
    let count = |table: &str| -> u32 {
        sql.query_one(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    };
    print!(
        "{} members, {} contests, {} games: ",
        count("members"),
        count("contests"),
        count("attempts")
    );
    tokens.extend(add_members(&referee, tokens.len()..PLAYERS));
    tokens.truncate(PLAYERS);
    tokens
}

impl Club {
    fn start(tenths: usize) -> Self {
        let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let (tokens, started) = (fill(data.path(), tenths), Instant::now());
        Referee::open(data.path()).unwrap();
        print!("ranked from scratch in {:.1?}; ", started.elapsed());

        let started = Instant::now();
        let server = Server::referee(data.path());
        server.get("/c/cup");
        println!("the server's first page came {:.0?} after its start", started.elapsed());
        // Ranking from scratch leaves the week's records to the server.
        server.get("/api/leaderboards/4x4?period=week");
        Self { server, tokens, _data: data }
    }

    /// The CPU time of all the server's threads so far. Linux counts it in hundredths of a second.
    fn cpu_time(&self) -> Duration {
        let stat =
            std::fs::read_to_string(format!("/proc/{}/stat", self.server.child.id())).unwrap();
        let ticks = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
        Duration::from_millis(10 * ticks.map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>())
    }

    fn cpu_millis_for(&self, (path, expected): (&str, &str)) -> f64 {
        let (before, started, mut requests) = (self.cpu_time(), Instant::now(), 0);
        while started.elapsed() < REQUESTING {
            let path = path.replace('N', &(1 + requests % 99).to_string());
            assert!(self.server.get(&path).contains(expected), "{path}");
            requests += 1;
        }
        (self.cpu_time() - before).as_secs_f64() * 1e3 / f64::from(requests)
    }
}

pub(crate) fn measure() {
    let clubs = [1, 10].map(Club::start);
    println!(
        "\n{:<48}{:>10}{:>10}{:>8}",
        "ms of the server's CPU for", "a tenth", "whole", "ratio"
    );
    for route in ROUTES {
        let rounds = [(); ROUNDS].map(|()| clubs.each_ref().map(|club| club.cpu_millis_for(route)));
        let [small, large] = [0, 1].map(|club| {
            let mut times = rounds.map(|round| round[club]);
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        println!("{:<48}{small:>10.2}{large:>10.2}{:>8.2}", route.0, large / small);
    }

    let load = Runtime::new().unwrap();
    let mut players = clubs
        .each_ref()
        .map(|club| load.block_on(Players::refereed(&club.server.address, &club.tokens)));
    println!(
        "\n{PLAYERS} members {:>33}   median ms     99th ms    worst ms   lost",
        "moves a second"
    );
    for (pace, span, label) in
        [(Some(PACE), PACED_ROUND, "10 a second each"), (None, PEAK_FOR, "at peak")]
    {
        for _ in 0..ROUNDS {
            for (players, size) in players.iter_mut().zip(["a tenth", "whole"]) {
                report(&format!("{size}, {label}"), &load.block_on(players.play(pace, span)));
            }
        }
    }
    let [small, large] = clubs.each_ref().map(|club| club.server.peak_megabytes());
    println!("\nmost memory, in MB: a tenth {small}, whole {large}");
}
