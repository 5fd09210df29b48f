//! Tests of reading rosters.

use std::io::{Cursor, Write};

use super::*;

fn choosing(columns: &[&str]) -> Choice {
    Choice { columns: columns.iter().map(|&column| column.into()).collect(), ..Choice::default() }
}

/// Reads a roster, and returns its names joined by `/`, or the error.
fn names(file: impl AsRef<[u8]>, choice: &Choice) -> String {
    match read(file.as_ref(), choice) {
        Ok(roster) => roster.names.join("/"),
        Err(error) => format!("refused: {error}"),
    }
}

#[test]
fn a_roster_gives_the_same_names_however_it_was_saved() {
    for file in [
        "Ada\nZoë Li",
        "\u{feff}Ada\r\n\r\n Zoe\u{308}\u{a0} Li \r\n\x1a",
        "Ada\rZoë Li\r",
        "Name\nAda\nZoë Li\n",
        "Players:\nAda\nZoë Li\n",
        "Ada,\nZoë Li,\n",
        "Name;\nAda;\nZoë Li;\n",
        "Name,Email\nAda,ada@example.org\nZoë Li,\n",
        "\"Name\",\"Email\"\n\"Ada\",\"ada@example.org\"\n\"Zoë Li\",\"\"\n",
        "\u{feff}Name;E-Mail\r\nAda;ada@example.org\r\n;\r\nZoë Li;z@example.org\r\n",
        "sep=;\nClass;Student name\n7, B;Ada\n7, C;Zoë Li\n",
        "Players\n\nName\nAda\nZoë Li\n",
        "Students,\nName,Class\nAda,7B\nZoë Li,7C\n",
        "Students\nName, Class\nAda, 7B\nZoë Li, 7C\n",
        "```\n| Name | Age |\n|---|---|\n| Ada | 12 |\n| Zoë Li | 13 |\n```\n",
        "Name | Class\nAda | 7B\nZoë Li | 7C\n",
        "Ada\tada@example.org\nZoë Li\tz@example.org\n",
        "1,ada@example.org,Ada\n2,z@example.org,Zoë Li\n",
        "Ada <ada@example.org>\nZoë Li   z@example.org\n",
        "Spring 2027\n\nName\nAda\nZoë Li\n",
        "Chess club\nName\nAda\nZoë Li\nTotal: 2\n",
        "Spring; 2027,,\nTeacher:,t@example.org,\n,,\n,Name,Class\n,Ada,7B\n,Zoë Li,7C\n,Total,2\n",
        "No,Name,Paid\n1,Ada,TRUE\n2,Zoë Li,TRUE\n3,,FALSE\n",
        "Name,Notes\nAda,\"late;\nvery late\"\nName,Notes\nZoë Li,a;b;c\n",
        "Last name,First name,Email\n,Ada,ada@example.org\nLi,Zoë,z@example.org\n",
        "First,Last,Full name\nA,L,Ada\nZ,L,Zoë Li\n",
        "Timestamp,Username,What are you called?\n1,ada@example.org,Ada\n2,z@example.org,Zoë Li\n",
        "Parent name,Name (required)\nAnne,Ada\nWei,Zoë Li\n",
        "Student,Age\nAda,12\nZoë Li,13\n",
        "Name,Role\nAda,Player\nZoë Li,Player\n",
        "Nimi,Sähköposti\nAda,ada@example.org\nZoë Li,z@example.org\n",
        "班级,姓名\n七,Ada\n八,Zoë Li\n",
        "Name,Email\nAda,ada@example.org\nZoë Li,z@example.org\nAda,ADA@example.org\n",
    ] {
        assert_eq!(names(file, &Choice::default()), "Ada/Zoë Li", "{file:?}");
    }
}

#[test]
fn a_name_keeps_its_commas_quotes_and_digits() {
    for (file, expected) in [
        ("ada\n\n\"Bo, Jr\"\n", "ada/Bo, Jr"),
        ("Name\nLovelace, Ada\nChess Club\n", "Lovelace, Ada/Chess Club"),
        ("Lovelace, Ada;ada@example.org\nLi, Zoë;z@example.org\n", "Lovelace, Ada/Li, Zoë"),
        ("\"Ace\" Adams\n\"Bo \"\"B\"\" Li\"\n", "\"Ace\" Adams/Bo \"B\" Li"),
        ("007\n12\n", "007/12"),
        ("2001\n2002\n", "2001/2002"),
        ("Name\nNimi\nAda\n", "Nimi/Ada"),
        ("Ada\nNimi\n", "Ada/Nimi"),
        ("Player 1\nPlayer 2\nNick\n", "Player 1/Player 2/Nick"),
        ("\"rank\",\"player\"\n1,\"'=Bo\"\n", "=Bo"),
    ] {
        assert_eq!(names(file, &Choice::default()), expected);
    }
}

