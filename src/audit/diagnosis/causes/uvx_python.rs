//! uv runs a package on a Python that is too old for it.

use crate::audit::diagnosis::{Diagnosis, Evidence};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let line = evidence
        .failed_with(&["does not satisfy python", "requires python"])
        .filter(|_| evidence.runs(&["uvx", "uv"]))?;
    // Only digits and dots are taken from what the program said.
    let said = line.as_str().replace("Python >=", "Python>=");
    let (_, bound) = said.split_once("Python>=").unwrap_or_default();
    let version = bound
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()
        .filter(|digits| !digits.is_empty());
    let version = version.map_or("3.13", |digits| digits.trim_end_matches('.'));
    let fix = format!(
        r#"Put `"--python", "{version}"` before the package in `{}`"#,
        evidence.arguments_key()
    );
    Some(
        Diagnosis::fails("uv picks a Python that is too old for the package", fix)
            .shown_by(line.clone()),
    )
}
