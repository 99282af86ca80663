//! Colours and palettes.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::values::Number;
use crate::{fault, pack};

pub type Rgb = [u8; 3];

/// What a colour is for. A palette gives each role its tones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Stone,
    Base,
    Accent,
    Trim,
    Roof,
    Dark,
    Light,
    Plant,
    Water,
}

impl Role {
    pub const NAMED: [(&str, Self); 9] = [
        ("stone", Self::Stone),
        ("base", Self::Base),
        ("accent", Self::Accent),
        ("trim", Self::Trim),
        ("roof", Self::Roof),
        ("dark", Self::Dark),
        ("light", Self::Light),
        ("plant", Self::Plant),
        ("water", Self::Water),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Paint {
    Role(Role),
    Exact(Rgb),
}

fn hex(word: &str) -> Result<Rgb, String> {
    let digits = word.trim().strip_prefix('#').filter(|d| d.chars().all(|c| c.is_ascii_hexdigit()));
    let number = digits.filter(|d| d.len() == 6).and_then(|d| u32::from_str_radix(d, 16).ok());
    let [_, red, green, blue] =
        number.ok_or_else(|| format!("`{}` is not a colour like \"#d8a48f\"", fault::shorten(word, 40)))?.to_be_bytes();
    Ok([red, green, blue])
}

impl TryFrom<String> for Paint {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        if word.trim().starts_with('#') {
            return hex(&word).map(Self::Exact);
        }
        fault::keyword("colour", &word, &Role::NAMED).map(Self::Role)
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, Deserialize)]
pub struct Palette {
    /// The top and the bottom of the picture.
    pub sky: [Rgb; 2],
    /// What a colour is multiplied by on the left (+z) and on the right (+x) faces.
    pub shade: [Rgb; 2],
    /// How many cells of the picture's foot fade into the sky.
    pub mist: f32,
    /// How dark inner corners are, from 0 to 1.
    pub corners: f32,
    /// How many stars there are, from 0 to 1.
    pub stars: f32,
    /// How plain the sun, the far peaks and the clouds are, or the waves, from 0 to 1.
    pub scenery: f32,
    /// One colour, or three, for each role.
    roles: [Vec<Rgb>; Role::NAMED.len()],
}

impl Default for Palette {
    fn default() -> Self {
        LIBRARY["dawn"].clone()
    }
}

impl Palette {
    /// The colours of the top, left (+z) and right (+x) faces.
    pub fn tones(&self, paint: Paint) -> [Rgb; 3] {
        let top = match paint {
            Paint::Exact(color) => color,
            Paint::Role(role) => match self.roles[role as usize][..] {
                [top, left, right] => return [top, left, right],
                ref other => other.first().copied().unwrap_or_default(),
            },
        };
        let shaded = |by: Rgb| [0, 1, 2].map(|i| (u16::from(top[i]) * u16::from(by[i]) / 255) as u8);
        [top, shaded(self.shade[0]), shaded(self.shade[1])]
    }

    /// The paint that has this colour on top: a role, if it is one's.
    pub fn paint_of(&self, top: Rgb) -> Paint {
        let role = Role::NAMED.iter().find(|(_, role)| self.roles[*role as usize].first() == Some(&top));
        role.map_or(Paint::Exact(top), |(_, role)| Paint::Role(*role))
    }

    /// The palette that lies a share of the way to another. Its mist is the other's.
    pub fn toward(&self, other: &Self, share: f32) -> Self {
        let number = |from: f32, to: f32| from + (to - from) * share;
        let color = |from: Rgb, to: Rgb| [0, 1, 2].map(|i| number(from[i].into(), to[i].into()).round() as u8);
        let role = |(_, role): (&str, Role)| {
            let [from, to] = [self, other].map(|palette| palette.tones(Paint::Role(role)));
            (0..3).map(|side| color(from[side], to[side])).collect()
        };
        Self {
            sky: [0, 1].map(|end| color(self.sky[end], other.sky[end])),
            shade: [0, 1].map(|side| color(self.shade[side], other.shade[side])),
            mist: other.mist,
            corners: number(self.corners, other.corners),
            stars: number(self.stars, other.stars),
            scenery: number(self.scenery, other.scenery),
            roles: Role::NAMED.map(role),
        }
    }

