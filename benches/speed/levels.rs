//! Generated scenes.

use std::fmt::Write;

/// A floor with the marks `a` and `b` in opposite corners. As a maze, railings leave one gap between each two rows.
pub fn floor([width, height]: [usize; 2], is_maze: bool) -> String {
    let mut blocks = format!("{{ from = [0, 0, 0], to = [{}, 0, {}] }},\n", width - 1, height - 1);
    for row in (1..height).filter(|_| is_maze) {
        let (from, to) = (1 - row % 2, width - 1 - row % 2);
        writeln!(blocks, "{{ from = [{from}, 1, {row}], to = [{to}, 1, {row}], shape = 'railing', facing = '-z' }},")
            .unwrap();
    }
    format!("blocks = [\n{blocks}]\nmarks = {{ a = [0, 0, 0], b = [{}, 0, {}] }}\n", width - 1, height - 1)
}

/// Towers of about 100 blocks each, at random depths, so that their roofs join only by illusion.
/// Every tenth has a turning part. The marks `a` and `b` are on the first and the last.
pub fn towers(count: usize) -> (String, String) {
    let (mut random, mut blocks, mut parts) = (fastrand::Rng::with_seed(8), String::new(), String::new());
    let (side, mut script, mut corners) =
        ((count as f64).sqrt().ceil() as usize, "scene.load 'level'\n".to_owned(), Vec::new());
    for tower in 0..count {
        // Those in front are lower in depth too, so none is hidden by the one behind.
        let (column, row) = ((tower % side) as i32, (tower / side) as i32);
        let depth = 12 * (column + row) + random.i32(0..4);
        let [x, y, z] = [5 * column + depth, depth, 5 * row + depth];
        writeln!(blocks, "{{ from = [{x}, {}, {z}], to = [{}, {y}, {}] }},", y - 3, x + 4, z + 4).unwrap();
        if tower % 10 == 5 {
            writeln!(
                parts,
                "parts.p{tower}.blocks = [{{ from = [{}, {}, {}], to = [{0}, {1}, {}] }}]",
                x + 2,
                y + 1,
                z + 1,
                z + 3
            )
            .unwrap();
            writeln!(script, "require 'mechanisms.rotator' {{ part = 'p{tower}', axis = '+y' }}").unwrap();
        }
        corners.push([x, y, z]);
    }
    (
        script,
        format!("blocks = [\n{blocks}]\n{parts}marks = {{ a = {:?}, b = {:?} }}\n", corners[0], corners[count - 1]),
    )
}
