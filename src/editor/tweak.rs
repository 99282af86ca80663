//! Writing a tweak's value into its script.

use super::splice::Splices;
use super::syntax::Syntax;
use crate::script::Tweak;

/// The text with the tweak's default replaced by its value, and nothing else changed.
pub fn with_tweak(text: &str, tweak: &Tweak) -> Result<String, String> {
    if tweak.is_seed() {
        return Err("a seed is chosen for each play; to keep this one, write it in place of `level.seed()`".into());
    }
    let syntax = Syntax::of(text)?;
    let calls = syntax.calls.iter().filter(|call| call.callee.rsplit('.').next() == Some("tweak"));
    let own = calls.filter(|call| call.arguments.first().and_then(|name| name.text()) == Some(&tweak.written_name));
    match own.filter_map(|call| call.arguments.get(1)).collect::<Vec<_>>()[..] {
        [default] if default.is_literal() => {
            let mut splices = Splices::new(text);
            splices.replace(default.range.clone(), &tweak.literal());
            Ok(splices.finish())
        }
        _ => Err(format!("the tweak `{}` needs one call with a plain name and default to be written back", tweak.name)),
    }
}
