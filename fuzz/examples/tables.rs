//! Fuzzes formations' patterns, and tables in which one block has been replaced.
//!
//! A changed block must be detected. Even with its checksums repaired, it must cause no panic, and
//! give no answer for an illegal move.

#![no_main]

use std::fs;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use replay2048_analysis::tables::{Cache, Entry, Formation, Pattern};
use replay2048_core::{Board, Direction, Size};
use replay2048_fuzz::{add_seed, assert_text_round_trips, case, put, scratch};

/// A small table, taken apart.
struct Table {
    entry: Entry,
    header: Vec<u8>,
    blocks: Vec<Vec<u8>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let cache = Cache::at(scratch());
    if case() == "exact-table" {
        cache.exact(two_by_two(), keep_going).unwrap();
    } else {
        let formation = Formation::new("xxxx/xxxx/xx../xx..".parse().unwrap(), 16).unwrap();
        cache.solve(formation, keep_going).unwrap();
    }
    let entry = cache.entries().unwrap().remove(0);
    let file = fs::read(&entry.file).unwrap();
    let (header, rest) = file.split_at(file.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    // The index is at the end, so the blocks are peeled off from there until none is left.
    let (mut rest, mut lengths) = (&rest[..rest.len() - 4], Vec::new());
    while lengths.iter().sum::<usize>() < rest.len() {
        let (before, indexed) = rest.split_last_chunk::<8>().unwrap();
        lengths.insert(0, u32::from_le_bytes(*indexed.first_chunk().unwrap()) as usize);
        rest = before;
    }
    let blocks = lengths.iter().map(|&length| rest.split_off(..length).unwrap().to_vec());
    Table { entry, header: header.to_vec(), blocks: blocks.collect() }
});

fn two_by_two() -> Size {
    Size::new(2, 2).unwrap()
}

fn keep_going(_: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Writes a table that holds `blocks`, but has the index and checksums of `indexed`.
fn store(blocks: &[Vec<u8>], indexed: &[Vec<u8>]) {
    let numbers = indexed.iter().flat_map(|block| [block.len() as u32, crc32fast::hash(block)]);
    let index: Vec<u8> = numbers.flat_map(u32::to_le_bytes).collect();
    let checksum = crc32fast::hash(&[&TABLE.header[..], &index].concat()).to_le_bytes();
    put(&TABLE.entry.file, &[&TABLE.header[..], &blocks.concat(), &index, &checksum].concat());
}

/// Asks about every board with tiles up to 8 in the four cells that are free.
fn look_up(board: impl Fn([u64; 4]) -> Board, ask: impl Fn(&Board) -> Option<[Option<f32>; 4]>) {
    for number in 0..256 {
        let board = board([0, 2, 4, 6].map(|shift| [0, 2, 4, 8][number >> shift & 3]));
        for (direction, answer) in Direction::ALL.into_iter().zip(ask(&board).unwrap_or_default()) {
            assert!(answer.is_none() || board.slide(direction).is_some());
        }
    }
}

/// The first byte picks the block that the rest replaces.
fn check_table(bytes: &[u8]) {
    let Some((&number, block)) = bytes.split_first() else { return };
    let mut blocks = TABLE.blocks.clone();
    blocks[usize::from(number) % TABLE.blocks.len()] = block.to_vec();
    store(&blocks, &TABLE.blocks);
    assert_eq!(TABLE.entry.check().is_ok(), blocks == TABLE.blocks);

    store(&blocks, &blocks);
    let cache = Cache::at(scratch());
    if let Some(table) = cache.formations().first() {
        let board = |[a, b, c, d]: [u64; 4]| {
            let tiles = [64, 128, 64, 128, 128, 64, 128, 64, 64, 128, a, b, 128, 64, c, d];
            Board::from_tiles(
                Size::default(),
                &tiles.map(|tile| if tile < 64 { tile } else { tile * 64 }),
            )
        };
        look_up(|free| board(free).unwrap(), |board| table.chances(board));
    } else {
        let (table, _) = cache.exact(two_by_two(), keep_going).unwrap();
        look_up(
            |all| Board::from_tiles(two_by_two(), &all).unwrap(),
            |board| table.move_values(board),
        );
    }
}

fn add_seeds() {
    if case() != "pattern" {
        let (number, block) =
            TABLE.blocks.iter().enumerate().max_by_key(|(_, block)| block.len()).unwrap();
        add_seed(&[&[number as u8], &block[..]].concat());
    }
}

libfuzzer_sys::fuzz_target!(init: add_seeds(), |bytes: &[u8]| {
    match case() {
        "pattern" => assert_text_round_trips::<Pattern>(&String::from_utf8_lossy(bytes)),
        _ => check_table(bytes),
    }
});
