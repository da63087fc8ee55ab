//! Draws the supported image formats as a matrix of channel orders by channel types.

use egui::{Align2, Frame, Id, Margin, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use crate::catalog::names::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::catalog::names::{
    CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY,
};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Widgets, line_of_text};
use crate::profile::{ImageFormat, ImageFormats};

const ORDER_WIDTH: f32 = 96.0;
const HEADER_HEIGHT: f32 = 34.0;
const LEAST_CELL_WIDTH: f32 = 46.0;
const CELL_HEIGHT: f32 = 24.0;

pub fn show(ui: &mut Ui, formats: &ImageFormats, chosen_type: &mut Option<u64>) {
    let types = formats.distinct(|format| format.image_type);
    let Some(image_type) = chosen_type.filter(|it| types.contains(it)).or(types.first().copied()) else {
        return;
    };
    Frame::NONE.inner_margin(Margin { left: 10, right: 10, top: 12, bottom: 0 }).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 6.0);
        ui.horizontal_wrapped(|ui| {
            ui.set_row_height(28.0);
            ui.small_heading("Formats");
            ui.add_space(8.0);
            for other in types {
                if ui.tab(other == image_type, &IMAGE_TYPES.label(other)).clicked() {
                    *chosen_type = Some(other);
                }
            }
        });
        // Columns that do not fit go on to a further matrix below.
        let channel_types: Vec<u64> = formats.distinct(|it| it.channel_type).into_iter().collect();
        let room = ui.available_width() - ORDER_WIDTH;
        let parts = channel_types.len().div_ceil(((room / LEAST_CELL_WIDTH) as usize).max(1));
        let across = channel_types.len().div_ceil(parts);
        for part in channel_types.chunks(across) {
            matrix(
                ui,
                formats,
                image_type,
                part,
                (room / across as f32).clamp(LEAST_CELL_WIDTH, 80.0).floor(),
            );
        }
        ui.aside("R: kernels can read it.   W: they can write it.   +: one kernel can do both.");
    });
}

fn matrix(ui: &mut Ui, formats: &ImageFormats, image_type: u64, channel_types: &[u64], width: f32) {
    let palette = Palette::of(ui);
    let orders = formats.distinct(|it| it.order);
    let size = vec2(
        ORDER_WIDTH + width * channel_types.len() as f32,
        HEADER_HEIGHT + CELL_HEIGHT * orders.len() as f32,
    );
    let (all, _) = ui.allocate_exact_size(size, Sense::hover());
    let cell = |column: usize, row: usize| {
        let corner = vec2(ORDER_WIDTH + width * column as f32, HEADER_HEIGHT + CELL_HEIGHT * row as f32);
        Rect::from_min_size(all.min + corner, vec2(width, CELL_HEIGHT))
    };
    for (column, channel_type) in channel_types.iter().enumerate() {
        let label = CHANNEL_TYPES.label(*channel_type);
        let (kind, size) = label.split_once(' ').unwrap_or(("", &label));
        let room =
            Rect::from_x_y_ranges(cell(column, 0).x_range(), all.top()..=all.top() + HEADER_HEIGHT - 4.0);
        line_of_text(ui, room, Align2::CENTER_TOP, kind, font::SMALL, palette.weak);
        line_of_text(ui, room, Align2::CENTER_BOTTOM, size, font::SMALL, palette.weak);
    }
    for (row, &order) in orders.iter().enumerate() {
        let room = Rect::from_x_y_ranges(all.left()..=all.left() + ORDER_WIDTH, cell(0, row).y_range());
        line_of_text(ui, room, Align2::LEFT_CENTER, &CHANNEL_ORDERS.label(order), font::CHIP, palette.text);
        for (column, &channel_type) in channel_types.iter().enumerate() {
            let format = ImageFormat { image_type, order, channel_type };
            if ui.is_rect_visible(cell(column, row)) {
                show_cell(ui, cell(column, row).shrink(1.5), format, formats.access(format));
            }
        }
    }
}

fn show_cell(ui: &Ui, rect: Rect, format: ImageFormat, access: u64) {
    let palette = Palette::of(ui);
    if access == 0 {
        ui.painter().rect_filled(rect, 3, palette.stripe);
        return;
    }
    let letters = [
        (CL_MEM_READ_ONLY | CL_MEM_READ_WRITE, 'R'),
        (CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE, 'W'),
        (CL_MEM_KERNEL_READ_AND_WRITE, '+'),
    ];
    let text: String =
        letters.iter().filter(|(bits, _)| access & bits != 0).map(|(_, letter)| letter).collect();
    ui.painter().rect_filled(rect, 3, palette.good.fill);
    line_of_text(ui, rect, Align2::CENTER_CENTER, &text, font::SMALL, palette.good.text);
    let name =
        || format!("{} {}", CHANNEL_ORDERS.name(format.order), CHANNEL_TYPES.name(format.channel_type));
    let response = ui.interact(rect, Id::unique(format), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{}: {text}", name())));
    response.on_hover_ui(|ui| {
        ui.label(name());
        ui.aside(
            &IMAGE_ACCESS.split(access).map(|bit| IMAGE_ACCESS.name(bit)).collect::<Vec<_>>().join("\n"),
        );
    });
}
