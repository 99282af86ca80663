//! Parsing a glTF file, and fetching the buffers and images that it refers to.

use std::sync::Arc;

use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{self, Root};
use gltf::{Document, Glb};
use xxhash_rust::xxh3::Xxh3;

use super::Picture;
use crate::fault::shorten;
use crate::pack::{Asset, Files};

/// Extensions that a file may require: those that are read, and those that only change lighting, of which there is none.
const KNOWN_EXTENSIONS: [&str; 3] = ["KHR_texture_transform", "KHR_materials_", "KHR_lights_"];

/// A valid document, with all its data at hand.
pub(super) struct Parsed {
    pub document: Document,
    pub buffers: Vec<Arc<Asset>>,
    /// The images that give colour and have a URI. Others, such as normal maps, are never read.
    images: Vec<Option<Arc<Asset>>>,
    /// Of all the files that it comes from.
    pub hash: u128,
}

/// The texture that gives a material its colour.
pub(super) fn color_texture<'a>(material: &gltf::Material<'a>) -> Option<gltf::texture::Info<'a>> {
    let diffuse = || material.pbr_specular_glossiness()?.diffuse_texture();
    material.pbr_metallic_roughness().base_color_texture().or_else(diffuse)
}

impl Parsed {
    pub fn read(files: &mut Files, path: &str, asset: &Asset) -> Result<Self, String> {
        let (text, mut blob) = split(&asset.bytes)?;
        let document = validate(&text)?;
        let mut buffers = Vec::new();
        for buffer in document.buffers() {
            buffers.push(match buffer.source() {
                gltf::buffer::Source::Uri(uri) => fetch(files, path, uri)?,
                gltf::buffer::Source::Bin => Arc::new(Asset::new(blob.take().ok_or("a buffer has no data")?)),
            });
        }
        let mut images = vec![None; document.images().len()];
        for info in document.materials().filter_map(|material| color_texture(&material)) {
            let index = info.texture().source().index();
            if let Some(uri) = document.as_json().images[index].uri.as_ref().filter(|_| images[index].is_none()) {
                images[index] = Some(fetch(files, path, uri)?);
            }
        }
        let mut hasher = Xxh3::new();
        for part in buffers.iter().chain(images.iter().flatten()).map(Arc::as_ref).chain([asset]) {
            hasher.update(&part.hash.to_le_bytes());
        }
        Ok(Self { document, buffers, images, hash: hasher.digest128() })
    }

    pub fn buffer(&self, buffer: &gltf::Buffer) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(|asset| &asset.bytes[..])
    }

    pub fn view(&self, view: &gltf::buffer::View) -> Option<&[u8]> {
        self.buffer(&view.buffer())?.get(view.offset()..)?.get(..view.length())
    }

    pub fn picture(&self, index: usize) -> Result<Arc<Picture>, String> {
        let image = &self.document.as_json().images[index];
        let in_a_buffer = || self.view(&self.document.views().nth(image.buffer_view?.value())?);
        let bytes = self.images[index].as_ref().map(|asset| &asset.bytes[..]).or_else(in_a_buffer);
        let file = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        let name = file.map_or(format!("image {index}"), |uri| format!("`{}`", shorten(uri, 80)));
        Picture::decode(bytes.ok_or(format!("{name} has no data"))?).map_err(|why| format!("its texture {name}: {why}"))
    }
}

/// A file's JSON and, if it is binary, its buffer.
fn split(bytes: &[u8]) -> Result<(Vec<u8>, Option<Vec<u8>>), String> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).to_vec(), None));
    }
    let stated_length = bytes.get(8..12).map(|field| u32::from_le_bytes([field[0], field[1], field[2], field[3]]));
    let whole = stated_length.filter(|length| *length >= 12).and_then(|length| bytes.get(..length as usize));
    let glb = Glb::from_slice(whole.ok_or("this file is cut short")?);
    let glb = glb.map_err(|error| format!("this is no glTF 2.0 file: {error}"))?;
    Ok((glb.json.into_owned(), glb.bin.map(|bin| bin.into_owned())))
}

fn validate(text: &[u8]) -> Result<Document, String> {
    let mut root: Root =
        json::deserialize::from_slice(text).map_err(|error| format!("this is no glTF 2.0 file: {error}"))?;
    for extension in std::mem::take(&mut root.extensions_required) {
        if !KNOWN_EXTENSIONS.iter().any(|known| extension.starts_with(known)) {
            let extension = shorten(&extension, 60);
            return Err(format!(
                "it needs {extension}, which Tribar cannot read; export it without compression or extensions"
            ));
        }
    }
    // The library's validation looks up each position's accessor before it has checked the index.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut positions =
        primitives.filter_map(|primitive| primitive.attributes.get(&Checked::Valid(Semantic::Positions)));
    if positions.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err("a mesh's positions are missing".into());
    }
    Document::from_json(root).map_err(|error| shorten(&error.to_string(), 300))
}

/// The bytes that a URI in the file at `path` stands for. They are in the URI itself, or in the pack.
fn fetch(files: &mut Files, path: &str, uri: &str) -> Result<Arc<Asset>, String> {
    if let Ok(url) = data_url::DataUrl::process(uri) {
        let (bytes, _) = url.decode_to_vec().map_err(|_| "some data in it is not valid Base64")?;
        return Ok(Arc::new(Asset::new(bytes)));
    }
    let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let outside = || format!("it refers to `{}`, which is outside the pack; put that file beside it", shorten(uri, 80));
    if relative.starts_with('/') || relative.contains(':') {
        return Err(outside());
    }
    let mut steps: Vec<_> = path.split('/').collect();
    steps.pop();
    for step in relative.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop().ok_or_else(outside)?,
            name => steps.push(name),
        }
    }
    files.asset(&steps.join("/"))
}
