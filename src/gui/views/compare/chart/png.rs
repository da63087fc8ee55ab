//! Writes a picture as PNG. egui turns the shapes into triangles, as it does for the screen, and this fills them.

use egui::epaint::{Primitive, Vertex};
use egui::{Color32, ColorImage, Pos2, Vec2, pos2};

use super::picture::Picture;

pub fn write(Picture { ctx, shapes, size, pixels_per_point, background }: Picture) -> Vec<u8> {
    let [width, height] = [size.x, size.y].map(|points| (points * pixels_per_point) as usize);
    let mut canvas = Canvas { width, height, pixels: vec![rgb(background); width * height] };
    let primitives = ctx.tessellate(shapes, pixels_per_point);
    let glyphs = ctx.fonts(|fonts| fonts.image());
    for clipped in primitives {
        let Primitive::Mesh(mesh) = clipped.primitive else { continue };
        for corners in mesh.indices.as_chunks::<3>().0 {
            let corners = corners.map(|index| mesh.vertices[index as usize]);
            canvas.fill(corners.map(|it| Vertex { pos: it.pos * pixels_per_point, ..it }), &glyphs);
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut it| it.write_image_data(canvas.pixels.as_flattened()));
    written.expect("the picture has a size, and memory takes any bytes");
    bytes
}

fn rgb(colour: Color32) -> [u8; 3] {
    [colour.r(), colour.g(), colour.b()]
}

struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<[u8; 3]>,
}

/// The pixels whose centres lie from `start` up to `end`. Two triangles with a common edge so never share one.
fn covered(start: f32, end: f32, limit: usize) -> std::ops::Range<usize> {
    let [start, end] = [start, end].map(|edge| ((edge - 0.5).ceil() as usize).min(limit));
    start..end
}

impl Canvas {
    fn fill(&mut self, mut corners: [Vertex; 3], texture: &ColorImage) {
        corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        let [top, middle, bottom] = corners.map(|corner| corner.pos);
        let area = cross(middle - top, bottom - top);
        if area == 0.0 {
            return;
        }
        let first = corners[0];
        let is_flat =
            first.color.is_opaque() && corners.iter().all(|it| (it.color, it.uv) == (first.color, first.uv));
        for row in covered(top.y, bottom.y, self.height) {
            let y = row as f32 + 0.5;
            let along = |from: Pos2, to: Pos2| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            let (long, short) =
                (along(top, bottom), if y < middle.y { along(top, middle) } else { along(middle, bottom) });
            let span = covered(long.min(short), long.max(short), self.width);
            let pixels = &mut self.pixels[row * self.width..][span.clone()];
            if is_flat {
                pixels.fill(rgb(first.color));
                continue;
            }
            for (pixel, column) in pixels.iter_mut().zip(span) {
                let at = pos2(column as f32 + 0.5, y);
                let weights = [(middle, bottom), (bottom, top), (top, middle)]
                    .map(|(a, b)| cross(a - at, b - at) / area);
                *pixel = shade(*pixel, &corners, weights, texture);
            }
        }
    }
}

fn cross(a: Vec2, b: Vec2) -> f32 {
    a.x * b.y - a.y * b.x
}

/// Lays the triangle's colour at one point over `under`. egui's colours are already multiplied by their alpha.
fn shade(under: [u8; 3], corners: &[Vertex; 3], weights: [f32; 3], texture: &ColorImage) -> [u8; 3] {
    let mix = |of: &dyn Fn(&Vertex) -> f32| {
        corners.iter().zip(weights).map(|(it, weight)| of(it) * weight).sum::<f32>()
    };
    let texel = |share: f32, length: usize| ((share * length as f32) as usize).min(length - 1);
    let texel =
        texture[(texel(mix(&|it| it.uv.x), texture.width()), texel(mix(&|it| it.uv.y), texture.height()))];
    let channel = |index: usize| mix(&|it| it.color[index].into()) * f32::from(texel[index]) / 255.0;
    let clear = 1.0 - channel(3) / 255.0;
    [0, 1, 2].map(|index| (channel(index) + f32::from(under[index]) * clear).round() as u8)
}
