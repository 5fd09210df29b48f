//! Joins ES modules into one classic script, each in a scope of its own.
//!
//! It handles only the syntax that `web` uses, at the start of a line: `import { a, b } from
//! "./c.js";`, and `export` before a `const`, `function` or `class`. Any other import or export is
//! left unchanged, which makes a test in `assets` fail.

/// Links modules, each given as its path and its text. Each must come after those that it imports,
/// and no two may have the same file name.
pub(super) fn link<'a>(modules: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let scopes: String = modules.into_iter().map(|(path, text)| scope(path, text)).collect();
    format!("(() => {{\n\"use strict\";\nconst modules = {{}};\n{scopes}}})();\n")
}

fn scope(path: &str, text: &str) -> String {
    let (mut body, mut exports) = (String::new(), Vec::new());
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        if line.starts_with("import {") {
            let mut statement = line.to_owned();
            while !statement.ends_with(';')
                && let Some(more) = lines.next()
            {
                statement += more;
            }
            body += &import(&statement).unwrap_or(statement);
        } else if let Some((name, declaration)) = export(line) {
            exports.push(name);
            body += declaration;
        } else {
            body += line;
        }
        body.push('\n');
    }
    let (name, exports) = (file_name(path), exports.join(", "));
    format!("modules[\"{name}\"] = (() => {{\n{body}return {{ {exports} }};\n}})();\n")
}

fn import(statement: &str) -> Option<String> {
    let (names, path) = statement.strip_prefix("import ")?.split_once(" from \"")?;
    let module = file_name(path.strip_suffix("\";")?);
    Some(format!("const {} = modules[\"{module}\"];", names.replace(" as ", ": ")))
}

/// The exported name, and the line without its `export`.
fn export(line: &str) -> Option<(&str, &str)> {
    let declaration = line.strip_prefix("export ")?;
    let keywords = ["const ", "function ", "async function ", "class "];
    let named = keywords.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    Some((named.split([' ', '(']).next()?, declaration))
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_and_exports_become_plain_declarations() {
        let first = "export const A = 1;\r\nexport async function b() {}\nconst own = 2;";
        let second = "import {\n  A,\n  b as c,\n} from \"../one.js\";\nexport class D {}";
        let modules = [("one.js", first), ("in/two.js", second)];
        let expected = r#"(() => {
"use strict";
const modules = {};
modules["one.js"] = (() => {
const A = 1;
async function b() {}
const own = 2;
return { A, b };
})();
modules["two.js"] = (() => {
const {  A,  b: c,} = modules["one.js"];
class D {}
return { D };
})();
})();
"#;
        assert_eq!(link(modules), expected);
    }

    #[test]
    fn other_imports_and_exports_are_left_unchanged() {
        for text in ["export default 1;", "export let a;", "import * as a from \"./a.js\";"] {
            assert!(link([("b.js", text)]).contains(&format!("\n{text}\n")));
        }
    }
}
