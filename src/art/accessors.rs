//! Checking glTF accessors. The library trusts their types and strides, and panics where they are wrong.

use gltf::Accessor;
use gltf::accessor::{DataType, Dimensions};

use super::document::Parsed;
use crate::limits;

/// The dimensions and the types of number that an accessor may have.
pub(super) type Format = (&'static [Dimensions], &'static [DataType]);

const FRACTIONS: &[DataType] = &[DataType::F32, DataType::U8, DataType::U16];
pub(super) const NUMBERS: Format = (&[Dimensions::Scalar], &[DataType::F32]);
pub(super) const VECTORS: Format = (&[Dimensions::Vec3], &[DataType::F32]);
pub(super) const MATRICES: Format = (&[Dimensions::Mat4], &[DataType::F32]);
pub(super) const INDICES: Format = (&[Dimensions::Scalar], &[DataType::U8, DataType::U16, DataType::U32]);
pub(super) const TEXELS: Format = (&[Dimensions::Vec2], FRACTIONS);
pub(super) const COLORS: Format = (&[Dimensions::Vec3, Dimensions::Vec4], FRACTIONS);
pub(super) const WEIGHTS: Format = (&[Dimensions::Vec4], FRACTIONS);
pub(super) const JOINTS: Format = (&[Dimensions::Vec4], &[DataType::U8, DataType::U16]);
pub(super) const ROTATIONS: Format =
    (&[Dimensions::Vec4], &[DataType::F32, DataType::U8, DataType::U16, DataType::I8, DataType::I16]);

impl Parsed {
    /// Makes sure that reading an accessor gives as many items as it claims, and returns that count.
    pub fn check(&self, accessor: &Accessor, (dimensions, types): Format, what: &str) -> Result<usize, String> {
        let (count, size) = (accessor.count(), accessor.size());
        limits::at_most(count, 3 * limits::MODEL_TRIANGLES, format!("{what} in a model"))?;
        let holds = |view: gltf::buffer::View, offset: usize, count: usize, size: usize| {
            let stride = view.stride().unwrap_or(size);
            let room = self.view(&view).and_then(|bytes| bytes.len().checked_sub(offset));
            count > 0 && stride >= size && room.is_some_and(|room| stride * (count - 1) + size <= room)
        };
        let base = accessor.view().map(|view| holds(view, accessor.offset(), count, size));
        let changes = accessor.sparse().map(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            sparse.count() <= count
                && holds(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && holds(values.view(), values.offset(), sparse.count(), size)
        });
        if !dimensions.contains(&accessor.dimensions()) || !types.contains(&accessor.data_type()) {
            return Err(format!("its {what} are of the wrong type"));
        }
        match (base, changes) {
            (None, None) | (Some(false), _) | (_, Some(false)) => Err(format!("its {what} are missing or cut short")),
            _ => Ok(count),
        }
    }
}

pub(super) fn must_be_finite(numbers: impl IntoIterator<Item = f32>, what: &str) -> Result<(), String> {
    if numbers.into_iter().all(f32::is_finite) { Ok(()) } else { Err(format!("its {what} are not all finite numbers")) }
}
