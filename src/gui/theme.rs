//! The window's colours, fonts and shared sizes, named by purpose. Views take them from here, so that both
//! themes stay consistent.

use egui::epaint::text::VariationCoords;
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontTweak, Margin, Shadow, Stroke,
    Style, TextStyle, Theme, Ui, vec2,
};

use crate::profile::Class;

pub const RADIUS: u8 = 8;
pub const CONTROL_RADIUS: u8 = 6;
pub const CONTROL_HEIGHT: f32 = 28.0;
pub const SIDEBAR_WIDTH: f32 = 290.0;
pub const GAP: f32 = 8.0;
pub const PAGE_MARGIN: Margin = Margin { left: 22, right: 22, top: 16, bottom: 16 };

/// A text colour, and the background that goes with it.
#[derive(Clone, Copy)]
pub struct Tint {
    pub text: Color32,
    pub fill: Color32,
}

pub struct Palette {
    pub page: Color32,
    pub surface: Color32,
    pub stripe: Color32,
    pub line: Color32,
    pub control: Color32,
    pub control_hovered: Color32,
    pub field: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub link: Color32,
    pub selected: Color32,
    pub bar: Color32,
    pub best: Color32,
    series: [Color32; 8],
    pub good: Tint,
    pub neutral: Tint,
    pub caution: Tint,
    pub bad: Tint,
    gpu: Tint,
    cpu: Tint,
    other_class: Tint,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn tint(text: u32, fill: u32) -> Tint {
    Tint { text: rgb(text), fill: rgb(fill) }
}

const fn series([a, b, c, d, e, f, g, h]: [u32; 8]) -> [Color32; 8] {
    [rgb(a), rgb(b), rgb(c), rgb(d), rgb(e), rgb(f), rgb(g), rgb(h)]
}

static DARK: Palette = Palette {
    page: rgb(0x14171C),
    surface: rgb(0x1B1F27),
    stripe: rgb(0x20252E),
    line: rgb(0x2D333F),
    control: rgb(0x2A303B),
    control_hovered: rgb(0x353D4B),
    field: rgb(0x12151A),
    text: rgb(0xDFE3EB),
    weak: rgb(0x929BAC),
    accent: rgb(0x3B6FE0),
    link: rgb(0x82AAFF),
    selected: rgb(0x2A3A5C),
    bar: rgb(0x59657E),
    best: rgb(0x5FD394),
    series: series([0x5B8FF9, 0x5FD394, 0xF3B750, 0xC58AF0, 0x56C7E3, 0xF4857A, 0xB4C95C, 0x9AA3B3]),
    good: tint(0x72DDA2, 0x17382A),
    neutral: tint(0x9AA3B3, 0x282E38),
    caution: tint(0xF3C560, 0x40330F),
    bad: tint(0xFF9A93, 0x44201F),
    gpu: tint(0xD3B4FF, 0x3B2B5C),
    cpu: tint(0x7FD8EE, 0x19414D),
    other_class: tint(0xFFBB8F, 0x4B2F1C),
};

static LIGHT: Palette = Palette {
    page: rgb(0xF1F3F6),
    surface: rgb(0xFFFFFF),
    stripe: rgb(0xF5F6F9),
    line: rgb(0xD9DDE5),
    control: rgb(0xE3E7EE),
    control_hovered: rgb(0xD5DAE4),
    field: rgb(0xFFFFFF),
    text: rgb(0x1A1F29),
    weak: rgb(0x5C6577),
    accent: rgb(0x2F62D6),
    link: rgb(0x2456C7),
    selected: rgb(0xDBE6FD),
    bar: rgb(0xA5AFC2),
    best: rgb(0x27A566),
    series: series([0x3B6FE0, 0x27A566, 0xE09A1F, 0x9655D4, 0x1E9FC0, 0xDE5F52, 0x8BA028, 0x737D90]),
    good: tint(0x0E6B3B, 0xD4F2E0),
    neutral: tint(0x565F70, 0xE5E8EE),
    caution: tint(0x805200, 0xFCEBC0),
    bad: tint(0xA92A22, 0xFCE0DD),
    gpu: tint(0x5F31AD, 0xEADFFD),
    cpu: tint(0x0B6077, 0xD2F0F8),
    other_class: tint(0x8F4512, 0xFDE4D2),
};

impl Palette {
    pub fn of(ui: &Ui) -> &'static Self {
        Self::for_theme(Theme::from_dark_mode(ui.visuals().dark_mode))
    }

