//! The player's options, and the TOML file that keeps them.

mod keys;

use std::path::Path;
use std::{fs, io};

use replay2048_core::Direction;
use replay2048_media::palette::Palette;
use replay2048_record::{Library, Overwrite, create_private_folder, limits, text, write_file};
use serde::Deserialize;
use toml_edit::{Document, DocumentMut, Item, Value};

pub use self::keys::MoveKeys;
use crate::paths;

/// The colours of the screens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    /// Light text on a dark background.
    #[default]
    Dark,
    /// Dark text on a light background.
    Light,
    /// Like [`Theme::Dark`], but nothing depends on telling red from green.
    #[serde(alias = "color-blind")]
    ColourBlind,
}

impl Theme {
    /// Every theme.
    pub const ALL: [Self; 3] = [Self::Dark, Self::Light, Self::ColourBlind];

    /// The theme's name in the options file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dark => "dark",
            Self::Light => "light",
            Self::ColourBlind => "colour-blind",
        }
    }

    /// The theme's colours.
    pub fn palette(self) -> &'static Palette {
        match self {
            Self::Dark => &Palette::DARK,
            Self::Light => &Palette::LIGHT,
            Self::ColourBlind => &Palette::COLOUR_BLIND,
        }
    }
}

/// What the player has chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The name that goes into replays. It may be empty.
    pub player: String,
    /// The colours.
    pub theme: Theme,
    /// Whether tiles slide.
    pub animation: bool,
    /// The letters that move the tiles.
    pub keys: MoveKeys,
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
    /// Reads the options, or returns the defaults if there is no file. An error is a message that
    /// names the file and the line.
    pub fn load(library: &Library) -> Result<Self, String> {
        let path = paths::options(library);
        let name = path.file_name().unwrap_or_default().display();
        let toml = read(&path).map_err(|error| format!("{name}: {error}"))?;
        Self::parse(&toml).map_err(|(offset, cause)| {
            let (line, _) = text::position(&toml, offset);
            format!("{name}, line {line}: {cause}")
        })
    }

    /// An error gives the byte offset of the mistake, and its cause.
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
        // A direction that the file leaves out keeps those of its default letters that are still
        // free.
        let default_letters = |direction: Direction| {
            MoveKeys::default().letters(direction).replace(|key| taken.contains(key), "")
        };
        let letters = Direction::ALL.map(|direction| {
            given[direction as usize].clone().unwrap_or_else(|| default_letters(direction))
        });
        let keys = MoveKeys::new(letters).map_err(|(direction, cause)| {
            (offset_of(&["keys", &direction.to_string()]).unwrap_or(0), cause)
        })?;
        Ok(Self {
            player: file.player,
            theme: file.theme,
            animation: file.animation.unwrap_or(true),
            keys,
        })
    }

    /// Writes the options into the file, and keeps its comments. A file with a mistake is left
    /// unchanged, and the mistake is returned.
    pub fn save(&self, library: &Library) -> Result<(), String> {
        Self::load(library)?;
        let path = paths::options(library);
        self.rewrite(&path).map_err(|error| format!("{}: {error}", path.display()))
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

/// Replaces a value, and keeps the comments and spaces around it.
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

    fn library_with(toml: &str) -> (tempfile::TempDir, Library) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("options.toml");
        fs::write(&path, toml).unwrap();
        let library = Library::at(folder.path());
        (folder, library)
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
            let (_folder, library) = library_with(toml);
            let error = Options::default().save(&library).unwrap_err();
            assert!(error.starts_with(&format!("options.toml, {expected}")), "{error}");
            assert_eq!(fs::read_to_string(paths::options(&library)).unwrap(), toml);
        }
    }

    #[test]
    fn a_file_in_another_encoding_is_neither_garbled_nor_overwritten() {
        let (_folder, library) = library_with("");
        let windows_1251 = b"theme = \"dark\"\nplayer = \"\xc8\xe2\xe0\xed\"\n";
        fs::write(paths::options(&library), windows_1251).unwrap();
        let error = Options::default().save(&library).unwrap_err();
        assert!(error.starts_with("options.toml: line 2 is not UTF-8 text; save"), "{error}");
        assert_eq!(fs::read(paths::options(&library)).unwrap(), windows_1251);
    }

    #[test]
    fn saving_keeps_comments() {
        let (_folder, library) = library_with(
            "\u{feff}# mine\r\ntheme = \"light\" # by day\r\n[keys]\r\nleft = \"j\"\r\n",
        );
        let mut options = Options::load(&library).unwrap();
        assert_eq!((options.theme, options.keys.letters(Direction::Down)), (Theme::Light, "s"));
        (options.theme, options.player) = (Theme::ColourBlind, "a \"b\"".into());
        options.save(&library).unwrap();
        assert_eq!(Options::load(&library).unwrap(), options);
        assert!(
            fs::read_to_string(paths::options(&library))
                .unwrap()
                .starts_with("# mine\ntheme = \"colour-blind\" # by day\n")
        );
    }
}
