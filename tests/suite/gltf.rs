//! Small glTF files and pictures, made in the tests.

use glam::Vec3;
use serde_json::{Value, json};

use crate::support::Workshop;

/// A PNG whose pixels are given row by row.
pub fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    let mut file = std::io::Cursor::new(Vec::new());
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), buffer: Vec::new() }
    }

    /// Adds to one of the document's lists, and returns the position there.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn accessor(&mut self, kind: &str, number_type: u32, count: usize, bytes: &[u8]) -> usize {
        let view =
            self.add("bufferViews", json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() }));
        self.buffer.extend(bytes);
        self.add("accessors", json!({ "bufferView": view, "type": kind, "componentType": number_type, "count": count }))
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let bytes: Vec<_> = items.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
        let kind = if N == 1 {
            "SCALAR".to_owned()
        } else if N == 16 {
            "MAT4".to_owned()
        } else {
            format!("VEC{N}")
        };
        self.accessor(&kind, 5126, items.len(), &bytes)
    }

    /// A primitive: a box on the origin, with 24 vertices. Each face shows a whole texture.
    pub fn cuboid(&mut self, size: Vec3, has_normals: bool) -> Value {
        let (mut points, mut normals, mut texels, mut indices) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for out in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let up = if out.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| points.len() as u8 + corner));
            for (across, rise) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
                points.push(((out + up.cross(out) * across + up * rise + Vec3::Y) * size / 2.0).to_array());
                normals.push(out.to_array());
                texels.push([(across + 1.0) / 2.0, (1.0 - rise) / 2.0]);
            }
        }
        let positions = self.floats(&points);
        self.json["accessors"][positions]["min"] = json!([-size.x / 2.0, 0.0, -size.z / 2.0]);
        self.json["accessors"][positions]["max"] = json!([size.x / 2.0, size.y, size.z / 2.0]);
        let mut attributes = json!({ "POSITION": positions, "TEXCOORD_0": self.floats(&texels) });
        if has_normals {
            attributes["NORMAL"] = self.floats(&normals).into();
        }
        json!({ "attributes": attributes, "indices": self.accessor("SCALAR", 5121, indices.len(), &indices) })
    }

    /// A unit box that follows the one joint of a skin. Its idle animation holds that 1 to the side, and its walk 2 up.
    pub fn puppet() -> Self {
        let mut file = Self::new();
        let mut primitive = file.cuboid(Vec3::ONE, true);
        primitive["attributes"]["JOINTS_0"] = file.accessor("VEC4", 5121, 24, &[0; 96]).into();
        primitive["attributes"]["WEIGHTS_0"] = file.floats(&[[1.0, 0.0, 0.0, 0.0]; 24]).into();
        primitive["material"] =
            file.add("materials", json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 1, 1] } })).into();
        file.add("meshes", json!({ "primitives": [primitive] }));
        file.add("nodes", json!({ "mesh": 0, "skin": 0 }));
        file.add("nodes", json!({ "name": "bone", "translation": [0, 5, 0] }));
        let unbind = file.floats(&[glam::Mat4::from_translation(Vec3::Y * -5.0).to_cols_array()]);
        file.add("skins", json!({ "joints": [1], "inverseBindMatrices": unbind }));
        file.add("scenes", json!({ "nodes": [0, 1] }));
        let times = file.floats(&[[0.0], [1.0]]);
        // Both quaternions mean no turn at all.
        let unturned = file.floats(&[[0.0, 0.01, 0.0, 1.0], [0.0, 0.01, 0.0, -1.0]]);
        for (name, at) in [("Rig|WalkBackwards", [0.0; 3]), ("Rig|Walk", [0.0, 7.0, 0.0]), ("IDLE", [1.0, 5.0, 0.0])] {
            let samplers =
                json!([{ "input": times, "output": file.floats(&[at; 2]) }, { "input": times, "output": unturned }]);
            let channel = |sampler: usize, path| json!({ "sampler": sampler, "target": { "node": 1, "path": path } });
            file.add("animations", json!({ "name": name, "samplers": samplers, "channels": [channel(0, "translation"), channel(1, "rotation")] }));
        }
        file
    }

    /// A unit box with the texture at a URI.
    pub fn textured(uri: &str) -> Self {
        let mut file = Self::new();
        let mut primitive = file.cuboid(Vec3::ONE, true);
        file.add("images", json!({ "uri": uri }));
        file.add("samplers", json!({ "magFilter": 9728 }));
        file.add("textures", json!({ "source": 0, "sampler": 0 }));
        primitive["material"] =
            file.add("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } })).into();
        file.add("meshes", json!({ "primitives": [primitive] }));
        file.add("nodes", json!({ "mesh": 0 }));
        file
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
            bytes.resize(bytes.len().next_multiple_of(4), b' ');
            [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
        };
        let body = [chunk(b"JSON", json.to_string().into_bytes()), chunk(b"BIN\0", self.buffer.clone())].concat();
        [b"glTF", &2_u32.to_le_bytes()[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
    }

    /// Writes a `.glb` into `models/`, or a `.gltf` with a byte-order mark and its buffer beside it.
    pub fn write(&self, workshop: &Workshop, name: &str) {
        if !name.ends_with(".gltf") {
            return workshop.write(&format!("models/{name}"), self.binary());
        }
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": format!("data%20of%20{name}.bin") }]);
        workshop.write(&format!("models/data of {name}.bin"), &self.buffer);
        workshop.write(&format!("models/{name}"), format!("\u{feff}{json:#}"));
    }

    /// Spoils it in one random place.
    pub fn damage(&mut self, random: &mut fastrand::Rng) {
        if random.u8(..5) == 0 {
            let at = random.usize(..self.buffer.len() / 4) * 4;
            return self.buffer[at..at + 4]
                .copy_from_slice(&random.choice([f32::NAN, f32::MAX, -1.0, 0.0]).unwrap().to_le_bytes());
        }
        let mut value = &mut self.json;
        while value.as_array().is_some_and(|list| !list.is_empty())
            || value.as_object().is_some_and(|keys| !keys.is_empty())
        {
            if let Some(keys) = value.as_object_mut().filter(|_| random.u8(..12) == 0) {
                let key = random.choice(keys.keys()).unwrap().clone();
                keys.remove(&key);
                return;
            }
            value = match value {
                Value::Array(list) => random.choice(list.iter_mut()).unwrap(),
                other => random.choice(other.as_object_mut().unwrap().values_mut()).unwrap(),
            };
        }
        *value = match value {
            Value::String(_) => {
                json!(random.choice(["VEC2", "VEC4", "MAT4", "SCALAR", "scale", "weights", "", "../x"]).unwrap())
            }
            _ => json!(
                random
                    .choice([0, 1, 2, 3, 5, 7, 23, 25, 255, 5120, 5123, 5125, 5126, u32::MAX.into(), u64::MAX])
                    .unwrap()
            ),
        };
    }
}