#[test]
fn an_ambiguous_roster_is_refused_with_the_cause() {
    for (file, words) in [
        ("Alex Kim\n\nAlex  Kim\n", "lines 1 and 3 both have the name Alex Kim"),
        ("Name,Email\nAl,a@example.org\nAl,b@example.org\n", "lines 2 and 3"),
        ("Name,Nickname\nAda,Countess\n", r#"column 1 ("Name"), column 2 ("Nickname")"#),
        ("Name;Vorname\nLi;Zoë\n", "give it twice"),
        ("Lovelace, Ada\nLi, Zoë\n", "add a first line that says Name"),
        ("Vārds,E-pasts\nAda,ada@example.org\n", "line 1, \"Vārds\", could be"),
        ("Spring 2027\n\nAda\nBo\n", "line 1, \"Spring 2027\", could be"),
        ("Spring 2027\nAda\nBo\n", "line 1, \"Spring 2027\", could be"),
        ("Team\nAda\nBo\n", "line 1, \"Team\", could be"),
        ("Nimi\nAda\nBo\n", "line 1, \"Nimi\", could be"),
        ("Nimi,7B\nAda,7C\n", "line 1 could be a player or the headings"),
        ("Ada,Player\nBo,Captain\nCy,Player\n", "line 1 could be a player or the headings"),
        ("Ada,Player,Club\nBo,Player,School\n", "line 1 could be a player or the headings"),
        ("Ada,student\nBo,teacher\n", "line 1 could be a player or the headings"),
        ("Ada,12,student\nBo,40,teacher\n", "line 1 could be a player or the headings"),
        ("Chess club\nAda\nBo\n", "line 1, \"Chess club\", could be"),
        ("Name   Email\nAda   ada@example.org\n", "line 1"),
        ("Name,Age\nAda,12\nClass 7C,\nBo,13\n", "line 3, \"Class 7C\", could be"),
        ("Name,Age\nAda,12\n\nMs Jones,\n", "line 4, \"Ms Jones\", could be"),
        ("Ada\nName\nZoë\n", "above the headings on line 2"),
        ("Ada,ada@example.org\nName,Email\nZoë,z@example.org\n", "above the headings"),
        ("Name,Class\nLovelace, Ada,7B\n", "line 2 has more cells"),
        ("Name,Notes\nAda,\"late\nBo,\n", "line 2 opens a quote"),
        ("Name,Email\nAda,\n,bo@example.org\n", "line 3 has no name"),
        ("Name,Class\n\"Ada\nBo\",7B\n", "line 2 has \"Ada\\nBo\""),
        ("Name\n#N/A\n", "line 2 has \"#N/A\""),
        ("Name,Email\n,\n", "has no names"),
        ("", "has no names"),
    ] {
        let refusal = names(file, &Choice::default());
        assert!(refusal.starts_with("refused") && refusal.contains(words), "{file:?}: {refusal}");
    }
    assert!(names(b"\xcd\xf5\xd0\xa1\r\n", &Choice::default()).contains("encoding UTF-8"));
}

#[test]
fn an_address_never_becomes_a_name() {
    for (file, columns) in [
        ("ada@example.org\nbo@example.org\n", &[][..]),
        ("Email,Class\nada@example.org,7B\n", &[]),
        ("Name\nAda\nbo@example.org\n", &[]),
        ("Name\nAda\nbo li@example.org\n", &[]),
        ("Name\n\"ada@example.org, Ada\"\n", &[]),
        ("Name,Email\nAda,ada@example.org\n", &["Email"]),
        ("Ada,ada@example.org\n", &["1", "2"]),
    ] {
        let refusal = names(file, &choosing(columns));
        assert!(
            refusal.starts_with("refused") && refusal.contains("e-mail"),
            "{file:?}: {refusal}"
        );
    }
}

#[test]
fn a_column_is_chosen_by_its_heading_or_its_number() {
    for (file, columns, expected) in [
        ("Name,Nickname\nAda,Countess\n", &["nickname"][..], "Countess"),
        ("Name,Nickname\nAda,Countess\n", &["1"], "Ada"),
        ("Student,House\nAda,Red\n", &["Student"], "Ada"),
        ("Nimi\nAda\n", &["Nimi"], "Ada"),
        ("Name;Vorname\nLi;Zoë\n", &["Vorname", "Name"], "Zoë Li"),
        ("Lovelace, Ada\nLi, Zoë\n", &["2", "1"], "Ada Lovelace/Zoë Li"),
        ("7B\nVārds,E-pasts\nAda,ada@example.org\n", &["vards"], "Ada"),
        ("Name\nAda\n", &["Nick"], r#"refused: has no column "Nick", only column 1 ("Name")"#),
        ("Name\nAda\n", &["0"], r#"refused: has no column "0", only column 1 ("Name")"#),
    ] {
        assert_eq!(names(file, &choosing(columns)), expected, "{file:?}");
    }
}

/// Builds an `.xlsx` file. Each sheet has a name, a visibility state, and the XML of its rows.
fn workbook(sheets: &[(&str, &str, &str)]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{TYPES}/{kind}" Target="{target}"/>"#)
    };
    let (mut listed, mut links) = (String::new(), String::new());
    for (id, (name, state, rows)) in (1..).zip(sheets) {
        listed += &format!(r#"<sheet name="{name}" state="{state}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(&format!("r{id}"), "worksheet", &format!("worksheets/{id}.xml"));
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        add(&format!("xl/worksheets/{id}.xml"), sheet);
    }
    let root = link("r1", "officeDocument", "xl/workbook.xml");
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{TYPES}"><sheets>{listed}</sheets></workbook>"#),
    );
    zip.finish().unwrap().into_inner()
}

fn cells(cells: &[(&str, &str)]) -> String {
    let cell = |(at, text): &(&str, &str)| match text.parse::<f64>() {
        Ok(number) => format!(r#"<c r="{at}"><v>{number}</v></c>"#),
        Err(_) => format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    format!("<row>{}</row>", cells.iter().map(cell).collect::<String>())
}

#[test]
fn a_workbook_gives_the_names_on_its_one_sheet_or_the_chosen_one() {
    let roster = cells(&[
        ("A1", "Spring 2027"),
        ("B3", "E-mail"),
        ("C3", "Name"),
        ("B4", "ada@example.org"),
        ("C4", "Ada"),
        ("B6", "z@example.org"),
        ("C6", "2048"),
        ("XFD1048576", "0"),
    ]);
    let other = cells(&[("A1", "Bo")]);
    let with = |state| {
        workbook(&[("Empty", "visible", ""), ("7B", "visible", &roster), ("7C", state, &other)])
    };
    assert_eq!(names(with("hidden"), &Choice::default()), "Ada/2048");
    let both = with("visible");
    assert_eq!(
        names(&both, &Choice::default()),
        r#"refused: has the sheets ["7B", "7C"]; choose one with --sheet"#
    );
    assert_eq!(names(&both, &Choice { sheet: Some("7c".into()), ..Choice::default() }), "Bo");
}

#[test]
fn a_damaged_workbook_is_refused() {
    let whole = workbook(&[("7B", "visible", &cells(&[("A1", "Ada")]))]);
    assert!(names(&whole[..whole.len() / 2], &Choice::default()).contains("save it again"));
    for rows in
        [r#"<row><c r="A1" t="s"><v>7</v></c></row>"#, r#"<row><c r="ZZZZZZZZ99999999999"/>"#]
    {
        let refusal = names(workbook(&[("7B", "visible", rows)]), &Choice::default());
        assert!(refusal.starts_with("refused"), "{refusal}");
    }
}

#[test]
fn teams_come_from_the_column_with_that_heading_or_the_one_that_is_chosen() {
    let teams =
        |file: &str, teams| match read(file.as_bytes(), &Choice { teams, ..Choice::default() }) {
            Ok(roster) => roster
                .names
                .iter()
                .map(|name| roster.teams.get(name).map_or("none", |team| team))
                .collect::<Vec<_>>()
                .join("/"),
            Err(error) => format!("refused: {error}"),
        };
    assert_eq!(
        teams("Team,Name\n Red  Fox ,Ada\nn/a,Bo\n,Cy", Teams::ByHeading),
        "Red Fox/none/none"
    );
    assert_eq!(teams("姓名\t战队\n张伟\t红队", Teams::ByHeading), "红队");
    assert_eq!(teams("Name,Team\nAda,Red", Teams::Ignored), "none");
    assert_eq!(teams("Name,Class\nAda,7B", Teams::Column("class".into())), "7B");
    assert!(teams("Name,Team,Squad\nAda,Red,A", Teams::ByHeading).contains("--team-column"));
    assert!(teams("Name,Team\nAda,#N/A", Teams::ByHeading).contains("line 2"));
}
