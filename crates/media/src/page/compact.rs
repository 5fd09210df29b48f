//! Making scripts and styles smaller, without renaming anything.

/// Drops the indentation of a script or a style sheet, and each comment that starts a line.
/// Those are about a third of its size. So no string in a script may span lines.
pub fn compacted(source: &str) -> String {
    let (mut kept, mut rest) = (String::new(), source.trim_start());
    while !rest.is_empty() {
        let (part, after) =
            rest.split_once(if rest.starts_with("/*") { "*/" } else { "\n" }).unwrap_or((rest, ""));
        if !part.starts_with("/*") && !part.starts_with("//") {
            kept.extend([part.trim_end(), "\n"]);
        }
        rest = after.trim_start();
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_that_start_a_line_are_dropped() {
        let source = "// a\n\n/**\n * b\n */\nf(/** c */ x, \"//\"); // d\r\n  /** e */ (y).z();";
        assert_eq!(compacted(source), "f(/** c */ x, \"//\"); // d\n(y).z();\n");
    }
}
