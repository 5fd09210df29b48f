//! The keys of `options.toml`.

use serde_json::json;

use super::shape::assert_shape;
use crate::pty::Pty;
use crate::sandbox::{BINARY, Sandbox};

/// A file with an unknown key or theme is ignored as a whole, so the name and keys would not apply.
#[test]
fn each_option_is_read() {
    for theme in ["dark", "light", "colour-blind"] {
        let sandbox = Sandbox::new();
        let options = format!(
            "player = 'ada'\ntheme = '{theme}'\nanimation = false\n\
             [keys]\nleft = 'e'\ndown = 'f'\nright = 'g'\nup = 'iz'\n"
        );
        sandbox.write("home/options.toml", options);
        let mut pty = Pty::run(&sandbox.path(""), BINARY, "exec \"$0\" play --seed 42", (80, 24));
        pty.wait_for("Moves 0 ");
        pty.press("efgzq");
        assert!(pty.wait_for_exit().success());
        let verdict = sandbox.run("verify mine --json").exits(0).row();
        assert_shape(&verdict, json!({"player": "ada", "moves": 4, "score": 12}));
    }
}
