//! The words by which a roster's headings, titles and totals are recognised.

use replay2048_contest::names::{has_email_address, search_key};

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Name,
    FirstName,
    LastName,
    Address,
    /// A column that is known not to hold names.
    Other,
}

/// The known headings, spelled as [`key`] returns them. Common given names, such as Nick and Ad,
/// are left out.
const HEADINGS: [(Heading, &str); 5] = [
    (
        Heading::Name,
        "name names fullname yourname displayname nickname username player players playername \
         student students studentname pupil pupils pupilname participant participants \
         participantname member members membername entrant entrants attendee attendees \
         spieler teilnehmer schuler nom nomcomplet joueur eleve nombre nombrecompleto jugador \
         alumno nome nomecompleto naam namn navn nimi imieinazwisko adsoyad hovaten hoten \
         имя фио игрок участник 姓名 名字 名前 氏名 이름 성명 الاسم नाम",
    ),
    (
        Heading::FirstName,
        "first firstname givenname forename vorname prenom voornaam fornamn fornavn imie",
    ),
    (
        Heading::LastName,
        "last lastname surname familyname nachname familienname nomdefamille apellido apellidos \
         cognome sobrenome achternaam efternamn nazwisko фамилия",
    ),
    (
        Heading::Address,
        "email emails mail emailaddress emailadresse adresseemail courriel correo \
         correoelectronico почта 邮箱 电子邮件 メール メールアドレス 이메일",
    ),
    (
        Heading::Other,
        "id studentid number class grade year group school club phone notes note comments \
         score rank timestamp date klasse classe clase класс 班级",
    ),
];

/// The headings of a column of teams.
const TEAMS: &str = "team teams teamname squad mannschaft equipe equipo squadra lag druzyna takim \
    команда 队伍 战队 團隊 团队 チーム 팀";

/// Headings that are also found in a player's own row, as in `Ada,student`.
const ROLES: &str = "player student pupil participant member entrant attendee first last spieler \
    teilnehmer schuler joueur eleve jugador alumno игрок участник";
/// Headings that are also given names.
const GIVEN_NAMES: &str = "nimi";

const TITLE_WORDS: &str = "roster list register club class contest cup tournament competition \
    league participants players students members entrants signups report export exported generated";
const TOTAL_WORDS: &str = "total totals grandtotal subtotal summe gesamt итого 合计 合計";

/// The placeholder for a workbook's date cell, which cannot be a name.
pub(super) const DATE: &str = "#DATE!";

/// Normalizes a heading, so that `E-mail:` and `email` are equal. A remark, as in `Name
/// (required)`, is dropped.
pub(super) fn key(text: &str) -> String {
    let text = text.split('(').next().unwrap_or_default();
    search_key(text).chars().filter(|symbol| !symbol.is_ascii_punctuation()).collect()
}

fn is_among(words: &str, key: &str) -> bool {
    words.split(' ').any(|word| word == key)
}

pub(super) fn heading(cell: &str) -> Option<Heading> {
    if has_email_address(cell) {
        return None;
    }
    let key = key(cell);
    let known = HEADINGS.iter().find(|(_, words)| is_among(words, &key));
    known.map(|&(heading, _)| heading).or(is_team(cell).then_some(Heading::Other))
}

pub(super) fn is_team(cell: &str) -> bool {
    is_among(TEAMS, &key(cell))
}

pub(super) fn is_role(cell: &str) -> bool {
    is_among(ROLES, &key(cell))
}

pub(super) fn is_given_name(cell: &str) -> bool {
    is_among(GIVEN_NAMES, &key(cell))
}

/// Whether the text contains a year, as `Spring 2027` and `2026/27` do.
pub(super) fn has_year(text: &str) -> bool {
    let is_year = |word: &str| word.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
    !has_email_address(text) && text.split(|symbol: char| !symbol.is_alphanumeric()).any(is_year)
}

/// Whether text that stands alone on its line reads more like a title than a name.
pub(super) fn is_title(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let has_title_word = || words.iter().any(|word| is_among(TITLE_WORDS, &key(word)));
    let are_headings = || words.iter().all(|word| heading(word).is_some());
    let is_remark = text.starts_with("# ") || text.ends_with(':') || text.contains(": ");
    !has_email_address(text)
        && (is_remark || words.len() > 1 && (has_title_word() || are_headings()))
}

/// Whether the text labels a row of totals, as `Total` and `Total: 12` do.
pub(super) fn is_total(text: &str) -> bool {
    is_among(TOTAL_WORDS, &key(text.split(':').next().unwrap_or_default()))
}

/// Whether the text is what a spreadsheet shows for a formula that failed.
pub(super) fn is_formula_error(text: &str) -> bool {
    let code = text.strip_prefix('#').and_then(|code| code.strip_suffix(['!', '?']));
    text == "#N/A" || code.is_some_and(|code| code == code.to_uppercase())
}

/// Whether the text has letters, and is not an address, a date or a boolean.
pub(super) fn could_be_name(text: &str) -> bool {
    let is_only_address = has_email_address(text) && !text.contains([' ', '<']);
    text.contains(char::is_alphabetic)
        && !is_only_address
        && ![DATE, "TRUE", "FALSE"].contains(&text)
}
