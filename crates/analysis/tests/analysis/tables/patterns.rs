//! Parsing and printing the patterns of formations.

use replay2048_analysis::tables::{ParsePatternError, Pattern};

#[test]
fn a_pattern_may_be_written_in_many_ways() {
    for text in [
        " l3\n",
        "xxx./xxx./..../....",
        "XXX.XXX.........",
        "###_ ###_ ____ ____",
        "xxx., xxx., ...., ....",
        "x x x . / x x x . / . . . . / . . . .",
        "x x x .\r\nx x x .\r\n\r\n.\t.\t.\t.\r\n.\u{a0}. . .\r\n",
        "xxx./xxx./…./….",
        "..../..xx/..xx/..xx",
    ] {
        assert_eq!(text.parse().map(Pattern::name), Ok(Some("L3")), "{text:?}");
    }
}

#[test]
fn an_invalid_pattern_gives_an_error_that_names_the_cause() {
    for (text, error) in [
        ("L4", ParsePatternError::Symbol('L')),
        ("", ParsePatternError::Cells(0)),
        ("xxx./xxx./....", ParsePatternError::Cells(12)),
        ("xxx/xxx../..../....", ParsePatternError::Rows),
        ("xxx xxx.. .... ....", ParsePatternError::Rows),
        ("xxxx/xxxx/xxxx/xxx.", ParsePatternError::Full),
    ] {
        assert_eq!(text.parse::<Pattern>(), Err(error), "{text:?}");
    }
}

#[test]
fn each_named_pattern_reads_back_from_its_name_and_its_rows() {
    let free: Vec<_> = Pattern::named().map(Pattern::free_cells).collect();
    assert_eq!(free, [8, 9, 9, 10, 10, 12, 12]);
    for pattern in Pattern::named() {
        assert_eq!(pattern.name().unwrap().parse(), Ok(pattern));
        assert_eq!(pattern.to_string().parse(), Ok(pattern));
    }
}