    /// The names of the built-in palettes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        LIBRARY.keys().map(String::as_str)
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let found = LIBRARY.get(&name.trim().to_lowercase()).cloned();
        found.ok_or_else(|| fault::unknown("palette", name, Self::names()))
    }

    fn changed(mut self, by: Changes) -> Result<Self, String> {
        let pair = |key: &str, given: Option<Colors>, old| match given.map(|colors| colors.0) {
            None => Ok(old),
            Some(colors) => colors.try_into().map_err(|_| format!("`{key}` needs two colours")),
        };
        self.sky = pair("sky", by.sky, self.sky)?;
        self.shade = pair("shade", by.shade, self.shade)?;
        let amount = |key: &str, given: Option<Number>, most: f64, old: f32| match given {
            Some(Number(value)) if (0.0..=most).contains(&value) => Ok(value as f32),
            Some(_) => Err(format!("`{key}` goes from 0 to {most}")),
            None => Ok(old),
        };
        self.mist = amount("mist", by.mist, 1000.0, self.mist)?;
        self.corners = amount("corners", by.corners, 1.0, self.corners)?;
        self.stars = amount("stars", by.stars, 1.0, self.stars)?;
        self.scenery = amount("scenery", by.scenery, 1.0, self.scenery)?;
        let roles = [by.stone, by.base, by.accent, by.trim, by.roof, by.dark, by.light, by.plant, by.water];
        for ((name, role), colors) in Role::NAMED.into_iter().zip(roles) {
            match colors {
                Some(Colors(colors)) if matches!(colors.len(), 1 | 3) => self.roles[role as usize] = colors,
                Some(_) => return Err(format!("`{name}` needs one colour, or three: top, left, right")),
                None => {}
            }
        }
        Ok(self)
    }
}

static LIBRARY: LazyLock<BTreeMap<String, Palette>> = LazyLock::new(|| {
    let text = pack::builtin_text("scenes/library/palettes.toml").expect("palettes are built in");
    let all: BTreeMap<String, Changes> = toml::from_str(text).expect("built-in palettes parse");
    let (sky, shade) = Default::default();
    let blank = Palette { sky, shade, mist: 0.0, corners: 0.0, stars: 0.0, scenery: 1.0, roles: Default::default() };
    let build = |changes| blank.clone().changed(changes).expect("built-in palettes are valid");
    all.into_iter().map(|(name, changes)| (name, build(changes))).collect()
});

/// One colour, or a list of them.
pub(super) struct Colors(Vec<Rgb>);

impl<'de> Deserialize<'de> for Colors {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a colour or a list of colours")]
        enum Words {
            One(String),
            Many(Vec<String>),
        }
        let words = match Words::deserialize(input)? {
            Words::One(word) => vec![word],
            Words::Many(words) => words,
        };
        words.iter().map(|word| hex(word)).collect::<Result<_, _>>().map(Self).map_err(de::Error::custom)
    }
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Changes {
    like: Option<String>,
    sky: Option<Colors>,
    shade: Option<Colors>,
    mist: Option<Number>,
    corners: Option<Number>,
    stars: Option<Number>,
    scenery: Option<Number>,
    stone: Option<Colors>,
    base: Option<Colors>,
    accent: Option<Colors>,
    trim: Option<Colors>,
    roof: Option<Colors>,
    dark: Option<Colors>,
    light: Option<Colors>,
    plant: Option<Colors>,
    water: Option<Colors>,
}

/// A built-in palette's name, or a table of changes to one.
#[derive(Debug)]
pub struct PaletteSpec(pub Palette);

impl<'de> Deserialize<'de> for PaletteSpec {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Palette;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a palette's name, or a table of colours")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Palette, E> {
                Palette::named(name).map_err(E::custom)
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Palette, A::Error> {
                let changes = Changes::deserialize(MapAccessDeserializer::new(table))?;
                let like = changes.like.as_deref().map_or_else(|| Ok(Palette::default()), Palette::named);
                like.and_then(|like| like.changed(changes)).map_err(de::Error::custom)
            }
        }
        input.deserialize_any(Either).map(Self)
    }
}
