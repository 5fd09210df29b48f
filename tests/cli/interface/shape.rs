//! Comparing output with what the docs show, in a way that allows additions.

use serde_json::Value;

/// In an expected value, these stand for any value of that type.
pub(crate) const TEXT: &str = "<text>";
pub(crate) const NUMBER: &str = "<number>";
pub(crate) const ARRAY: &str = "<array>";

/// Checks that `actual` is `expected`, except that its objects may have further keys.
#[track_caller]
pub(crate) fn assert_shape(actual: &Value, expected: Value) {
    if let Err(difference) = compare(actual, &expected, "") {
        panic!("{difference}, in {actual}");
    }
}

fn compare(actual: &Value, expected: &Value, path: &str) -> Result<(), String> {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().try_for_each(|(key, expected)| {
                let path = format!("{path}.{key}");
                compare(actual.get(key).ok_or(format!("{path} is missing"))?, expected, &path)
            })
        }
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            let mut pairs = actual.iter().zip(expected).enumerate();
            pairs.try_for_each(|(index, (actual, expected))| {
                compare(actual, expected, &format!("{path}[{index}]"))
            })
        }
        (Value::String(_), _) if expected == TEXT => Ok(()),
        (Value::Number(_), _) if expected == NUMBER => Ok(()),
        (Value::Array(_), _) if expected == ARRAY => Ok(()),
        _ if actual == expected => Ok(()),
        _ => Err(format!("{path} is {actual}, and should be {expected}")),
    }
}

/// Checks that a CSV file starts with these columns, in this order. Further ones may follow.
#[track_caller]
pub(crate) fn assert_first_columns(csv: &str, expected: &str) {
    let header = csv.lines().next().unwrap_or_default();
    let expected: Vec<_> = expected.split_whitespace().collect();
    let actual = header.split(',').map(|name| name.trim_matches('"')).take(expected.len());
    assert_eq!(actual.collect::<Vec<_>>(), expected);
}
