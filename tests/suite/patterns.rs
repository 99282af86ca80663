//! The rehearsal that prices a pattern search must go the way that Lua's own matcher does.

use tribar::script::patterns;

const PIECES: [&str; 30] = [
    "a", "b", "1", " ", ".", "%a", "%d", "%s", "%W", "%(", "[ab]", "[^a]", "[a-c1]", "[%d)]", "[]]", "*", "+", "-",
    "?", "*", "(", ")", "()", "%1", "%2", "%b()", "%f[%a]", "%f[^a]", "^", "$",
];

#[test]
fn our_matcher_finds_the_matches_that_lua_does() {
    let lua = mlua::Lua::new();
    // Each match is put between marks. A faulty pattern gives nil.
    let marked = "local ok, text = pcall(string.gsub, ...) return ok and text or nil";
    let marked = lua.load(marked).into_function().unwrap();
    let (mut random, mut matched) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..100_000 {
        let text: String =
            (0..random.usize(..10)).map(|_| random.choice("aab1 ()]".chars().collect::<Vec<_>>()).unwrap()).collect();
        let pattern: String = (0..random.usize(1..7)).map(|_| random.choice(PIECES).unwrap()).collect();
        let Some(theirs) = marked.call::<Option<String>>((&*text, &*pattern, "<%0>")).unwrap() else { continue };
        let mut ours = text.clone();
        for span in patterns::matches(text.as_bytes(), pattern.as_bytes()).into_iter().rev() {
            ours.insert(span.end, '>');
            ours.insert(span.start, '<');
        }
        assert_eq!(ours, theirs, "{pattern}");
        matched += usize::from(ours != text);
    }
    assert!(matched > 10_000, "{matched}");
}