    pub fn for_theme(theme: Theme) -> &'static Self {
        if theme == Theme::Dark { &DARK } else { &LIGHT }
    }

    /// A device's colour in charts.
    pub fn series(&self, index: usize) -> Color32 {
        self.series[index % self.series.len()]
    }

    pub fn class(&self, class: Option<Class>) -> Tint {
        match class {
            None => self.neutral,
            Some(Class::GPU) => self.gpu,
            Some(Class::CPU) => self.cpu,
            Some(_) => self.other_class,
        }
    }
}

pub mod font {
    use egui::{FontFamily, FontId};

    use crate::gui::theme::{ICONS, STRONG};

    pub const BODY: FontId = FontId::proportional(13.5);
    pub const BAR: FontId = FontId::proportional(12.5);
    pub const CHIP: FontId = FontId::proportional(12.0);
    pub const SMALL: FontId = FontId::proportional(11.5);
    pub const CODE: FontId = FontId::monospace(11.0);

    pub fn strong(size: f32) -> FontId {
        FontId::new(size, FontFamily::Name(STRONG.into()))
    }

    pub fn title() -> FontId {
        strong(20.0)
    }

    pub fn heading() -> FontId {
        strong(BODY.size)
    }

    pub fn icon() -> FontId {
        FontId::new(15.0, FontFamily::Name(ICONS.into()))
    }
}

const REGULAR: &str = "regular";
const STRONG: &str = "strong";
const ICONS: &str = "icons";

pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.style_mut_of(Theme::Dark, |style| apply_palette(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| apply_palette(style, &LIGHT));
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let families =
        [(REGULAR, 400.0, FontFamily::Proportional), (STRONG, 600.0, FontFamily::Name(STRONG.into()))];
    for (name, weight, family) in families {
        let tweak = FontTweak {
            hinting: Some(false),
            coords: VariationCoords::new([(b"wght", weight)]),
            ..FontTweak::default()
        };
        let data = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak);
        fonts.font_data.insert(name.into(), data.into());
        fonts.families.insert(family, [vec![name.into()], fallbacks.clone()].concat());
    }
    fonts.families.entry(FontFamily::Monospace).or_default().push(REGULAR.into());
    // A family of its own, because Inter uses the same private code points.
    fonts.font_data.insert(ICONS.into(), FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).into());
    fonts.families.insert(FontFamily::Name(ICONS.into()), vec![ICONS.into(), REGULAR.into()]);
    fonts
}

fn apply_palette(style: &mut Style, palette: &Palette) {
    style.text_styles.extend([
        (TextStyle::Body, font::BODY),
        (TextStyle::Button, font::BODY),
        (TextStyle::Small, font::SMALL),
        (TextStyle::Monospace, font::CODE),
        (TextStyle::Heading, font::title()),
    ]);
    // Selectable text would swallow the clicks on rows, which have copy commands of their own.
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.3;
    style.spacing.item_spacing = vec2(GAP, GAP);
    style.spacing.button_padding = vec2(11.0, 5.0);
    style.spacing.interact_size.y = 20.0;
    style.spacing.menu_margin = Margin::same(8);
    style.spacing.tooltip_width = 420.0;
    style.spacing.combo_height = 360.0;
    style.spacing.scroll.floating_width = 4.0;
    style.spacing.scroll.dormant_handle_opacity = 0.25;
    style.spacing.scroll.active_handle_opacity = 0.35;

    let visuals = &mut style.visuals;
    let line = Stroke::new(1.0, palette.line);
    visuals.panel_fill = palette.surface;
    visuals.window_fill = palette.surface;
    visuals.window_stroke = line;
    visuals.window_corner_radius = CornerRadius::same(RADIUS + 2);
    visuals.menu_corner_radius = CornerRadius::same(RADIUS);
    visuals.popup_shadow =
        Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(60) };
    visuals.extreme_bg_color = palette.field;
    visuals.faint_bg_color = palette.stripe;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.link;
    visuals.warn_fg_color = palette.caution.text;
    visuals.error_fg_color = palette.bad.text;
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = Stroke::new(1.0, palette.link);
    let widgets = &mut visuals.widgets;
    for (state, fill, outline) in [
        (&mut widgets.noninteractive, palette.surface, line),
        (&mut widgets.inactive, palette.control, Stroke::new(1.0, palette.control)),
        (&mut widgets.hovered, palette.control_hovered, Stroke::new(1.0, palette.control_hovered)),
        (&mut widgets.active, palette.control_hovered, Stroke::new(1.0, palette.link)),
        (&mut widgets.open, palette.control_hovered, line),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, outline);
        state.fg_stroke = Stroke::new(1.4, palette.text);
        state.corner_radius = CornerRadius::same(CONTROL_RADIUS);
        state.expansion = 0.0;
    }
}
