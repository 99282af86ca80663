//! The names that libraries look for, to learn which Lua they run in. They read as nil, where any
//! other missing name is an error, and using one gets an explanation.

/// What the sandbox leaves out.
const LEFT_OUT: &str = "collectgarbage coroutine debug dofile io load loadfile loadstring os package warn string.dump";
/// What other versions of Lua, their dialects and LÖVE have.
const FOREIGN: &str = "_tl_compat bit bit32 class_commons common getfenv jit love module newproxy setfenv unpack \
    math.atan2 math.mod string.gfind table.create table.foreach table.foreachi table.getn table.maxn table.setn";

/// Whether a global, or a library's member such as `math.atan2`, is known not to be there.
pub(super) fn is_absent(name: &str) -> bool {
    [LEFT_OUT, FOREIGN].iter().flat_map(|names| names.split(' ')).any(|absent| absent == name)
}

/// Says why a name is nil, given Lua's complaint about using it.
pub(super) fn explain(complaint: &str) -> Option<String> {
    let (kind, name) = complaint.split_once(" a nil value (")?.1.strip_suffix("')")?.split_once(" '")?;
    let is_meant = |absent: &&str| match absent.split_once('.') {
        Some((_, member)) => kind == "field" && member == name,
        None => *absent == name && kind != "field" && kind != "method",
    };
    let left_out = LEFT_OUT.split(' ').find(is_meant).map(|name| (name, "a level runs in a sandbox"));
    let (name, why) = left_out.or_else(|| Some((FOREIGN.split(' ').find(is_meant)?, "a level is Lua 5.4")))?;
    Some(format!("{complaint}; `{name}` is not available: {why}"))
}

/// Whether a line reads a global only to give it a value if it has none: `Name = Name or {}`.
pub(super) fn gives_default(line: &str, name: &str) -> bool {
    let spaced = line.replace('=', " = ").replace('{', " { ");
    let words: Vec<_> = spaced.split_whitespace().collect();
    words.windows(4).any(|words| words == [name, "=", name, "or"])
}
