//! Measures the time, memory and disk that tables take to build, and compares them with `solve`'s
//! estimates.
//!
//! Arguments name other tables: `cargo bench --bench tables -- 2x4 "L3 512"`.

use std::ops::ControlFlow::Continue;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use replay2048_analysis::tables::{Cache, Formation};

const TABLES: [&str; 7] = ["2x4", "3x3", "44 512", "333 256", "L3 128", "442 128", "L3 256"];

fn main() {
    let names: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match names.as_slice() {
        [] => measure_apart(&TABLES),
        [name] => measure(name),
        names => measure_apart(&names.iter().map(String::as_str).collect::<Vec<_>>()),
    }
}

/// Measures each table in its own process, since a process has only one figure for peak memory.
fn measure_apart(names: &[&str]) {
    for name in names {
        assert!(Command::new(env::current_exe().unwrap()).arg(name).status().unwrap().success());
    }
}

fn measure(name: &str) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let cache = Cache::at(folder.path());
    let Some((pattern, target)) = name.rsplit_once(' ') else {
        let size = name.parse().unwrap();
        let open = || cache.exact(size, |_| Continue(())).unwrap().0.mean();
        let (built, mean) = timed(open);
        let (memory, disk) = (peak_megabytes(), disk_megabytes(&cache));
        let (opened, stored_mean) = timed(open);
        assert_eq!(mean, stored_mean);
        return println!(
            "{name:8} {built:5.1} s, memory {memory:.0} MB, disk {disk:.0} MB; \
             opens in {opened:.2} s; mean {mean:.2}"
        );
    };
    let formation = Formation::new(pattern.parse().unwrap(), target.parse().unwrap()).unwrap();
    let needs = formation.needs();
    let (built, _) = timed(|| cache.solve(formation, |_| Continue(())).unwrap());
    let (memory, disk) = (peak_megabytes(), disk_megabytes(&cache));
    println!(
        "{name:8} {built:5.1} s, memory {memory:.0} MB, disk {disk:.0} MB; {} boards; \
         {:.2}, {:.2} and {:.2} of the estimates",
        needs.boards,
        built / needs.time.as_secs_f64(),
        memory * 1e6 / needs.memory as f64,
        disk * 1e6 / needs.disk as f64,
    );
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

fn disk_megabytes(cache: &Cache) -> f64 {
    cache.entries().unwrap()[0].bytes as f64 / 1e6
}

/// The process's peak memory. It is NaN except on Linux.
fn peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().next()?.parse().ok());
    kibibytes.unwrap_or(f64::NAN) * 1024.0 / 1e6
}
