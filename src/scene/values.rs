//! The small values of the scene format, read as people type them.

use std::fmt;

use glam::{IVec3, Vec3};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

use crate::lattice::Dir;
use crate::limits;

/// A finite number within the limit on coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Any;
        impl Visitor<'_> for Any {
            type Value = Number;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number")
            }

            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Number, E> {
                self.visit_f64(value as f64)
            }

            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Number, E> {
                let limit = limits::COORDINATE;
                if value.abs() <= f64::from(limit) {
                    return Ok(Number(value));
                }
                Err(E::custom(format!("{value} is out of range: the limit is ±{limit}")))
            }
        }
        input.deserialize_any(Any)
    }
}

/// `[x, y, z]`.
#[derive(Clone, Copy, Debug)]
pub struct Triple(pub [f64; 3]);

impl Triple {
    pub(super) fn read<'de, A: SeqAccess<'de>>(mut list: A) -> Result<Self, A::Error> {
        let wrong = || de::Error::custom("expected three numbers: x, y and z");
        let mut values = [0.0; 3];
        for value in &mut values {
            *value = list.next_element::<Number>()?.ok_or_else(wrong)?.0;
        }
        list.next_element::<de::IgnoredAny>()?.map_or(Ok(Self(values)), |_| Err(wrong()))
    }

    pub fn vector(self) -> Vec3 {
        Vec3::from_array(self.0.map(|value| value as f32))
    }

    fn whole(self, times: f64) -> Option<IVec3> {
        let scaled = self.0.map(|value| value * times);
        scaled.iter().all(|v| v.fract() == 0.0).then(|| IVec3::from_array(scaled.map(|v| v as i32)))
    }
}

impl<'de> Deserialize<'de> for Triple {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct List;
        impl<'de> Visitor<'de> for List {
            type Value = Triple;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("three numbers: x, y and z")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Triple, A::Error> {
                Triple::read(list)
            }
        }
        input.deserialize_seq(List)
    }
}

/// Three whole numbers.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "Triple")]
pub struct CellSpec(pub IVec3);

impl TryFrom<Triple> for CellSpec {
    type Error = String;

    fn try_from(triple: Triple) -> Result<Self, String> {
        let cell = triple.whole(1.0).map(Self);
        cell.ok_or_else(|| format!("a cell needs whole numbers, not {:?}", triple.0))
    }
}

/// Three whole or half numbers, doubled.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "Triple")]
pub struct PivotSpec(pub IVec3);

impl TryFrom<Triple> for PivotSpec {
    type Error = String;

    fn try_from(triple: Triple) -> Result<Self, String> {
        let pivot = triple.whole(2.0).map(Self);
        pivot.ok_or_else(|| format!("a pivot needs whole or half numbers, not {:?}", triple.0))
    }
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct DirSpec(pub Dir);

impl TryFrom<String> for DirSpec {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        Dir::parse(&word).map(Self)
    }
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "Number")]
pub struct LayerSpec(pub u8);

impl TryFrom<Number> for LayerSpec {
    type Error = String;

    fn try_from(Number(layer): Number) -> Result<Self, String> {
        if layer.fract() == 0.0 && (0.0..limits::LAYERS as f64).contains(&layer) {
            return Ok(Self(layer as u8));
        }
        Err(format!("a layer is a whole number from 0 to {}, not {layer}", limits::LAYERS - 1))
    }
}
