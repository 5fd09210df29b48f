//! The player's options, and the TOML file that keeps them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use replay2048_core::Direction;
use replay2048_media::palette::Palette;
use replay2048_record::{Library, Overwrite, create_private_folder, limits, text, write_file};
use serde::Deserialize;
use toml_edit::{Document, DocumentMut, Item, Value};

use crate::keys::MoveKeys;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Theme {
    #[default]
    Dark,
    Light,
    #[serde(alias = "color-blind")]
    ColourBlind,
}

impl Theme {
    pub(crate) const ALL: [Self; 3] = [Self::Dark, Self::Light, Self::ColourBlind];

    pub(crate) fn name(self) -> &'static str {
        ["dark", "light", "colour-blind"][self as usize]
    }

    pub(crate) fn palette(self) -> &'static Palette {
        [&Palette::DARK, &Palette::LIGHT, &Palette::COLOUR_BLIND][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Options {
    pub(crate) player: String,
    pub(crate) theme: Theme,
    pub(crate) animation: bool,
    pub(crate) keys: MoveKeys,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            player: String::new(),
            theme: Theme::default(),
            animation: true,
            keys: MoveKeys::default(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OptionsFile {
    player: String,
    theme: Theme,
    animation: Option<bool>,
    keys: KeysTable,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct KeysTable {
    up: Option<String>,
    right: Option<String>,
    down: Option<String>,
    left: Option<String>,
}

impl Options {
    pub(crate) fn path(library: &Library) -> PathBuf {
        library.root().join("options.toml")
    }

    /// The defaults if there is no file. An error is a sentence that names the file and line.
    pub(crate) fn load(path: &Path) -> Result<Self, String> {
        let name = path.file_name().unwrap_or_default().display();
        let toml = read(path).map_err(|error| format!("{name}: {error}"))?;
        Self::parse(&toml).map_err(|(offset, cause)| {
            let (line, _) = text::position(&toml, offset);
            format!("{name}, line {line}: {cause}")
        })
    }

    fn parse(toml: &str) -> Result<Self, (usize, String)> {
        let file: OptionsFile = toml_edit::de::from_str(toml).map_err(|error| {
            (error.span().map_or(0, |span| span.start), error.message().to_owned())
        })?;
        let offset_of = |keys: &[&str]| {
            let document = Document::parse(toml).ok()?;
            Some(keys.iter().try_fold(document.as_item(), |item, key| item.get(key))?.span()?.start)
        };
        limits::check_player(&file.player)
            .map_err(|limit| (offset_of(&["player"]).unwrap_or(0), limit.to_string()))?;

        let KeysTable { up, right, down, left } = file.keys;
        let given = [up, right, down, left];
        let taken: String = given.iter().flatten().map(|keys| keys.to_lowercase()).collect();
        // A direction that is left out keeps whichever of its usual letters are still free.
        let usual = |way: Direction| {
            MoveKeys::default().letters(way).replace(|key| taken.contains(key), "")
        };
        let letters =
            Direction::ALL.map(|way| given[way as usize].clone().unwrap_or_else(|| usual(way)));
        let keys = MoveKeys::new(letters)
            .map_err(|(way, cause)| (offset_of(&["keys", &way.to_string()]).unwrap_or(0), cause))?;
        Ok(Self {
            player: file.player,
            theme: file.theme,
            animation: file.animation.unwrap_or(true),
            keys,
        })
    }

    /// Changes the values in the file and keeps its comments. A file with a mistake is left alone.
    pub(crate) fn save(&self, path: &Path) -> Result<(), String> {
        Self::load(path)?;
        self.rewrite(path).map_err(|error| format!("{}: {error}", path.display()))
    }

    fn rewrite(&self, path: &Path) -> io::Result<()> {
        let mut document: DocumentMut = read(path)?.parse().map_err(io::Error::other)?;
        set(&mut document["player"], self.player.as_str());
        set(&mut document["theme"], self.theme.name());
        set(&mut document["animation"], self.animation);
        let keys = document.entry("keys").or_insert_with(toml_edit::table);
        for direction in Direction::ALL {
            set(&mut keys[direction.to_string()], self.keys.letters(direction));
        }
        path.parent().map(create_private_folder).transpose()?;
        write_file(path, document.to_string().as_bytes(), Overwrite::Replace)
    }
}

fn read(path: &Path) -> io::Result<String> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        bytes => Ok(text::decode(&bytes?).map_err(io::Error::other)?.into_owned()),
    }
}

fn set(item: &mut Item, value: impl Into<Value>) {
    let mut value = value.into();
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_with(toml: &str) -> (tempfile::TempDir, std::path::PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("options.toml");
        fs::write(&path, toml).unwrap();
        (folder, path)
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_never_overwritten() {
        for (toml, expected) in [
            ("\ntheme = \"pink\"", "line 2: unknown variant `pink`"),
            ("player = \"a\"\n\nanimaton = true", "line 3: unknown field `animaton`"),
            ("player = ada", "line 1: "),
            ("[keys]\nup = \"i\"\nleft = \"I\"", "line 3: 'i' cannot move both up and left"),
            ("[keys]\ndown = \"q\"", "line 2: 'q' is a command"),
            (&format!("\nplayer = \"{}\"", "x".repeat(65)), "line 2: the player's name is past"),
        ] {
            let (_folder, path) = file_with(toml);
            let error = Options::default().save(&path).unwrap_err();
            assert!(error.starts_with(&format!("options.toml, {expected}")), "{error}");
            assert_eq!(fs::read_to_string(path).unwrap(), toml);
        }
    }

    #[test]
    fn a_file_in_another_encoding_is_neither_garbled_nor_overwritten() {
        let (_folder, path) = file_with("");
        let windows_1251 = b"theme = \"dark\"\nplayer = \"\xc8\xe2\xe0\xed\"\n";
        fs::write(&path, windows_1251).unwrap();
        let error = Options::default().save(&path).unwrap_err();
        assert!(error.starts_with("options.toml: line 2 is not UTF-8 text; save"), "{error}");
        assert_eq!(fs::read(path).unwrap(), windows_1251);
    }

    #[test]
    fn saving_keeps_comments() {
        let (_folder, path) =
            file_with("\u{feff}# mine\r\ntheme = \"light\" # by day\r\n[keys]\r\nleft = \"j\"\r\n");
        let mut options = Options::load(&path).unwrap();
        assert_eq!((options.theme, options.keys.letters(Direction::Down)), (Theme::Light, "s"));
        (options.theme, options.player) = (Theme::ColourBlind, "a \"b\"".into());
        options.save(&path).unwrap();
        assert_eq!(Options::load(&path).unwrap(), options);
        assert!(
            fs::read_to_string(path)
                .unwrap()
                .starts_with("# mine\ntheme = \"colour-blind\" # by day\n")
        );
    }
}
